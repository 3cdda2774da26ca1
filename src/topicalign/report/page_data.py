"""The rows and cells that a page's scripts are given. `cells.js` names a cell's fields again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from topicalign.report import summary
from topicalign.report.couples import Couples, marked_spans
from topicalign.report.grid import SYMBOLS, Cell, Row
from topicalign.report.page_text import PageText, page_texts, trimmed, without_blanks
from topicalign.report.phrases import segment_label
from topicalign.report.wording import CLOSE, UNSPACED, RowWording, layout_spans
from topicalign.text.values import KINDS, find_figures

if TYPE_CHECKING:
    from topicalign.results.grid import Grid
    from topicalign.results.segmentation import Segmentation

_VERDICTS = list(SYMBOLS)
_FIGURE_KINDS = [kind for kind in KINDS if kind != "place"]
# A search finds a topic by this many of its headings. A stray one among hundreds names nothing.
_MOST_HEADINGS = 12

GRID_CONSTANTS = {"verdicts": _VERDICTS, "symbols": SYMBOLS, "close": CLOSE, "unspaced": UNSPACED}


def alignment_data(
    alignment: Grid, wordings: Sequence[RowWording], couples: Couples
) -> dict[str, Any]:
    texts = {text.id: text for text in page_texts(alignment.documents)}
    row_of = {
        (id, passage.span): number
        for number, wording in enumerate(wordings)
        for id, cell in wording.row.cells.items()
        for passage in cell.passages
    }
    documents = [
        texts[d.id].to_data([texts[d.id].tile(s, row_of.get((d.id, s.span))) for s in d.segments])
        for d in alignment.documents
    ]
    return GRID_CONSTANTS | {
        "documents": documents,
        "rows": [row_data(wording, texts, couples, {}) for wording in wordings],
        "hasTemplate": alignment.template is not None,
        "unmatchedTitle": summary.unmatched_title(alignment),
    }


def segmentation_data(segmentations: Sequence[Segmentation]) -> dict[str, Any]:
    documents = []
    for result, text in zip(segmentations, page_texts(segmentations), strict=True):
        passages = [
            text.tile(s, s.topic, segment_label(s), s.keywords, s.cut == "size" or None)
            for s in result.segments
        ]
        documents.append(text.to_data(passages))
    return {"documents": documents}


def row_data(
    wording: RowWording,
    texts: Mapping[str, PageText],
    couples: Couples,
    own_fields: Mapping[str, object],
) -> dict[str, Any]:
    """`own_fields` has, for a document's id, whatever else this kind of page keeps in its cell."""
    row, reference = wording.row, wording.reference
    figure_keys: dict[str, int] = {}
    cells = []
    for id, cell in row.cells.items():
        text = texts[id]
        coupled = [
            [list(map(texts[reference.document.id].units, left)), list(map(text.units, right))]
            for left, right in marked_spans(couples, wording, cell)
            if reference
        ]
        fields: list[object] = [
            text.number,
            _VERDICTS.index(cell.verdict),
            None if cell.confidence is None else int(100 * cell.confidence),
            cell.doubt,
            text.passage(cell.nearest) if cell.nearest else None,
            wording.numbers.get(id),
            _layout(cell, text) or None,
            # A passage with no other beside it has nothing to differ from.
            (_figures(cell, text, figure_keys) or None) if len(wording.numbers) > 1 else None,
            coupled or None,
            own_fields.get(id),
        ]
        cells.append(trimmed(fields))
    about = {
        "keywords": row.keywords,
        "headings": _headings(row),
        "group": row.group,
        "unmatched": row.topic is None or None,
        "reference": texts[reference.document.id].number if reference else None,
    }
    return {"label": row.label, "cells": cells, **without_blanks(about)}


def _headings(row: Row) -> list[str]:
    uses = Counter(p.heading for cell in row.covering for p in cell.passages if p.heading)
    return [heading for heading, _ in uses.most_common(_MOST_HEADINGS)]


def _layout(cell: Cell, text: PageText) -> list[list[int]]:
    return [
        text.units(passage.span[0] + edge for edge in span)
        for passage in cell.passages
        for span in layout_spans(passage)
    ]


def _figures(cell: Cell, text: PageText, keys: dict[str, int]) -> list[list[int]]:
    """Each is its start, its length, a number for its meaning within the row, and its kind."""
    found = []
    for passage in cell.passages:
        for figure in find_figures(
            text.text, *passage.span, conventions=text.conventions, kinds=_FIGURE_KINDS
        ):
            if any(start <= figure.span[0] < end for start, end in passage.markup):
                continue
            start, end = text.units(figure.span)
            key = keys.setdefault(figure.key, len(keys))
            found.append([start, end - start, key, KINDS.index(figure.kind)])
    return found
