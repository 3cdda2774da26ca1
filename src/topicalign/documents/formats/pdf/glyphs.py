"""How wide a font's own program says that its glyphs are."""

import ctypes
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.bulk import PageTexts, address, bare, filled, reference
from topicalign.documents.formats.pdf.letters import font_name
from topicalign.documents.formats.pdf.type1 import bearings_of

EM = 1000
# Rows of the left, right and bottom of each glyph's ink, all 0 if it has none, and of its advance.
Glyphs = NDArray[np.float64]

_NONE: Glyphs = np.empty((4, 0))
_TRUE_TYPE = (b"\0\1\0\0", b"true")
# PDFium's stand-ins for these have the same widths.
_STANDARD = re.compile(
    r"(Arial|Helvetica|Times(NewRoman)?|Courier(New)?)(PS)?[-,]?(Roman|Bold)?(Italic|Oblique)?(MT)?"
)
_MOST_SPACES = 24  # of different widths, in one font
_MOST_NAMED, _MOST_GLYPHS = 256, 4096  # that are measured in a Type 1 font, and in a compact one
# In the compact format, by Adobe's Technical Note 5176: a number, or an operator that takes some.
_TOKEN = re.compile(
    rb"(?s)\x1c..|\x1d....|\x1e.*?[%b]|[\xf7-\xfe].|\x0c.|." % bytes(range(15, 256, 16))
)
_CHARSET, _CHARSTRINGS, _IS_NUMBERED = b"\x0f", b"\x11", b"\x0c\x1e"


def lost_fonts(pdf: pdfium.PdfDocument, fonts: Iterable[int]) -> Iterator[int]:
    """Those that PDFium has made up, for a font that a page has lost or that is no font."""
    for font in fonts:
        own, name, size = reference(font), font_name(font), ctypes.c_size_t()
        if bare("FPDFFont_GetIsEmbedded")(own) == 1:
            continue
        if name == "Helvetica":
            stand_in = raw.FPDFText_LoadStandardFont(pdf, b"Helvetica")
            if address(stand_in) == font:
                yield font
            raw.FPDFFont_Close(stand_in)
        elif not name:  # as a Type 3 font has none, which has no program either
            bare("FPDFFont_GetFontData")(own, None, size, ctypes.byref(size))
            if size.value:
                yield font


class Program:
    """A font's. One that the page draws has none, nor one that is neither embedded nor standard."""

    def __init__(self, font: int) -> None:
        own, size = reference(font), ctypes.c_size_t()
        self._is_embedded = bare("FPDFFont_GetIsEmbedded")(own) == 1
        bare("FPDFFont_GetFontData")(own, None, size, ctypes.byref(size))
        self.is_drawn = not size.value  # a Type 3 font, whose widths have a check of their own
        if not (self._is_embedded or _STANDARD.fullmatch(font_name(font).replace(" ", ""))):
            size.value = 0
        buffer = np.empty(size.value, np.uint8)
        bare("FPDFFont_GetFontData")(
            own, reference(buffer.ctypes.data), size, ctypes.byref(ctypes.c_size_t())
        )
        self._data = buffer.tobytes()
        self.bearings = bearings_of(self._data)

    @cached_property
    def glyphs(self) -> Glyphs:
        data, self._data = self._data, b""
        try:
            if data.startswith(_TRUE_TYPE):
                return _true_type(data)
            return _postscript(data) if self._is_embedded else _stand_in(data)
        except (KeyError, ValueError, IndexError, struct.error, pdfium.PdfiumError):
            return _NONE


def _true_type(program: bytes) -> Glyphs:
    """Its tables list them, and are read many times sooner than thousands of glyphs are set."""
    (count,) = struct.unpack_from(">H", program, 4)
    tables = dict(struct.iter_unpack(">4s4xI4x", program[12 : 12 + 16 * count]))
    units, is_long = struct.unpack_from(">18xH30xH", program, tables[b"head"])
    (count,) = struct.unpack_from(">4xH", program, tables[b"maxp"])
    (listed,) = struct.unpack_from(">34xH", program, tables[b"hhea"])
    places = np.frombuffer(program, ">u4" if is_long else ">u2", count + 1, tables[b"loca"])
    has_ink = places[1:] > places[:-1]
    inked = has_ink[1:].nonzero()[0] + 1  # glyph 0 stands in for any that is missing
    starts = tables[b"glyf"] + places[inked].astype(np.intp) * (1 if is_long else 2)
    headers = np.frombuffer(program, np.uint8)[starts[:, None] + np.arange(2, 8)]
    left, bottom, right = headers.view(">i2").T
    # The glyphs after those that are listed have the last one's advance, and only a bearing.
    metrics = np.frombuffer(program, ">i2", count + listed, tables[b"hmtx"])
    advances = metrics[2 * np.minimum(np.arange(count), listed - 1)]
    bearings = metrics[np.minimum(2 * inked + 1, listed + inked)].astype(float)
    blank = np.bincount(advances[1:][~has_ink[1:]].clip(0))[1:].nonzero()[0] + 1
    # A subset may keep the advances of all that it drops. By custom, glyph 3 is then the space.
    if len(blank) > _MOST_SPACES and not (has_ink[1:4].any() or advances[1]) and advances[3]:
        blank = advances[3:4]
    glyphs = np.zeros((4, len(inked) + len(blank)))
    glyphs[:, : len(inked)] = bearings, bearings + right - left, bottom, advances[inked]
    glyphs[3, len(inked) :] = blank
    scaled: Glyphs = glyphs * (EM / max(units, 1))
    return scaled


