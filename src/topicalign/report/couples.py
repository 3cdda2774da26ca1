"""The coupled terms that the review page marks where two passages are worded differently."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from topicalign.report.grid import Cell

if TYPE_CHECKING:
    from topicalign.documents.document import Span
    from topicalign.results.alignment import Alignment
    from topicalign.results.terms import Term

SpanPairs = tuple[list["Span"], list["Span"]]

# More marks than this bury the text, and would make the page outgrow it.
_MOST_COUPLES = 6
_MOST_USES = 3
_CHARACTERS_A_COUPLE = 60
# Between passages longer than this, a handful of couples says nothing.
_LONGEST_PASSAGE = 20_000


def coupled_spans(
    alignment: Alignment, topic: int, reference: Cell, other: Cell
) -> list[SpanPairs]:
    """Where the two documents use the terms of their strongest couples of unlike words."""
    if max(len(reference.text), len(other.text)) > _LONGEST_PASSAGE:
        return []
    found = []
    for couple in alignment.wording(topic, reference.document.id, other.document.id).couples:
        left, right = _own_uses(couple.left, couple.right), _own_uses(couple.right, couple.left)
        if left and right:
            found.append((left, right))
    return found[: min(_MOST_COUPLES, 1 + len(other.text) // _CHARACTERS_A_COUPLE)]


def _own_uses(side: Sequence[Term], opposite: Sequence[Term]) -> list[Span]:
    """The first uses of the terms that the opposite side lacks."""
    shared = {term.term for term in opposite}
    return sorted(span for term in side if term.term not in shared for span in term.spans)[
        :_MOST_USES
    ]
