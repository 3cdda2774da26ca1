"""The properties of a Word 97-2003 file's letters, and the styles that they inherit them from."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from topicalign.documents.limits import DEEPEST_NESTING

_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PARAGRAPH, _CHARACTER = 1, 2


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
        code = number_at(data, at)
        size = _OPERAND_SIZES[code >> 13] or data[at + 2] + 1
        yield Property(code, bytes(data[at + 2 : at + 2 + size]), at)
        at += 2 + size


def read_styles(sheet: bytes) -> dict[int, list[Style]]:
    """By its number, each style after those that it is based on."""
    styles, at = {}, 2 + number_at(sheet, 0)
    for number in range(number_at(sheet, 2)):
        size = number_at(sheet, at)
        if size and (style := _style(sheet[at + 2 : at + 2 + size], number_at(sheet, 4))):
            styles[number] = style
        at += 2 + size + size % 2
    chains = {}
    for number, style in styles.items():
        chain = chains[number] = [style]
        while chain[0].base in styles and len(chain) < DEEPEST_NESTING:  # or in a circle
            chain.insert(0, styles[chain[0].base])
    return chains


def _style(data: bytes, name_at: int) -> Style | None:
    base, kind = divmod(number_at(data, 2), 16)
    if kind not in (_PARAGRAPH, _CHARACTER):
        return None
    at, parts = name_at + 4 + 2 * number_at(data, name_at), []
    while at + 2 <= len(data):
        size = number_at(data, at)
        parts.append(data[at + 2 : at + 2 + size])
        at += 2 + size + size % 2
    paragraphs, letters, *_ = [*[b""] * (kind == _CHARACTER), *parts, b"", b""]
    return Style(base, paragraphs, list(properties(letters, 0, len(letters))))


def number_at(data: bytes | bytearray, at: int, kind: str = "H") -> int:
    return int(struct.unpack_from(f"<{kind}", data, at)[0])