def _postscript(program: bytes) -> Glyphs:
    """PDFium sets them all in a line, in a new file that takes its widths from the program."""
    glyphs = [*_glyph_numbers(program)[:_MOST_GLYPHS], 0]  # the last ends the one before it
    numbers = np.array(glyphs, ">u2").tobytes()
    with closing(pdfium.PdfDocument.new()) as pdf, closing(pdf.new_page(1, 1)) as page:
        font = raw.FPDFText_LoadCidType2Font(
            pdf, _pointer(program), len(program), b" ", _pointer(numbers), len(numbers)
        )
        if not font:
            return _NONE
        line = raw.FPDFPageObj_CreateTextObj(pdf, font, EM)
        raw.FPDFFont_Close(font)
        codes = np.arange(len(glyphs), dtype=np.uint32)
        raw.FPDFText_SetCharcodes(line, np.ctypeslib.as_ctypes(codes), len(codes))
        raw.FPDFPage_InsertObject(page, line)
        with closing(page.get_textpage()) as text:
            texts = PageTexts([address(text.raw)])
            letters = texts.letters(np.arange(texts.counts[0]))
            origins = filled("FPDFText_GetCharOrigin", "2d", *letters)[:, 0]
            ink = filled("FPDFText_GetCharBox", "4d", *letters)
    order = origins.argsort(kind="stable")
    origins, (left, right, bottom, top) = origins[order], ink[order].T
    sides = np.array([left - origins, right - origins, bottom]) * (top - bottom > 2)
    found: Glyphs = np.vstack([sides[:, :-1], np.diff(origins)])
    # Glyph 0 stands in for any that is missing, and so for those past the last.
    last = np.flatnonzero((np.abs(found - found[:, :1]) > 1).any(axis=0)).max(initial=0)
    return found[:, 1 : last + 1].compress(found[3, 1 : last + 1] > 0, axis=1)


_stand_in = lru_cache(maxsize=16)(_postscript)


def _glyph_numbers(program: bytes) -> Sequence[int]:
    if program[0] != 1:  # Type 1, or OpenType
        return range(_MOST_GLYPHS if program.startswith(b"OTTO") else _MOST_NAMED)
    _, names_end = _index(program, program[2])
    tokens = _TOKEN.findall(program, *_index(program, names_end))
    operands = {operator: _integer(number) for number, operator in pairwise(tokens)}
    (count,) = struct.unpack_from(">H", program, operands[_CHARSTRINGS])
    if _IS_NUMBERED not in operands or (at := operands.get(_CHARSET, 0)) < 3:
        return range(count)
    numbers, layout = [0], struct.Struct((">H", ">HB", ">HH")[program[at]])
    for start in range(at + 1, len(program), layout.size):
        if len(numbers) >= count:
            break
        first, *more = layout.unpack_from(program, start)
        numbers += range(first, min(first + sum(more) + 1, 1 << 16))
    return numbers


def _index(program: bytes, at: int) -> tuple[int, int]:
    """Where the items of an index start and end."""
    count, size = struct.unpack_from(">HB", program, at)
    start = at + 3 + (count + 1) * size
    return start, start + int.from_bytes(program[start - size : start]) - 1


def _integer(token: bytes) -> int:
    """Only so far as it is a positive one."""
    if token[0] in (0x1C, 0x1D):
        return int.from_bytes(token[1:])
    return token[0] - 139 if len(token) == 1 else (token[0] - 247) * 256 + token[1] + 108


def _pointer(data: bytes) -> Any:
    return ctypes.cast(ctypes.c_char_p(data), ctypes.POINTER(ctypes.c_uint8))
