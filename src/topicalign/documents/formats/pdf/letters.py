"""A page's letters as PDFium gives them, each with its place and style."""

import ctypes
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any
from unicodedata import normalize
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.bulk import bare, each, filled
from topicalign.documents.formats.pdf.drawings import colours_on_paper
from topicalign.documents.formats.symbol_fonts import PRIVATE_USE, sign_of

Mask = NDArray[np.bool_]

UNKNOWN = 0xFFFD
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|-medi|[-,]bd", re.IGNORECASE)
_FIXED_PITCH = re.compile(r"courier|mono(?!type)|consol|cmtt|typewriter", re.IGNORECASE)
_LONGEST_FONT_NAME = 256
_FILLED_AND_STROKED, _INVISIBLE = 2, 3  # PDF's modes of rendering text
_SOFT_HYPHEN = 0xAD
_HYPHENS = (0x02, 0xFFFE, _SOFT_HYPHEN)  # PDFium's two for one that ends a line, and a soft one
_COMMON_WORD = re.compile(r"\b(?:the|and|of|to|und|der|de|la|et|di|en|och)\b", re.IGNORECASE)
_FEWEST_UNKNOWN = 3  # letters in a row; a lone one is a bullet or a mathematical sign
_ACCENTS = {ord(accent): normalize("NFKD", accent)[-1] for accent in "¨¯´¸˘˙˚˛˜˝"}
_ACCENTS |= {ord("ˆ"): "\u0302", ord("ˇ"): "\u030c"}
_FIRST_IDEOGRAPH = 0x2E80
_WIDEST_LETTER = 0.9  # of the height of its box
_NO_WIDTH = 0.02  # ems
_IS_PLAIN = np.array([chr(code).isalnum() for code in range(128)])
_LETTER, _SPACE, _NOTHING = range(3)


@dataclass
class Letters:
    """Each field has an entry for each letter, in the order of PDFium's text."""

    codes: NDArray[np.uint32]
    indices: NDArray[np.intp]  # in PDFium's text
    objects: NDArray[np.uint64]  # the address of the object that draws it
    fonts: NDArray[np.intp]  # a hash of its name
    boxes: NDArray[np.float32]  # left, bottom, right and top, with the room around the ink
    origins: NDArray[np.float64]  # of its object, so on its baseline
    sizes: NDArray[np.float64]
    angles: NDArray[np.intp]  # anticlockwise, in degrees
    colours: NDArray[np.float64]
    paleness: NDArray[np.float64]  # the least of its three colours
    is_bold: Mask
    is_fixed_pitch: Mask
    is_invisible: Mask
    is_after_space: Mask

    def __len__(self) -> int:
        return len(self.codes)

    def only(self, kept: Mask) -> "Letters":
        if kept.all():
            return self
        return Letters(*(getattr(self, x.name).compress(kept, axis=0) for x in fields(self)))

    def within(self, box: Sequence[Any]) -> Mask:
        """Whose middle is in the box. Each of its sides may be an array, with one for each."""
        left, bottom, right, top = self.boxes.T
        x, y = (left + right) / 2, (bottom + top) / 2
        inside: Mask = (box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])
        return inside

    def words(self, chosen: Mask) -> str:
        return spelled(self.codes[chosen], self.is_after_space[chosen]).strip()


def spelled(
    codes: NDArray[np.uint32], is_after_space: Mask, breaks: NDArray[np.intp] | None = None
) -> str:
    """`breaks` are the letters that open a new line."""
    gaps = is_after_space * np.uint32(ord(" "))
    if breaks is not None:
        gaps[breaks] = ord("\n")
    places = np.arange(len(codes)) + np.cumsum(gaps > 0)
    spaced = np.empty(len(codes) + np.count_nonzero(gaps), np.uint32)
    spaced[places - 1] = gaps  # where there is no gap, the letter before takes its place back
    spaced[places] = codes
    return spaced.tobytes().decode("utf-32-le", "surrogatepass")


