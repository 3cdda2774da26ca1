"""The coupled terms that the review page marks where two passages are worded differently."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from topicalign.report.grid import Cell
from topicalign.report.wording import RowWording

if TYPE_CHECKING:
    from topicalign.documents.document import Span
    from topicalign.results.terms import Term, TermMap


class Pair(NamedTuple):
    """A topic's id, and the ids of two documents that cover it."""

    topic: int
    reference: str
    other: str


SpanPairs = tuple[list["Span"], list["Span"]]
Couples = Mapping[Pair, list[SpanPairs]]

# More marks than this bury the text, and would make the page outgrow it.
MOST_COUPLES = 6
MOST_USES = 3
_CHARACTERS_A_COUPLE = 60
# Between passages longer than this, a handful of couples says nothing.
_LONGEST_PASSAGE = 20_000


def cells_to_couple(wording: RowWording) -> list[Cell]:
    """The cells that are too unlike their row's reference for a diff, and need couples instead."""
    if wording.row.topic is None or wording.reference is None:
        return []
    length = len(wording.reference.text)
    return [cell for cell in wording.unlike if max(length, len(cell.text)) <= _LONGEST_PASSAGE]


def strongest_spans(terms: TermMap) -> list[SpanPairs]:
    """Where the two documents use the terms of their strongest couples of unlike words."""
    found = []
    for couple in terms.couples:
        left, right = _own_uses(couple.left, couple.right), _own_uses(couple.right, couple.left)
        if left and right:
            found.append((left, right))
    return found[:MOST_COUPLES]


def marked_spans(couples: Couples, wording: RowWording, cell: Cell) -> list[SpanPairs]:
    """As many of a cell's couples as its text has room for."""
    if wording.row.topic is None or wording.reference is None:
        return []
    pair = Pair(wording.row.topic, wording.reference.document.id, cell.document.id)
    return couples.get(pair, [])[: 1 + len(cell.text) // _CHARACTERS_A_COUPLE]


def _own_uses(side: Sequence[Term], opposite: Sequence[Term]) -> list[Span]:
    """The first uses of the terms that the opposite side lacks."""
    shared = {term.term for term in opposite}
    return sorted(span for term in side if term.term not in shared for span in term.spans)[
        :MOST_USES
    ]
