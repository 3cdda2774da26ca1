"""Working out what a page shows beyond its result, so that `report` has only to draw."""

import os

from topicalign.api.coupling import couple_pairs
from topicalign.coupling.groups import groups_by_level
from topicalign.coupling.workings import Workings
from topicalign.report.couples import strongest_spans, unlike_pairs
from topicalign.report.page import write_alignment_page
from topicalign.report.terms import write_terms_page
from topicalign.results.alignment import Alignment
from topicalign.results.terms import TermMap


def write_alignment_html(alignment: Alignment, path: str | os.PathLike[str]) -> None:
    pairs = unlike_pairs(alignment)
    spans = map(strongest_spans, couple_pairs(alignment, pairs))
    write_alignment_page(alignment, dict(zip(pairs, spans, strict=True)), path)


def write_terms_html(terms: TermMap, workings: Workings, path: str | os.PathLike[str]) -> None:
    write_terms_page(terms, workings, groups_by_level(workings), path)
