"""The properties of a Word 97-2003 file's letters, and the styles that they inherit them from."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PARAGRAPH, _CHARACTER = 1, 2
_DEEPEST = 64  # styles based on styles; a damaged file may go round in a circle


class Property(NamedTuple):
    code: int
    value: bytes
    place: int


class Style(NamedTuple):
    base: int
    of_paragraphs: bytes
    of_letters: list[Property]


def properties(data: bytes | bytearray, at: int, end: int) -> Iterator[Property]:
    while at + 2 < end:
        code = _short(data, at)
        size = _OPERAND_SIZES[code >> 13] or data[at + 2] + 1
        yield Property(code, bytes(data[at + 2 : at + 2 + size]), at)
        at += 2 + size


def read_styles(sheet: bytes) -> dict[int, list[Style]]:
    """By its number, each style after those that it is based on."""
    styles, at = {}, 2 + _short(sheet, 0)
    for number in range(_short(sheet, 2)):
        size = _short(sheet, at)
        if size and (style := _style(sheet[at + 2 : at + 2 + size], _short(sheet, 4))):
            styles[number] = style
        at += 2 + size + size % 2
    chains = {}
    for number, style in styles.items():
        chain = chains[number] = [style]
        while chain[0].base in styles and len(chain) < _DEEPEST:
            chain.insert(0, styles[chain[0].base])
    return chains


def _style(data: bytes, name_at: int) -> Style | None:
    base, kind = divmod(_short(data, 2), 16)
    if kind not in (_PARAGRAPH, _CHARACTER):
        return None
    at, parts = name_at + 4 + 2 * _short(data, name_at), []
    while at + 2 <= len(data):
        size = _short(data, at)
        parts.append(data[at + 2 : at + 2 + size])
        at += 2 + size + size % 2
    paragraphs, letters, *_ = [*[b""] * (kind == _CHARACTER), *parts, b"", b""]
    return Style(base, paragraphs, list(properties(letters, 0, len(letters))))


def _short(data: bytes | bytearray, at: int) -> int:
    return int(struct.unpack_from("<H", data, at)[0])