def find_letters(text: int) -> Letters:
    """`text` is the address of PDFium's text of a page."""
    codes = _codes(text)
    is_space = codes == ord(" ")
    is_letter = (codes > ord(" ")) & (codes <= ord("~"))
    unusual = np.flatnonzero(~is_letter & ~is_space & (codes != ord("\r")) & (codes != ord("\n")))
    kinds = np.array(list(map(_kind, codes[unusual].tolist())))
    is_letter[unusual], is_space[unusual] = kinds == _LETTER, kinds == _SPACE
    indices = np.flatnonzero(is_letter)
    is_after_space = changes(np.cumsum(is_space)[indices])
    codes = codes[indices]
    objects, boxes = _places(text, indices, codes)
    is_drawn = objects > 0
    if len(unusual):
        is_drawn &= _mend_hyphens(codes, boxes)

    # All else is the same for all the letters of one object.
    opens = changes(objects)
    owner, firsts, items = np.cumsum(opens) - 1, indices[opens].tolist(), objects[opens].tolist()
    a, b, c, d, _, _ = filled("FPDFText_GetMatrix", firsts, 6, np.float32, text).T.astype(float)
    sizes = np.array(each("FPDFText_GetFontSize", firsts, text))
    angles = np.rint(np.degrees(np.arctan2(b, a))).astype(np.intp) + 180 * (sizes < 0)
    sizes = np.abs(sizes) * np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
    modes = np.array(each("FPDFTextObj_GetTextRenderMode", items))
    colours = filled("FPDFText_GetFillColor", firsts, 4, np.uint32, text)
    if (is_hollow := modes == 1).any():
        colours[is_hollow] = filled("FPDFText_GetStrokeColor", firsts, 4, np.uint32, text)[
            is_hollow
        ]
    fonts = each("FPDFTextObj_GetFont", items)
    names = {font: _font_name(font) for font in set(fonts)}
    rows = {font: at for at, font in enumerate(names)}
    looks = np.array(list(map(_look, names.values())), np.intp).reshape(-1, 4)
    hashes, *switches = looks[[rows[font] for font in fonts]].T
    is_bold, is_fixed_pitch, is_unnamed = np.array(switches, bool)
    for font in {font for font, name in names.items() if not name}:
        own = np.array(fonts) == font
        sizes[own] = _size_of_drawn_font(boxes[own[owner]], sizes[own])
    for at in np.flatnonzero((codes >= PRIVATE_USE.start) & (codes < PRIVATE_USE.stop)).tolist():
        codes[at] = ord(sign_of(names[fonts[owner[at]]], int(codes[at])) or chr(codes[at]))
    letters = Letters(
        codes,
        indices,
        objects,
        hashes[owner],
        boxes,
        filled("FPDFText_GetCharOrigin", firsts, 2, np.float64, text).take(owner, axis=0),
        sizes.round(1)[owner],
        (angles % 360)[owner],
        (seen := colours_on_paper(colours)).take(owner, axis=0),
        seen.min(axis=1)[owner],
        (is_bold | (modes == _FILLED_AND_STROKED))[owner],
        is_fixed_pitch[owner],
        ((modes == _INVISIBLE) | (colours[:, 3] == 0))[owner],
        is_after_space,
    )
    is_unmapped = np.array(each("FPDFText_HasUnicodeMapError", firsts, text)) == 1
    is_drawn &= _mark_unknown(letters, text, is_unmapped[owner], is_unnamed[owner])
    return letters.only(is_drawn & _put_accents_on(letters))


