"""Type 3 fonts, whose glyphs the file draws itself.

PDFium heeds neither the names of their glyphs nor the widths that those state, and does not tell
them. So it is given copies of the file, with these written where it does look.
"""

import io
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pikepdf import Array, Dictionary, Name, Stream

from topicalign.documents.formats.pdf.damage import QPDF_ERRORS
from topicalign.documents.formats.pdf.glyphs import EM
from topicalign.documents.formats.pdf.widths import ROUNDING

_CODES = range(256)
_ADVANCE = re.compile(rb"(?:\s|%[^\r\n]*+)*+([-+]?(?:\d++\.?\d*+|\.\d++))\s[-+.\d\s]++d[01]")
_PLAIN_NAME = re.compile(rb"/([A-Za-z]\w*+)(?:\.|\Z)")
_NUMBERED = re.compile(rb"a\d+")  # pdfTeX's names for any glyph, which PDFium takes for dingbats
_CODE = rb"<\s*+([\da-fA-F]++)\s*+>\s*+"
_SINGLE = re.compile(_CODE + rb"(?:<[^<>]*+>|/)")
_RANGE = re.compile(_CODE * 2 + rb"(?:<[^<>]*+>|\[[^][]*+\])")
_ONE_GLYPH = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1
/BaseFont/Courier/Encoding<</Differences[1/%b]>> >> >> >> >> endobj
4 0 obj <</Length 22>> stream
BT /F 9 Tf (x\1x) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


class Copies(NamedTuple):
    """Each is None where it would change nothing."""

    with_letters: bytes | None = None
    with_own_widths: bytes | None = None  # and with the letters


def copies_of(data: bytes, page_count: int) -> Copies:
    """`page_count` is PDFium's."""
    with suppress(*QPDF_ERRORS), pikepdf.open(io.BytesIO(data)) as pdf:
        if len(pdf.pages) == page_count:
            fonts = [(font, dict(_names(font))) for font in _fonts(pdf)]
            lettered = _saved(pdf) if sum(_add_letters(pdf, *x) for x in fonts) else None
            return Copies(lettered, _saved(pdf) if sum(_own_widths(*x) for x in fonts) else None)
    return Copies()


def _saved(pdf: pikepdf.Pdf) -> bytes:
    copy, as_is = io.BytesIO(), pikepdf.StreamDecodeLevel.none
    pdf.save(copy, compress_streams=False, stream_decode_level=as_is, fix_metadata_version=False)
    return copy.getvalue()


def _fonts(pdf: pikepdf.Pdf) -> Iterator[Any]:
    """Those of the pages, and of the forms that they draw."""
    waiting: list[Any] = [page.obj for page in pdf.pages]
    seen = set()
    while waiting:
        item = waiting.pop()
        if not isinstance(item, Dictionary | Stream) or item.objgen in seen:
            continue
        if item.is_indirect:
            seen.add(item.objgen)
        if item.get("/Subtype") == "/Type3":
            yield item
        elif isinstance(resources := item.get("/Resources"), Dictionary):
            for named in resources.get("/Font"), resources.get("/XObject"):
                waiting += named.values() if isinstance(named, Dictionary) else ()


def _names(font: Any) -> Iterator[tuple[int, Name]]:
    encoding, code = font.get("/Encoding"), 0
    listed = encoding.get("/Differences") if isinstance(encoding, Dictionary) else None
    for entry in listed if isinstance(listed, Array) else ():
        if isinstance(entry, Name) and code in _CODES:
            yield code, entry
        code = entry if isinstance(entry, int) else code + 1


def _add_letters(pdf: pikepdf.Pdf, font: Any, names: dict[int, Name]) -> bool:
    """Add to its map of letters what only the names tell, and return whether there is any."""
    plain = {code: x[1] for code, name in names.items() if (x := _PLAIN_NAME.match(name.unparse()))}
    parts = {code: list(map(_letters_of, name.split(b"_"))) for code, name in plain.items()}
    letters = {code: "".join(own) for code, own in parts.items() if all(own)}
    if len(letters) * 2 < len(plain):  # among serial names, such as "AD" and "AF", "AE" is no "Æ"
        letters = {code: own for code, own in letters.items() if not plain[code].isupper()}
    letters |= dict.fromkeys(_renamed(font, names), "\ufffd")
    kept = _content(font.get("/ToUnicode"))
    if not (codes := letters.keys() - _mapped(kept)):
        return False
    added = "".join(
        f"\n1 beginbfchar <{code:02x}> <{letters[code].encode('utf-16-be').hex()}> endbfchar"
        for code in codes
    )
    font.ToUnicode = pdf.make_stream(kept + added.encode())
    return True


def _renamed(font: Any, names: dict[int, Name]) -> list[int]:
    """The codes whose names lead to no glyph, if a glyph has lost its name. Damage does that."""
    if not isinstance(glyphs := font.get("/CharProcs"), Dictionary):
        return []
    named = {name.unparse() for name in (*names.values(), Name("/.notdef")) if name in glyphs}
    is_lost = len(named) < len(glyphs)
    return [code for code, name in names.items() if is_lost and name not in glyphs]


def _mapped(letter_map: bytes) -> Iterator[int]:
    for part in letter_map.split(b"beginbf")[1:]:
        entry = _RANGE if part.startswith(b"range") else _SINGLE
        for found in entry.finditer(part.partition(b"endbf")[0]):
            yield from _CODES[int(found[1], 16) : int(found.groups()[-1], 16) + 1]


@lru_cache(maxsize=4096)
def _letters_of(name: bytes) -> str:
    """By Adobe's list of glyphs, which PDFium has, but consults only for other kinds of font."""
    if _NUMBERED.fullmatch(name):
        return ""
    with closing(pdfium.PdfDocument(_ONE_GLYPH % name)) as pdf:
        text = pdf[0].get_textpage()
        return "" if raw.FPDFText_HasUnicodeMapError(text, 1) else str(text.get_text_range()[1:-1])


def _own_widths(font: Any, names: dict[int, Name]) -> bool:
    """Put in its table the widths that its glyphs state, and return whether any was another."""
    try:
        table, first, scale = list(font.Widths), int(font.FirstChar), float(font.FontMatrix[0])
        glyphs = {code - first: font.CharProcs.get(name) for code, name in names.items()}
    except (AttributeError, IndexError, *QPDF_ERRORS):
        return False
    own = {at: x for at, glyph in glyphs.items() if 0 <= at < len(table) and (x := _advance(glyph))}
    wrong = {
        at: advance
        for at, advance in own.items()
        # For an entry that is nought or no number, PDFium takes the glyph's own.
        if isinstance(table[at], int | Decimal)
        and table[at]
        and abs(float(table[at] - advance) * scale) * EM > ROUNDING
    }
    if len(set(own.values())) == 1 and len(wrong) * 2 > len(own):
        return False  # its writer gave all the glyphs one number, since viewers go by the table
    font.Widths = Array([wrong.get(at, stated) for at, stated in enumerate(table)])
    return bool(wrong)


def _advance(glyph: Any) -> Decimal | None:
    found = _ADVANCE.match(_content(glyph))
    return Decimal(found[1].decode()) if found else None


def _content(stream: Any) -> bytes:
    with suppress(*QPDF_ERRORS):
        return stream.read_bytes() if isinstance(stream, Stream) else b""
    return b""
