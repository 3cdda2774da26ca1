"""Results as flat rows, for data frames and CSV."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from topicalign.report.grid import Cell, Row, grid_rows
from topicalign.report.wording import words

if TYPE_CHECKING:
    from topicalign.results.grid import Grid
    from topicalign.results.passages import Passage

COVERAGE_COLUMNS = (
    *("document", "topic", "label", "group", "only_in", "verdict", "confidence", "doubtful"),
    *("words", "passages", "citation", "text", "nearest_citation", "nearest_text"),
)


def passage_rows(alignment: Grid) -> list[dict[str, Any]]:
    """A row a passage, in reading order. An unmatched passage has a label but no topic."""
    topics: dict[int | None, str] = {topic.id: topic.label for topic in alignment.topics}
    unmatched = {(u.document, u.segment): u.label for u in alignment.unmatched}
    metadata = _metadata_columns(alignment)
    return [
        {
            "document": document.id,
            "segment": number,
            "topic": segment.topic,
            "label": topics.get(segment.topic, unmatched.get((document.id, number))),
            "confidence": segment.confidence,
            **_place_columns(segment),
            "words": len(words(segment.text)),
            "text": segment.text,
            **metadata[document.id],
        }
        for document in alignment.documents
        for number, segment in enumerate(document.segments)
    ]


def coverage_rows(alignment: Grid) -> list[dict[str, Any]]:
    """A row for each document and topic, then for each verdict on an unmatched passage."""
    metadata = _metadata_columns(alignment)
    return [
        _coverage_columns(row, cell) | metadata[id]
        for row in grid_rows(alignment)
        for id, cell in row.cells.items()
    ]


def _coverage_columns(row: Row, cell: Cell) -> dict[str, Any]:
    nearest = cell.nearest
    values = (
        *(cell.document.id, row.topic, row.label, row.group, row.only_in),
        *(cell.verdict, cell.confidence, cell.doubt is not None),
        *(len(words(cell.text)), len(cell.passages), cell.citation, cell.text),
        *((nearest.citation, nearest.text.strip()) if nearest else ("", "")),
    )
    return dict(zip(COVERAGE_COLUMNS, values, strict=True))


def review_rows(review: Grid) -> list[dict[str, Any]]:
    """A row for each topic and document. `text` has all the evidence, best first."""
    metadata = _metadata_columns(review)
    return [
        {
            "document": id,
            "topic": topic.id,
            "label": topic.label,
            "group": topic.group,
            "verdict": cell.verdict,
            "confidence": cell.confidence,
            "doubtful": cell.doubtful,
            "value": cell.value.normal if cell.value else None,
            "value_text": cell.value.text if cell.value else None,
            "rule": topic.rule,
            "meets": cell.meets,
            "reason": cell.reason,
            "corrected": cell.corrected,
            "moved": cell.moved,
            "note": cell.note,
            "reviewer": cell.reviewer,
            "passages": len(cell.evidence),
            "citation": "; ".join(dict.fromkeys(p.citation for p in cell.evidence if p.citation)),
            "text": "\n\n".join(passage.text.strip() for passage in cell.evidence),
            "nearest_citation": cell.nearest.citation if cell.nearest else "",
            "nearest_text": cell.nearest.text.strip() if cell.nearest else "",
            **metadata[id],
        }
        for topic in review.topics
        for id, cell in topic.coverage.items()
    ]


def _place_columns(passage: Passage) -> dict[str, Any]:
    pages, times = passage.pages, passage.times
    return {
        "start": passage.span[0],
        "end": passage.span[1],
        "heading": passage.heading,
        "clause": passage.clause,
        "first_page": pages.first if pages else None,
        "last_page": pages.last if pages else None,
        "start_time": times.start if times else None,
        "end_time": times.end if times else None,
        "citation": passage.citation,
    }


def _metadata_columns(result: Grid) -> dict[str, dict[str, Any]]:
    """The same columns for every document, prefixed so that none can hide one of ours."""
    keys = dict.fromkeys(key for document in result.documents for key in document.metadata)
    return {
        document.id: {f"metadata.{key}": document.metadata.get(key) for key in keys}
        for document in result.documents
    }
