"""The coupled terms that the review page marks where two passages are worded differently."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from topicalign.report.grid import Cell, grid_rows
from topicalign.report.wording import CLOSE, likeness, reference_cell

if TYPE_CHECKING:
    from topicalign.documents.document import Span
    from topicalign.results.alignment import Alignment
    from topicalign.results.terms import Term, TermMap


class Pair(NamedTuple):
    """A topic's id, and the ids of two documents that cover it."""

    topic: int
    reference: str
    other: str


SpanPairs = tuple[list["Span"], list["Span"]]
Couples = Mapping[Pair, list[SpanPairs]]

# More marks than this bury the text, and would make the page outgrow it.
_MOST_COUPLES = 6
_MOST_USES = 3
_CHARACTERS_A_COUPLE = 60
# Between passages longer than this, a handful of couples says nothing.
_LONGEST_PASSAGE = 20_000


def unlike_pairs(alignment: Alignment) -> list[Pair]:
    """The cells that are too unlike their row's reference for a diff, and need couples instead."""
    pairs = []
    for row in grid_rows(alignment):
        reference = reference_cell(row, alignment.template)
        if row.topic is None or reference is None:
            continue
        pairs += [
            Pair(row.topic, reference.document.id, cell.document.id)
            for cell in row.cells.values()
            if cell.passages
            and cell is not reference
            and max(len(reference.text), len(cell.text)) <= _LONGEST_PASSAGE
            and likeness(reference, cell) < CLOSE
        ]
    return pairs


def strongest_spans(terms: TermMap) -> list[SpanPairs]:
    """Where the two documents use the terms of their strongest couples of unlike words."""
    found = []
    for couple in terms.couples:
        left, right = _own_uses(couple.left, couple.right), _own_uses(couple.right, couple.left)
        if left and right:
            found.append((left, right))
    return found[:_MOST_COUPLES]


def marked_spans(couples: Couples, topic: int, reference: Cell, other: Cell) -> list[SpanPairs]:
    """As many of two cells' couples as their text has room for."""
    found = couples.get(Pair(topic, reference.document.id, other.document.id), [])
    return found[: 1 + len(other.text) // _CHARACTERS_A_COUPLE]


def _own_uses(side: Sequence[Term], opposite: Sequence[Term]) -> list[Span]:
    """The first uses of the terms that the opposite side lacks."""
    shared = {term.term for term in opposite}
    return sorted(span for term in side if term.term not in shared for span in term.spans)[
        :_MOST_USES
    ]
