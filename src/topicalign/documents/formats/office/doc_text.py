"""Where a Word 97-2003 file keeps its text, in pieces, and the properties of each run."""

import struct
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from topicalign.documents.formats.office.doc_styles import (
    Property,
    Style,
    number_at,
    properties,
    read_styles,
)

# Places in the file's header.
_STYLES, _CHARACTER_PAGES, PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
SHAPES, _TEXT_BOXES = 0x1DA, 0x25A
SHAPE_ENTRY, _BOX_ENTRY, _SHAPE_OF_A_BOX = 26, 22, 14
_IS_8_BIT = 1 << 30
PAGE, _PARAGRAPH_ENTRY = 512, 13
_STYLE, PARAGRAPH_SHADING = 0x4A30, 0xC64D


def part_of(main: bytearray, table: bytes, at: int) -> bytes:
    return table[number_at(main, at, "I") :][: number_at(main, at + 4, "I")]


def pages_of(index: bytes) -> Iterator[tuple[int, int, int]]:
    """Where the text starts and ends that each page of properties is for, and that page."""
    count = (len(index) - 4) // 8
    for at in range(0, 4 * count, 4):
        yield (
            number_at(index, at, "I"),
            number_at(index, at + 4, "I"),
            number_at(index, 4 * count + 4 + at, "I") * PAGE,
        )


def _runs(main: bytearray, index: bytes, entry_size: int) -> Iterator[tuple[int, int, int]]:
    """Where each run or paragraph starts and ends, and where its properties are, or else 0."""
    for _, _, page in pages_of(index):
        count = main[page + PAGE - 1]
        for run in range(count):
            offset = 2 * main[page + 4 * count + 4 + entry_size * run]
            start, end = struct.unpack_from("<2I", main, page + 4 * run)
            yield start, end, offset and page + offset


def styled_runs(
    main: bytearray, table: bytes
) -> Iterator[tuple[int, int, list[Style], list[Property]]]:
    """Each run's part in one paragraph: its ends, its styles, its own look."""
    styles = read_styles(part_of(main, table, _STYLES))
    paragraphs = sorted(_runs(main, part_of(main, table, PARAGRAPH_PAGES), _PARAGRAPH_ENTRY))
    ends = [end for _, end, _ in paragraphs]
    for start, end, at in _runs(main, part_of(main, table, _CHARACTER_PAGES), 1):
        own = list(properties(main, at + 1, at + 1 + main[at])) if at else []
        named = [styles.get(number_at(x.value, 0), []) for x in own if x.code == _STYLE]
        for first, last, place in paragraphs[
            bisect_right(ends, start) : bisect_left(ends, end) + 1
        ]:
            number = place and number_at(main, place + (1 if main[place] else 2))
            chain = [*styles.get(number, ()), *(style for each in named for style in each)]
            yield max(start, first), min(end, last), chain, [*_shading(main, place), *own]


def _shading(main: bytearray, place: int) -> list[Property]:
    """Of the paragraph whose properties are here, after their size and the number of its style."""
    if not place:
        return []
    start, size = (
        (place + 1, 2 * main[place] - 1) if main[place] else (place + 2, 2 * main[place + 1])
    )
    return [x for x in properties(main, start + 2, start + size) if x.code == PARAGRAPH_SHADING]


def pieces_of(main: bytearray, table: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Each one's first and last character, its place, and the bytes that a character takes."""
    pieces = part_of(main, table, _PIECES)
    while pieces[0] == 1:
        pieces = pieces[3 + number_at(pieces, 1) :]
    count = (number_at(pieces, 1, "I") - 4) // 12
    for piece in range(count):
        first, last = struct.unpack_from("<2I", pieces, 5 + 4 * piece)
        place = number_at(pieces, 5 + 4 * count + 4 + 8 * piece + 2, "I")
        yield (
            (first, last, (place ^ _IS_8_BIT) // 2, 1)
            if place & _IS_8_BIT
            else (first, last, place, 2)
        )


def text_of(main: bytearray, table: bytes, start: int = 0, end: int = sys.maxsize) -> str:
    parts = []
    for first, last, place, width in pieces_of(main, table):
        lower, upper = max(first, start) - first, min(last, end) - first
        if lower < upper:
            letters = main[place + width * lower : place + width * upper]
            parts.append(letters.decode("cp1252" if width == 1 else "utf-16-le", "replace"))
    return "".join(parts)


def entries_of(index: bytes, size: int) -> Iterator[tuple[int, int, bytes]]:
    count = (len(index) - 4) // (4 + size)
    for entry in range(count):
        start, end = struct.unpack_from("<2I", index, 4 * entry)
        place = 4 * count + 4 + size * entry
        yield start, end, index[place : place + size]


def text_boxes(main: bytearray, table: bytes) -> list[tuple[int, int, int]]:
    """Each one's anchor in the body, in order, and its ends within the story of the boxes."""
    shapes = entries_of(part_of(main, table, SHAPES), SHAPE_ENTRY)
    anchors = {shape[:4]: at for at, _, shape in shapes}
    return sorted(
        (anchors.get(box[_SHAPE_OF_A_BOX:][:4], sys.maxsize), start, end)
        for start, end, box in entries_of(part_of(main, table, _TEXT_BOXES), _BOX_ENTRY)
    )
