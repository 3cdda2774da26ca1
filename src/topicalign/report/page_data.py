"""What a page's scripts are given. Each text appears once, and all else points into it.

Passages and cells are lists, not objects, because a page may hold many thousands.
`documents.js` and `cells.js` give their fields names again.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from topicalign.report import summary
from topicalign.report.couples import Couples, SpanPairs, marked_spans
from topicalign.report.grid import SYMBOLS, Cell, Row
from topicalign.report.names import short_ids
from topicalign.report.phrases import opening_headings, segment_label, unwrapped
from topicalign.report.wording import CLOSE, UNSPACED, likeness, reference_cell, words

if TYPE_CHECKING:
    from topicalign.results.alignment import Alignment
    from topicalign.results.passages import Passage
    from topicalign.results.segmentation import Segmentation
    from topicalign.results.topics import AlignedDocument

_VERDICTS = list(SYMBOLS)


class _Text:
    """A document for a script, which counts UTF-16 units where our spans count code points."""

    def __init__(self, document: AlignedDocument | Segmentation, number: int) -> None:
        self.number = number
        self._document = document
        self._wide = [found.start() for found in re.finditer("[^\0-\uffff]", document.text)]

    def units(self, positions: Sequence[int]) -> list[int]:
        return [position + bisect_left(self._wide, position) for position in positions]

    def passage(self, passage: Passage, *more: object) -> list[object]:
        return _trimmed([*self.units(passage.span), passage.citation, *more])

    def to_data(self, name: str, passages: list[list[object]]) -> dict[str, Any]:
        text = self._document.text
        return {
            "id": self._document.id,
            "name": name,
            "text": unwrapped(text),
            "words": len(words(text)),
            "unread": self._document.unread_pages,
            "passages": passages,
        }


def alignment_data(alignment: Alignment, rows: Sequence[Row], couples: Couples) -> dict[str, Any]:
    texts = {d.id: _Text(d, number) for number, d in enumerate(alignment.documents)}
    row_of = {
        (id, passage.span): number
        for number, row in enumerate(rows)
        for id, cell in row.cells.items()
        for passage in cell.passages
    }
    documents = []
    for document, name in zip(
        alignment.documents, summary.document_names(alignment).values(), strict=True
    ):
        text = texts[document.id]
        passages = [
            text.passage(s, _heading_length(s), row_of.get((document.id, s.span)))
            for s in document.segments
        ]
        documents.append(text.to_data(name, passages))
    references = [reference_cell(row, alignment.template) for row in rows]
    shown = [_row(row, reference, texts) for row, reference in zip(rows, references, strict=True)]
    for data, row, reference in zip(shown, rows, references, strict=True):
        data["cells"] = [_cell(couples, row, reference, cell, texts) for cell in row.cells.values()]
    return {
        "documents": documents,
        "rows": shown,
        "verdicts": list(SYMBOLS.items()),
        "hasTemplate": alignment.template is not None,
        "unmatchedTitle": summary.unmatched_title(alignment),
        "close": CLOSE,
        "unspaced": UNSPACED,
    }


def segmentation_data(segmentations: Sequence[Segmentation]) -> dict[str, Any]:
    names = short_ids(result.id for result in segmentations)
    documents = []
    for number, result in enumerate(segmentations):
        text = _Text(result, number)
        passages = [
            text.passage(
                s,
                _heading_length(s),
                s.topic,
                segment_label(s),
                s.keywords,
                s.cut == "size" or None,
            )
            for s in result.segments
        ]
        documents.append(text.to_data(names[result.id], passages))
    return {"documents": documents}


def _cell(
    couples: Couples, row: Row, reference: Cell | None, cell: Cell, texts: dict[str, _Text]
) -> list[object]:
    text = texts[cell.document.id]
    fields = _verdict(cell, text)
    if reference and cell.passages and cell is not reference and row.topic is not None:
        alike = likeness(reference, cell)
        marked = marked_spans(couples, row.topic, reference, cell)
        fields += [int(100 * alike), _couples(marked, texts[reference.document.id], text)]
    return _trimmed(fields)


def _row(row: Row, reference: Cell | None, texts: dict[str, _Text]) -> dict[str, Any]:
    """All but its cells."""
    shown: dict[str, Any] = {
        "label": row.label,
        "keywords": row.keywords,
        "group": row.group,
        "unmatched": row.topic is None,
        "reference": texts[reference.document.id].number if reference else None,
        "cells": [],
    }
    return {key: value for key, value in shown.items() if value is not None and value != ()}


def _verdict(cell: Cell, text: _Text) -> list[object]:
    return [
        text.number,
        _VERDICTS.index(cell.verdict),
        None if cell.confidence is None else int(100 * cell.confidence),
        cell.doubt,
        text.passage(cell.nearest) if cell.nearest else None,
    ]


def _couples(couples: list[SpanPairs], reference: _Text, other: _Text) -> list[object] | None:
    return [
        [list(map(reference.units, left)), list(map(other.units, right))] for left, right in couples
    ] or None


def _heading_length(passage: Passage) -> int:
    """In UTF-16 units."""
    return len(opening_headings(passage.text).encode("utf-16-le", "replace")) // 2


def _trimmed(fields: list[object]) -> list[object]:
    while fields[-1] is None:
        fields.pop()
    return fields
