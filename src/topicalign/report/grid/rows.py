"""A grid as flat rows, for data frames, and as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
import json
import os
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from topicalign.atomic import replacing
from topicalign.report.grid.cells import ShownRow, citations, shown_rows
from topicalign.report.phrases import words
from topicalign.results.grid import Cell, Grid
from topicalign.text.formulas import as_csv, guarded


def passage_rows(grid: Grid) -> list[dict[str, Any]]:
    """A row an extent, in reading order. An unmatched passage has a label but no topic."""
    topics: dict[int | None, str] = {topic.id: topic.label for topic in grid.topics}
    unmatched = {(u.document, u.segment): u.label for u in grid.unmatched}
    metadata = _metadata_columns(grid)
    return [
        {
            "document": document.id,
            "segment": number,
            "topic": segment.topic,
            "label": topics.get(segment.topic, unmatched.get((document.id, number))),
            "confidence": segment.confidence,
            "start": segment.span[0],
            "end": segment.span[1],
            "heading": segment.heading,
            "clause": segment.clause,
            "first_page": segment.pages and segment.pages.first,
            "last_page": segment.pages and segment.pages.last,
            "start_time": segment.times and segment.times.start,
            "end_time": segment.times and segment.times.end,
            "citation": segment.locator,
            "words": len(words(segment.text)),
            "text": segment.text,
            **metadata[document.id],
        }
        for document in grid.documents
        for number, segment in enumerate(document.segments)
    ]


def coverage_rows(grid: Grid) -> list[dict[str, Any]]:
    """A row for each topic and document, then for each verdict on an unmatched passage."""
    metadata = _metadata_columns(grid)
    return [
        _coverage_columns(row, id, cell) | metadata[id]
        for row in shown_rows(grid)
        for id, cell in row.coverage.items()
    ]


def _coverage_columns(row: ShownRow, id: str, cell: Cell) -> dict[str, Any]:
    passages, text, nearest = row.passages.get(id, ()), row.text(id), cell.nearest
    return {
        "document": id,
        "topic": row.id if row.only_in is None else None,
        "label": row.label,
        "parent": row.parent,
        "group": row.group,
        "only_in": row.only_in,
        "verdict": cell.verdict,
        "confidence": cell.confidence,
        "doubtful": cell.doubtful,
        "value": cell.value and cell.value.normal,
        "per": cell.value and cell.value.per,
        "value_text": cell.value and cell.value.text,
        "rule": row.rule,
        **{
            k: getattr(cell, k)
            for k in ("meets", "reason", "corrected", "moved", "note", "reviewer")
        },
        **{k: getattr(cell, k) for k in ("llm", "llm_reason", "llm_error")},
        "words": len(words(text)),
        "passages": len(passages),
        "citation": citations(passages),
        "text": text,
        "evidence": "\n\n".join(p.text.strip() for p in cell.evidence if p not in passages),
        "nearest_citation": nearest.citation if nearest else "",
        "nearest_text": nearest.text.strip() if nearest else "",
    }


_COVERAGE_COLUMNS = tuple(_coverage_columns(ShownRow(0, "", {}), "", Cell("empty")))


def _metadata_columns(grid: Grid) -> dict[str, dict[str, Any]]:
    """The same columns for every document, prefixed so that none can hide one of ours."""
    keys = dict.fromkeys(key for document in grid.documents for key in document.metadata)
    return {
        document.id: {f"metadata.{key}": document.metadata.get(key) for key in keys}
        for document in grid.documents
    }


def write_csv(grid: Grid, path: str | os.PathLike[str]) -> None:
    """The last column has a checksum of all the others, by which an edit is noticed."""
    rows = coverage_rows(grid)
    table: list[list[object]] = [list(rows[0] if rows else _COVERAGE_COLUMNS)]
    table += (list(map(_field, row.values())) for row in rows)
    with replacing(path) as draft:
        draft.write_bytes(_sealed(table))


def is_unedited_csv(data: bytes) -> bool:
    text = data.decode("utf-8-sig", "replace")
    if not text.startswith("document,topic,label,"):
        return False
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return data == _sealed([row[:-1] for row in csv.reader(io.StringIO(text, newline=""))])


def _sealed(table: Sequence[Sequence[object]]) -> bytes:
    header, *rows = table
    checksum = f"crc-{crc32(as_csv(table)):08x}"
    return as_csv([[*header, "checksum"], *([*row, checksum] for row in rows)])


def _field(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return guarded(value) if isinstance(value, str) else value
