"""What RTF shows without having it in its text: a form's values, signs, and words on shapes."""

import re
import struct

from topicalign.documents.formats.geometry import may_cover
from topicalign.documents.formats.office.doc_shapes import TWIPS, is_painted
from topicalign.documents.formats.symbol_fonts import inserted_sign, is_symbol_font, sign_of

_FIELD = re.compile(
    rb"\{\\field\b((?:[^\\]++|\\(?!field\b|fldrslt))*+)(?=\\fldrslt(.{0,400}))", re.S
)
_NO_RESULT = re.compile(rb"(?:\\(?!u-?\d)[a-z]++-?\d*+|[\s{])*+\}")
_SETTING = re.compile(rb"\\ff(type|res|defres)(\d{1,3})")
_ENTRY = re.compile(rb"\\ffl ([^{}]*+)")
_SYMBOL = re.compile(rb'SYMBOL (\d{1,5}) \\\\f "([^"]++)"')
_SHAPE = re.compile(
    rb"\{\\shp\{(?:[^\\]++|\\(?!shp\{|shptxt|sn gtextUNICODE))*+"
    rb"\\sn gtextUNICODE\}\s*+\{\\sv ([^{}]*+)"
)
_FONT = re.compile(rb"\{\\f(\d{1,9})(?:\\[a-z]++\d*+ ?|\{[^{}]*+\})++([^\\{};]++)")
_CODE = re.compile(
    rb"\\u(-?\d{1,5}) ?(?:\\'\w\w|[^\\{}])?|\\'([0-9a-fA-F]{2})"
    rb"|\\[a-zA-Z]++(?:-?\d++)? ?|\\.|([^\s])"
)
_SIDE = re.compile(rb"\\shp(left|top|right|bottom)(-?\d{1,9})")
_SHAPE_SETTING = re.compile(rb"\\sn (\w++)\}\s*+\{\\sv (\d{0,9})")
_CHECK_BOX, _LIST, _AS_AT_FIRST = 1, 2, 25


def escaped(text: str) -> bytes:
    units = struct.iter_unpack("<h", text.encode("utf-16-le"))
    return b"{\\uc0%s}" % b"".join(b"\\u%d " % unit for (unit,) in units)


def with_results(data: bytes) -> bytes:
    """Each is written before its field or shape."""
    data = _SHAPE.sub(lambda shape: b"{%s\\par}%s" % (shape[1], shape[0]), data)
    return _FIELD.sub(lambda x: _result(x[1]) + x[0] if _NO_RESULT.match(x[2]) else x[0], data)


def _result(field: bytes) -> bytes:
    if symbol := _SYMBOL.search(field):
        return escaped(inserted_sign(symbol[2].decode("latin-1"), chr(int(symbol[1]))))
    settings = {name: int(number) for name, number in _SETTING.findall(field)}
    chosen = settings.get(b"res", _AS_AT_FIRST)
    chosen = settings.get(b"defres", 0) if chosen == _AS_AT_FIRST else chosen
    if settings.get(b"type") == _CHECK_BOX:
        return escaped("☒" if chosen else "☐")
    entries = _ENTRY.findall(field) if settings.get(b"type") == _LIST else []
    return b"{%s}" % b"".join(entries[chosen : chosen + 1])


def has_cover(data: bytes) -> bool:
    """A picture or a filled shape in front of the text, which does not flow round it."""
    shapes = (part.partition(b"\\shprslt")[0] for part in data.split(b"\\shpinst")[1:])
    return any(_is_cover(x.partition(b"\\shptxt")[0].partition(b"\\par ")[0]) for x in shapes)


def _is_cover(shape: bytes) -> bool:
    if b"\\shpwr3" not in shape or b"\\shpfblwtxt1" in shape:
        return False
    settings = {name: int(number or 0) for name, number in _SHAPE_SETTING.findall(shape)}
    sides = {name: int(number) / TWIPS for name, number in _SIDE.findall(shape)}
    width, height = (
        sides[end] - sides.get(start, 0) if end in sides else None
        for start, end in ((b"left", b"right"), (b"top", b"bottom"))
    )
    is_filled = 0 not in (settings.get(b"fFilled"), settings.get(b"fillOpacity"))
    return (
        not (settings.get(b"fBehindDocument") or settings.get(b"fPseudoInline"))
        and is_painted(settings.get(b"shapeType", 0), is_filled)
        and may_cover(width, height)
    )


def symbol_fonts(data: bytes) -> dict[int, str]:
    """By their numbers."""
    table = data.partition(b"\\colortbl")[0].partition(b"\\pard")[0]
    names = ((int(number), name.decode("latin-1")) for number, name in _FONT.findall(table))
    return {number: name for number, name in names if is_symbol_font(name.strip())}


def with_signs(text: bytes, font: str) -> bytes:
    """An ornament stays as it is, since it may be a list's bullet."""

    def sign(found: re.Match[bytes]) -> bytes:
        unit, byte, plain = found.groups()
        code = int(unit) & 0xFFFF if unit else int(byte, 16) if byte else plain[0] if plain else 0
        shown = sign_of(font, code)
        return escaped(shown) if shown and shown != chr(code) else found[0]

    return _CODE.sub(sign, text)
