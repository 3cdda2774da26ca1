"""Where the lines of a PDF page lie, and in what type."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pdf_inspector import TextItem

# Distances are in multiples of the font size.
_SAME_BASELINE = 0.3
_GUTTER = 1.2
_SAME_SIZE = 1.06
_MARKER = re.compile(r"\W|(?=\S*[\d.)])\S{1,8}")  # a bullet or a number, however far from its text


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    marked: str  # the text with its bold and underlined words between stars


class PageLayout(NamedTuple):
    """`lines` run from the top down, with columns kept apart. `stamps` run up the left margin."""

    lines: Sequence[Line] = ()
    stamps: Sequence[str] = ()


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
    pieces = [_piece(item) for item in items if not item.rotation]
    left = min((piece.left for piece in pieces), default=0.0)
    stamps = [item.text.split() for item in items if item.rotation and item.x < left]
    return PageLayout(list(_join(pieces)), [" ".join(words) for words in stamps if len(words) > 1])


def _piece(item: TextItem) -> Line:
    text, left, is_bold = item.text.strip(), item.x, item.is_bold
    marked = f"**{text}**" if is_bold or item.is_underline else text
    return Line(text, left, left + item.width, item.y, item.font_size, is_bold, marked)


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """From the top down, the lines that share a baseline, each row from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and rows[-1][0].baseline - line.baseline < _SAME_BASELINE * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _join(pieces: list[Line]) -> Iterator[Line]:
    for line, *rest in rows_of(pieces):
        for piece in rest:
            if _MARKER.fullmatch(line.text) or piece.left - line.right < _GUTTER * line.size:
                if len(piece.text) > len(line.text):
                    line.size, line.is_bold = piece.size, piece.is_bold
                gap = "" if piece.text[0] in ".,;:)”’" or line.text[-1] in "(“‘" else " "
                line.text, line.right = line.text + gap + piece.text, piece.right
                line.marked += gap + piece.marked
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


def first_line(text: str, lines: Sequence[Line]) -> Line | None:
    """The line that a text opens with."""
    squeezed = squeeze(text)
    matches = (
        line
        for line in lines
        if line.text[0] == text[:1] and squeezed.startswith(squeeze(line.text))
    )
    return max(matches, key=lambda line: (len(line.text), line.size), default=None)


def is_larger(size: float, other: float) -> bool:
    return size > other * _SAME_SIZE
