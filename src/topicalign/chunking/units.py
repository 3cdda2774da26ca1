"""The pieces that chunks are made of. Each fits a chunk alone, and together they tile the text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from topicalign.chunking.budget import Budget
from topicalign.chunking.context import Contexts
from topicalign.documents.document import Block, Document
from topicalign.errors import TopicAlignError
from topicalign.numeric.arrays import Ints

# A sentence that must be cut is offered in pieces this small, so that the search has a choice.
PIECE_SHARE = 0.25


class Seam(IntEnum):
    """What lies before a unit, from the best place to cut to the worst."""

    SENTENCE = 0
    LINE = 1
    PHRASE = 2
    SPACE = 3
    LETTER = 4


class Unit(NamedTuple):
    """`size` is that of a chunk of this unit alone, with its `context` and room for overlap."""

    start: int
    seam: Seam
    context: str
    size: float


_LINE_START = re.compile(r"(?:\r\n|\n|\r(?!\n))(?=[^\S\r\n]*\S)")
_WORD = re.compile(r"[^\W_]")
_PHRASE_END = r"(?:[\n,;:.!?—–]\s(?=\S)|\n(?=\S)|[，；：、。])"
_SPACE = r"\s(?=\S)"
_BREAKS = {
    seam: (re.compile(pattern), re.compile(f"(?s:.*){pattern}"))
    for seam, pattern in [(Seam.PHRASE, _PHRASE_END), (Seam.SPACE, _SPACE)]
}


def find_units(document: Document, budget: Budget) -> list[Unit]:
    """Sentences, but a table or code block that fits is one unit, and what does not fit is cut."""
    cutter = _Cutter(document, budget)
    tiles = _tile_starts(document)
    for start, end in pairwise([*tiles, len(document.text)]):
        if block := tiles[start]:
            cutter.add_block(start, end, block)
        elif not cutter.add_with_context(start, end, Seam.SENTENCE):
            cutter.add_pieces(start, end, Seam.SENTENCE)
    return cutter.units


def _tile_starts(document: Document) -> dict[int, Block | None]:
    """Where each sentence starts, or each table and code block in place of its sentences."""
    starts = [0, *(start for start, _ in document.sentences[1:])]
    tiles: dict[int, Block | None] = {}
    done = 0
    for block in document.blocks:
        first = bisect_right(document.sentences, block.span[0], key=lambda span: span[1])
        end = bisect_left(document.sentences, block.span[1], key=lambda span: span[0])
        if block.kind != "list" and done <= first < end:
            tiles |= dict.fromkeys(starts[done:first])
            tiles[_with_indent(document.text, starts[first])] = block
            done = end
    return tiles | dict.fromkeys(starts[done:])


def _with_indent(text: str, start: int) -> int:
    line = start
    while line and text[line - 1] in " \t":
        line -= 1
    return line if line and text[line - 1] in "\r\n" else start


class _Cutter:
    def __init__(self, document: Document, budget: Budget) -> None:
        self.units: list[Unit] = []
        self._id, self._text, self._budget = document.id, document.text, budget
        self._contexts = Contexts(document, budget)

    def add_block(self, start: int, end: int, block: Block) -> None:
        if self._add_whole(start, end, Seam.SENTENCE):
            return
        for line_start, line_end, seam in _lines(self._text, start, end, block):
            if not self._add_whole(line_start, line_end, seam):
                self.add_pieces(line_start, line_end, seam)

    def add_with_context(self, start: int, end: int, seam: Seam) -> bool:
        budget, context = self._budget, self._contexts.at(start)[0]
        size = budget.size(context + self._text[start:end]) + (budget.overlap if start else 0)
        if size <= budget.maximum:
            self.units.append(Unit(start, seam, context, size))
        return size <= budget.maximum

    def _add_whole(self, start: int, end: int, seam: Seam) -> bool:
        """Keep the text whole, if need be without its overlap, context or last white space."""
        if self.add_with_context(start, end, seam):
            return True
        budget, text = self._budget, self._text[start:end]
        for kept in dict.fromkeys([text, text.rstrip() or text]):
            if not budget.fits(kept):
                continue
            context = next(c for c in self._contexts.at(start) if budget.fits(c + kept))
            size = budget.size(context + kept) + (budget.overlap if start else 0)
            self.units.append(Unit(start, seam, context, min(size, budget.maximum)))
            if kept != text:
                self.add_pieces(start + len(kept), end, Seam.SPACE)
            return True
        return False

    def add_pieces(self, start: int, end: int, seam: Seam) -> None:
        """Halve the text at its best break until the pieces are small, or are single words."""
        text = self._text[start:end]
        is_small = self._budget.takes_at_most(PIECE_SHARE, text)
        if is_small and self.add_with_context(start, end, seam):
            return
        found = _best_break(text)
        if found is None and self._add_whole(start, end, seam):
            return
        if len(text) == 1:
            raise TopicAlignError(
                f"{self._id}: max_size ({self._budget.maximum}) is too small for the single "
                f"character {text!r}, whose size is {self._budget.size(text)}. Raise max_size."
            )
        middle, inner_seam = found or (_between_letters(text), Seam.LETTER)
        self.add_pieces(start, start + middle, seam)
        self.add_pieces(start + middle, end, inner_seam)


def _lines(text: str, start: int, end: int, block: Block) -> Iterator[tuple[int, int, Seam]]:
    """A block's lines. A fence, a header row or a lone bracket should not be stranded."""
    starts = [start, *(line.end() for line in _LINE_START.finditer(text, start, end)), end]
    follows_rule = False
    for number, (line_start, line_end) in enumerate(pairwise(starts)):
        is_rule = not _WORD.search(text, line_start, line_end)
        clings = number == 1 or is_rule or (follows_rule and block.kind == "table")
        seam = Seam.PHRASE if clings else Seam.LINE
        yield line_start, line_end, seam if number else Seam.SENTENCE
        follows_rule = is_rule


