"""The record that a stream holds for each document, and its line of JSON."""

from collections.abc import Iterator
from typing import Any

from topicalign.errors import UnreadableError
from topicalign.results.codec import FORMAT
from topicalign.results.grid import Grid, Row

Record = dict[str, Any]


def grid_records(grid: Grid) -> Iterator[Record]:
    """Each document with its own cells, so that its record stands alone, but not its whole text."""
    labels = {topic.id: topic.label for topic in grid.topics}
    for document in grid.documents:
        record = {"format": FORMAT, **document.to_dict()}
        record.pop("text", None)
        for segment in record["segments"]:
            segment["label"] = labels.get(segment["topic"])
        record["topics"] = [_cell(row, document.id) for row in grid.topics]
        record["subtopics"] = [_cell(r, document.id) | {"parent": r.parent} for r in grid.subtopics]
        yield record


def _cell(row: Row, document: str) -> Record:
    return {
        "id": row.id,
        "label": row.label,
        "group": row.group,
        **row.coverage[document].to_dict(),
    }


def skipped_record(error: UnreadableError) -> Record:
    return {"format": FORMAT, "id": error.path, "segments": [], "skipped": error.cause}


def error_in(record: Record) -> UnreadableError | None:
    return UnreadableError(record["id"], record["skipped"]) if "skipped" in record else None