def lack_widths(letters: Letters, text: int, is_known: Mask) -> bool:
    """Whether a font gives some letter no width. PDFium then reads "1000" as "10".

    One use of each letter of each font will do. `is_known` records those that a file has shown.
    """
    codes, indices = np.minimum(letters.codes, len(_IS_PLAIN) - 1), letters.indices
    keys = (letters.fonts * len(_IS_PLAIN) + codes) % len(is_known)
    pairs = np.flatnonzero((_IS_PLAIN[codes] & ~is_known[keys])[:-1])
    is_pair = _IS_PLAIN[codes[pairs + 1]] & (indices[pairs + 1] == indices[pairs] + 1)
    pairs = pairs[is_pair & (letters.objects[pairs + 1] == letters.objects[pairs])]
    if not len(pairs):
        return False
    pairs = np.array([*dict(zip(keys[pairs].tolist(), pairs.tolist(), strict=True)).values()])
    both = np.concatenate([indices[pairs], indices[pairs] + 1])
    own, following = np.split(filled("FPDFText_GetCharOrigin", both.tolist(), 2, float, text), 2)
    is_stuck = np.abs(following - own).sum(axis=1) < _NO_WIDTH * letters.sizes[pairs]
    for index in indices[pairs[is_stuck]].tolist():
        ink, next_ink = filled("FPDFText_GetCharBox", [index, index + 1], 4, float, text)
        if (ink != next_ink).any():  # the letters of a ligature have one place and one box
            return True
    is_known[keys[pairs]] = True
    return False


def changes(values: NDArray[Any]) -> Mask:
    """Where a value is not the one before it."""
    is_new = np.empty(len(values), bool)
    is_new[:1], is_new[1:] = True, values[1:] != values[:-1]
    return is_new


def _places(
    text: int, indices: NDArray[np.intp], codes: NDArray[np.uint32]
) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """Each letter's object and box. Asking is slow, so a plain word is asked only for its ends."""
    count = len(indices)
    opens = changes(indices - np.arange(count)) | changes((codes > ord("~")) | (codes == ord("_")))
    opens |= (codes > ord("~")) & (codes < _FIRST_IDEOGRAPH)
    opens[-1:] = True

    def objects_of(chosen: Mask) -> NDArray[np.uint64]:
        found = each("FPDFText_GetTextObject", indices[chosen].tolist(), text)
        return np.array(found, np.uint64)

    def boxes_of(chosen: Mask | NDArray[np.intp]) -> NDArray[np.float32]:
        found = filled("FPDFText_GetLooseCharBox", indices[chosen].tolist(), 4, np.float32, text)
        return found[:, [0, 3, 2, 1]]

    words, openers = np.cumsum(opens) - 1, objects_of(opens)
    objects = openers[words]
    is_mixed = np.append(openers[1:] != openers[:-1], True)[words] & ~opens
    objects[is_mixed] = objects_of(is_mixed)
    opens |= changes(objects)
    is_end = opens | np.append(opens[1:], True)[:count]
    ends, inner = np.flatnonzero(is_end), np.flatnonzero(~is_end)
    known, boxes = boxes_of(ends), np.empty((count, 4), np.float32)
    before = (np.cumsum(is_end) - 1)[inner]
    first, last = known.take(before, axis=0), known.take(before + 1, axis=0)
    step = (last[:, 0] - first[:, 2]) / (ends[before + 1] - ends[before] - 1)
    height = first[:, 3] - first[:, 1]
    # Not so a word that is turned, or that is spread out over the cells of a table.
    is_odd = (
        (step <= 0)
        | (step > _WIDEST_LETTER * height)
        | (abs(last[:, 1] - first[:, 1]) > height / 4)
    )
    first[:, 0] = first[:, 2] + step * (inner - ends[before] - 1)
    first[:, 2] = first[:, 0] + step
    boxes[ends], boxes[inner] = known, first
    boxes[inner[is_odd]] = boxes_of(inner[is_odd])
    return objects, boxes


def _mend_hyphens(codes: NDArray[np.uint32], boxes: NDArray[np.float32]) -> Mask:
    """Make each a plain one, and return what is to be kept."""
    # A soft hyphen with no width is only a place where a word might have been divided.
    is_kept: Mask = (codes != _SOFT_HYPHEN) | (boxes[:, 0] < boxes[:, 2])
    # Word for the Mac says that its one hyphen is three: a plain, a soft and a typographic one.
    for at in np.flatnonzero((codes[:-1] == _SOFT_HYPHEN) & (codes[1:] == ord("\u2010"))).tolist():
        is_kept[at : at + 2] = False
    for hyphen in _HYPHENS:
        codes[codes == hyphen] = ord("-")
    return is_kept


