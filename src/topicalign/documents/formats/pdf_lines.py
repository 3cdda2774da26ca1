"""Where the lines of a PDF page lie, which shows the paragraph ends that its Markdown loses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pdf_inspector import TextItem

from topicalign.documents.structure.labels import BULLET
from topicalign.documents.structure.wording import ends_with_stop, runs_on

# Distances are in multiples of the font size.
_SAME_BASELINE = 0.3
_GUTTER = 1.2
_FARTHEST_NEXT_LINE = 4.0
_INDENT = 0.8
_CHARACTER = 0.5
_SAME_SIZE = 1.06
_WIDER_GAP = 1.2  # times the page's usual distance between lines
_RAGGED = 0.15  # of the column's width: so much may stay empty in a line that is full
_NEIGHBOURS = 8  # lines before and after, among which the column's edge is sought


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool


class PageLayout(NamedTuple):
    """`lines` run from the top down, with columns kept apart. `stamps` run up the left margin."""

    lines: Sequence[Line] = ()
    stamps: Sequence[str] = ()


class Break(NamedTuple):
    """The lines around a paragraph's end, without spaces. A short line alone is not firm."""

    above: str
    below: str
    is_firm: bool


def squeeze(text: str) -> str:
    return "".join(text.split())


def page_layouts(items: Iterable[TextItem]) -> dict[int, PageLayout]:
    """By page number, from 1."""
    pages: dict[int, list[TextItem]] = defaultdict(list)
    for item in items:
        if item.item_type == "text" and item.font_size > 0 and item.text.strip():
            pages[item.page].append(item)
    return {number: _layout(page) for number, page in pages.items()}


def _layout(items: Sequence[TextItem]) -> PageLayout:
    pieces = [
        Line(item.text.strip(), item.x, item.x + item.width, item.y, item.font_size, item.is_bold)
        for item in items
        if not item.rotation
    ]
    left = min((piece.left for piece in pieces), default=0.0)
    stamps = [item.text.split() for item in items if item.rotation and item.x < left]
    return PageLayout(list(_join(pieces)), [" ".join(words) for words in stamps if len(words) > 1])


def _join(pieces: list[Line]) -> Iterator[Line]:
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.baseline):
        if rows and rows[-1][0].baseline - piece.baseline < _SAME_BASELINE * piece.size:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    for row in rows:
        line, *rest = sorted(row, key=lambda piece: piece.left)
        for piece in rest:
            is_marker = " " not in line.text and len(line.text) <= len("10.10.")
            if is_marker or piece.left - line.right < _GUTTER * line.size:
                if len(piece.text) > len(line.text):
                    line.size, line.is_bold = piece.size, piece.is_bold
                line.text, line.right = f"{line.text} {piece.text}", piece.right
            else:
                yield line
                line = piece
        yield line


def body_size(pages: Iterable[PageLayout]) -> float:
    """The font size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def is_larger(size: float, other: float) -> bool:
    return size > other * _SAME_SIZE


def find_breaks(lines: Sequence[Line]) -> Iterator[Break]:
    pairs = [(i, line, below) for i, line in enumerate(lines) if (below := _line_below(lines, i))]
    gaps = sorted((line.baseline - below.baseline) / line.size for _, line, below in pairs)
    for index, line, below in pairs:
        gap = (line.baseline - below.baseline) / line.size
        is_firm = (
            gap > gaps[len(gaps) // 4] * _WIDER_GAP
            or is_larger(max(line.size, below.size), min(line.size, below.size))
            or BULLET.match(below.text) is not None
        )
        is_indented = below.left - line.left > _INDENT * line.size and ends_with_stop(line.text)
        is_break = is_firm or is_indented or _has_room(lines, index, below)
        if is_break and not runs_on(line.text, below.text):
            yield Break(squeeze(line.text), squeeze(below.text), is_firm)


def _line_below(lines: Sequence[Line], index: int) -> Line | None:
    line = lines[index]
    near = [
        other
        for other in lines[index + 1 : index + _NEIGHBOURS]
        if 2 * _SAME_BASELINE < (line.baseline - other.baseline) / line.size < _FARTHEST_NEXT_LINE
    ]
    if near and is_larger(near[0].size, lines[-1].size) and near[0].size == line.size:
        return near[0]  # a short heading under a centred title need not reach it
    return next((other for other in near if _overlap(line, other)), None)


def _overlap(line: Line, other: Line) -> bool:
    return other.left < line.right and line.left < other.right


def _has_room(lines: Sequence[Line], index: int, below: Line) -> bool:
    """Whether the next line's first word would have fitted with ease."""
    line = lines[index]
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    edges = sorted(other.right for other in near if other is line or _overlap(line, other))
    edge = max(edges[len(edges) * 3 // 4], below.right)  # a wide caption is not the edge
    word = len(below.text.partition(" ")[0]) * _CHARACTER * line.size
    return edge - line.right > word + _RAGGED * (edge - line.left)