def _best_break(text: str) -> tuple[int, Seam] | None:
    """The phrase's end nearest the middle, or else the space."""
    middle = len(text) // 2
    for seam, (next_break, last_break) in _BREAKS.items():
        matches = (
            last_break.match(text, 0, middle + 1),
            next_break.search(text, max(middle - 1, 0)),
        )
        if inside := [match.end() for match in matches if match and match.end() < len(text)]:
            return min(inside, key=lambda position: abs(position - middle)), seam
    return None


def _between_letters(text: str) -> int:
    """The middle, moved on past any accents so that they stay with their letter."""
    middle = len(text) // 2
    for position in range(middle, min(middle + 8, len(text))):
        if not unicodedata.category(text[position]).startswith("M"):
            return position
    return middle


def sentence_ranges(document: Document, bounds: Ints) -> tuple[Ints, Ints]:
    """The first and the end of the sentences that each stretch between `bounds` touches."""
    return _touched(_spans(document), bounds)


def _spans(document: Document) -> Ints:
    return np.fromiter(chain.from_iterable(document.sentences), np.int64).reshape(-1, 2)


def _touched(spans: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    starts, ends = spans.T
    last = starts.searchsorted(bounds[1:])
    return np.minimum(ends.searchsorted(bounds[:-1], side="right"), last), last


def refine(document: Document, bounds: Ints) -> Document:
    """Make each stretch between `bounds` a sentence. One that holds no body text is empty."""
    old = _spans(document)
    if len(old) and np.array_equal(old[1:, 0], bounds[1:-1]):
        return document
    first, end = _touched(old, bounds)
    filled = first < end
    starts, stops = bounds[:-1].copy(), bounds[:-1].copy()
    starts[filled] = np.maximum(bounds[:-1][filled], old[first[filled], 0])
    stops[filled] = np.minimum(bounds[1:][filled], old[end[filled] - 1, 1])
    new = (np.searchsorted(bounds[:-1], old[:, 0], side="right") - 1).tolist()
    return replace(
        document,
        sentences=tuple(zip(starts.tolist(), stops.tolist(), strict=True)),
        paragraph_starts=tuple(dict.fromkeys(new[s] for s in document.paragraph_starts)),
        headings=tuple(replace(h, sentence=new[h.sentence]) for h in document.headings),
        clauses=tuple(replace(c, sentence=new[c.sentence]) for c in document.clauses),
        turns=tuple(replace(t, sentence=new[t.sentence]) for t in document.turns),
    )