def _put_accents_on(letters: Letters) -> Mask:
    """TeX draws an accent apart from its letter. Return what is to be kept."""
    is_kept = np.ones(len(letters), bool)
    for at in np.flatnonzero(
        (letters.codes >= min(_ACCENTS)) & (letters.codes <= max(_ACCENTS))
    ).tolist():
        if accent := _ACCENTS.get(int(letters.codes[at])):
            left, bottom, right, top = letters.boxes[at].tolist()
            for under in np.flatnonzero(letters.within((left, bottom, right, top))).tolist():
                letter = chr(letters.codes[under]).replace("ı", "i")
                if letter.isalpha() and len(both := normalize("NFC", letter + accent)) == 1:
                    letters.codes[under], is_kept[at] = ord(both), False
                    letters.is_after_space[at + 1 : at + 2] |= (
                        under == at + 1 and letters.is_after_space[at]
                    )
                    break
    return is_kept


def _codes(text: int) -> NDArray[np.uint32]:
    count = max(0, bare("FPDFText_CountChars")(text))
    units = np.zeros(2 * count + 1, np.uint16)
    if bare("FPDFText_GetText")(text, 0, count, units.ctypes.data) == count + 1:
        return units[:count].astype(np.uint32)
    # That leaves some letters out, so that the rest would lose their places.
    codes = np.array(each("FPDFText_GetUnicode", range(count), text), np.uint32)
    return np.where(codes > 0x10FFFF, np.uint32(UNKNOWN), codes)


@lru_cache(maxsize=8192)
def _kind(code: int) -> int:
    if chr(code) in "\r\n\ufeff" or 0x200B <= code <= 0x200F:
        return _NOTHING
    return _SPACE if chr(code).isspace() and code not in range(0x1C, 0x20) else _LETTER


def _font_name(font: int) -> str:
    name = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
    bare("FPDFFont_GetBaseFontName")(font, name, len(name))
    return name.value.decode("latin-1")


@lru_cache(maxsize=256)
def _look(font: str) -> tuple[int, bool, bool, bool]:
    return crc32(font.encode()), bool(_BOLD.search(font)), bool(_FIXED_PITCH.search(font)), not font


def _size_of_drawn_font(boxes: NDArray[Any], sizes: NDArray[Any]) -> NDArray[Any]:
    """A Type 3 font has no name, and may have a scale of its own, which its letters show."""
    height = np.quantile(boxes[:, 3] - boxes[:, 1], 0.9) / max(np.median(sizes), 1e-9)
    scaled: NDArray[Any] = sizes * height
    return sizes if 0.4 < height < 2.5 else scaled


def _mark_unknown(letters: Letters, text: int, is_suspect: Mask, is_unnamed: Mask) -> Mask:
    """Mark the words whose font does not say which letters it draws. Return what is to be kept.

    PDFium then gives their codes, which in old files are often the letters all the same.
    """
    codes = letters.codes
    is_control = (codes < ord(" ")) | ((codes >= 0x7F) & (codes < 0xA0))
    is_unknown = (codes == UNKNOWN) | ((codes >= 0xE000) & (codes < 0xF900)) | is_control
    if is_suspect.any() and not _COMMON_WORD.search(letters.words(is_suspect)):
        doubted = np.flatnonzero(is_suspect & ~is_unnamed)
        errors = each("FPDFText_HasUnicodeMapError", letters.indices[doubted].tolist(), text)
        is_unknown[doubted] |= np.array(errors) == 1
    if not is_unknown.any():
        return ~is_control
    edges = np.flatnonzero(np.diff(is_unknown, prepend=False, append=False)).tolist()
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if len(set(codes[start:end].tolist())) >= _FEWEST_UNKNOWN:
            codes[start:end], is_control[start:end] = UNKNOWN, False
    return ~is_control
