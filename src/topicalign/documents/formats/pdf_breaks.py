"""Where paragraphs end on a PDF page, which its Markdown often loses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from topicalign.documents.formats.pdf_lines import Line, PageLayout, is_larger, squeeze
from topicalign.documents.structure.labels import BULLET, find_label
from topicalign.documents.structure.wording import ends_with_stop, runs_on

# Distances are in multiples of the font size.
_NEAREST_NEXT_LINE = 0.6
_WIDEST_SPACING = 2.5
_INDENT = 0.8
_CHARACTER = 0.5
_WIDER_GAP = 1.2  # times the page's usual distance between lines
_RAGGED = 0.15  # of the column's width: so much may stay empty in a line that is full
_NEIGHBOURS = 8  # lines before and after, among which the column's edge is sought

_Pair = tuple[int, Line, Line, float]  # a line's index, the line, the one below it and the gap


class Break(NamedTuple):
    """The lines around a paragraph's end, without spaces. A short line alone is not firm."""

    above: str
    below: str
    is_firm: bool


def line_spacing(pages: Iterable[PageLayout]) -> float | None:
    """The usual distance between the lines of a sentence, on the first page that shows it."""
    return next(filter(None, (_spacing(_pairs(page.lines)) for page in pages)), None)


def find_breaks(lines: Sequence[Line], spacing: float | None) -> Iterator[Break]:
    """`spacing` is that of other pages, for a page on which no sentence runs over two lines."""
    pairs = list(_pairs(lines))
    usual = _spacing(pairs) or spacing or _usual(gap for *_, gap in pairs) or 0.0
    for index, line, below, gap in pairs:
        bullet = BULLET.match(line.text)
        is_apart = gap > usual * _WIDER_GAP
        is_firm = (
            is_apart
            or is_larger(max(line.size, below.size), min(line.size, below.size))
            or BULLET.match(below.text) is not None
        )
        is_break = is_firm or _is_indented(below, line) or _has_room(lines, index, below)
        # Under double spacing, a header or a footer is no farther off than any line.
        at_edge = index == 0 or below is lines[-1]
        if is_apart or (is_break and (at_edge or not runs_on(line.text, below.text))):
            above = line.text[bullet.end() :] if bullet else line.text  # Markdown has a dash there
            yield Break(squeeze(above), squeeze(below.text), is_firm)


def wraps(lines: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    """The pairs of lines that a sentence plainly runs over."""
    for _, line, below, gap in _pairs(lines):
        if gap < _WIDEST_SPACING and line.text[-1].islower() and below.text[0].islower():
            yield line, below


def _pairs(lines: Sequence[Line]) -> Iterator[_Pair]:
    for index, line in enumerate(lines):
        if below := _line_below(lines, index):
            yield index, line, below, (line.baseline - below.baseline) / line.size


def _spacing(pairs: Iterable[_Pair]) -> float | None:
    return _usual(gap for _, _, below, gap in pairs if below.text[0].islower())


def _usual(gaps: Iterable[float]) -> float | None:
    ordered = sorted(gaps)
    return ordered[len(ordered) // 4] if ordered else None


def _is_indented(line: Line, above: Line) -> bool:
    """Whether a line is set in to open a paragraph, and not to clear a number that hangs."""
    if line.left - above.left <= _INDENT * above.size or not ends_with_stop(above.text):
        return False
    return not (BULLET.match(above.text) or find_label(above.text, 0, len(above.text)))


def _line_below(lines: Sequence[Line], index: int) -> Line | None:
    line = lines[index]
    near = [
        other
        for other in lines[index + 1 : index + _NEIGHBOURS]
        if line.baseline - other.baseline > _NEAREST_NEXT_LINE * line.size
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
