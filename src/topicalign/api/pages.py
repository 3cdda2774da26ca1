"""Working out what a page shows beyond its result, so that `report` has only to draw."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode

from topicalign.api.coupling import couple_pairs, embedder_of
from topicalign.api.grids import Alignment
from topicalign.coupling.groups import groups_by_level
from topicalign.coupling.nearest_words import Excerpt, NearestWords
from topicalign.coupling.workings import Workings
from topicalign.progress import track
from topicalign.report.couples import (
    MOST_COUPLES,
    MOST_USES,
    Pair,
    SpanPairs,
    cells_to_couple,
    strongest_spans,
)
from topicalign.report.grid import Cell, grid_rows
from topicalign.report.page import write_alignment_page
from topicalign.report.terms import write_terms_page
from topicalign.report.wording import row_wording
from topicalign.results.terms import TermMap

# Coupling by context takes far longer than aligning, so a larger collection goes by vectors alone.
_MOST_DOCUMENTS_IN_CONTEXT = 12


def write_alignment_html(alignment: Alignment, path: str | os.PathLike[str]) -> None:
    wordings = [row_wording(row, alignment.template) for row in grid_rows(alignment)]
    cells = {
        Pair(topic, reference.document.id, cell.document.id): (reference, cell)
        for wording in wordings
        if (topic := wording.row.topic) is not None and (reference := wording.reference)
        for cell in cells_to_couple(wording)
    }
    spans: Iterable[list[SpanPairs]]
    if len(alignment.documents) <= _MOST_DOCUMENTS_IN_CONTEXT:
        spans = map(strongest_spans, couple_pairs(alignment, list(cells)))
    else:
        spans = _nearest_words(alignment, list(cells.values()))
    write_alignment_page(alignment, wordings, dict(zip(cells, spans, strict=True)), path)


def _nearest_words(
    alignment: Alignment, pairs: Sequence[tuple[Cell, Cell]]
) -> Iterator[list[SpanPairs]]:
    if not pairs:
        return
    excerpts = [(_excerpt(reference), _excerpt(cell)) for reference, cell in pairs]
    language = mode(document.language for document in alignment.documents)
    coupler = NearestWords(set(chain.from_iterable(excerpts)), language, embedder_of(alignment))
    for left, right in track(excerpts, "Comparing wording", len(excerpts)):
        yield list(islice(coupler.couples(left, right, MOST_USES), MOST_COUPLES))


def _excerpt(cell: Cell) -> Excerpt:
    return tuple((passage.span[0], passage.text) for passage in cell.passages)


def write_terms_html(terms: TermMap, workings: Workings, path: str | os.PathLike[str]) -> None:
    write_terms_page(terms, workings, groups_by_level(workings), path)
