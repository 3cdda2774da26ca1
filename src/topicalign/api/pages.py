"""Working out the coupled terms that a grid's page shows, so that `report` has only to draw."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import mode

from topicalign.api.grids import Alignment
from topicalign.progress import track
from topicalign.report.grid.cells import ShownRow, shown_rows
from topicalign.report.grid.page import write_grid_page
from topicalign.report.grid.wording import Couples, CoupleSpans, Pair, RowWording, row_wording
from topicalign.results.grid import Grid
from topicalign.results.terms import Term, TermMap

# Coupling by context takes far longer than aligning, so a larger collection goes by vectors alone.
_MOST_DOCUMENTS_IN_CONTEXT = 12
_MOST_CHARACTERS_IN_CONTEXT = 50_000
# More marks than this bury the text, and would make the page outgrow it.
_MOST_COUPLES = 6
_MOST_USES = 3
_CHARACTERS_A_COUPLE = 60
# Between passages longer than this, a handful of couples says nothing.
_LONGEST_PASSAGE = 20_000


def write_grid_html(grid: Grid, path: str | os.PathLike[str]) -> None:
    wordings = [row_wording(row, grid.template) for row in shown_rows(grid)]
    couples = _couples(grid, wordings) if isinstance(grid, Alignment) else {}
    write_grid_page(grid, wordings, couples, path)


def _couples(alignment: Alignment, wordings: Sequence[RowWording]) -> Couples:
    """The coupled terms of extents that are too unlike their row's reference for a diff."""
    from topicalign.api.coupling import couple_pairs

    rows = {
        Pair(w.row.id, w.reference, id): w.row
        for w in wordings
        for id in w.unlike
        if w.reference is not None
        and all(
            w.row.has_extents(d) and len(w.row.text(d)) <= _LONGEST_PASSAGE
            for d in (w.reference, id)
        )
    }
    spans: Iterable[Iterable[CoupleSpans]]
    characters = sum(len(row.text(pair.other)) for pair, row in rows.items())
    is_crowd = len(alignment.documents) > _MOST_DOCUMENTS_IN_CONTEXT
    if characters > (0 if is_crowd else _MOST_CHARACTERS_IN_CONTEXT):
        spans = _nearest_words(alignment, rows)
    else:
        spans = map(_unlike_words, couple_pairs(alignment, list(rows)))
    return {
        pair: list(
            islice(found, min(_MOST_COUPLES, 1 + len(row.text(pair.other)) // _CHARACTERS_A_COUPLE))
        )
        for (pair, row), found in zip(rows.items(), spans, strict=True)
    }


def _unlike_words(terms: TermMap) -> Iterator[CoupleSpans]:
    """For each couple, strongest first, each side's first uses of terms that the other lacks."""

    def own_uses(side: Sequence[Term], opposite: Sequence[Term]) -> list[tuple[int, int]]:
        shared = {term.term for term in opposite}
        return sorted(span for t in side if t.term not in shared for span in t.spans)[:_MOST_USES]

    sides = ((own_uses(c.left, c.right), own_uses(c.right, c.left)) for c in terms.couples)
    return filter(all, sides)


def _nearest_words(
    alignment: Alignment, rows: Mapping[Pair, ShownRow]
) -> Iterator[Iterable[CoupleSpans]]:
    from topicalign.api.coupling import embedder_of
    from topicalign.coupling.nearest_words import NearestWords

    excerpts = [
        [
            tuple((p.span[0], p.text) for p in row.passages[id])
            for id in (pair.reference, pair.other)
        ]
        for pair, row in rows.items()
    ]
    language = mode(document.language for document in alignment.documents)
    coupler = NearestWords(set(chain.from_iterable(excerpts)), language, embedder_of(alignment))
    for left, right in track(excerpts, "Comparing wording", len(excerpts)):
        yield coupler.couples(left, right, _MOST_USES)
