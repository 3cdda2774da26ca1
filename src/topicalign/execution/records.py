"""The record that a stream holds for each document, and its line of JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from topicalign.errors import UnreadableError
from topicalign.results.codec import FORMAT

if TYPE_CHECKING:
    from topicalign.results.grid import Grid

Record = dict[str, Any]
Kind = Literal["segments", "review"]  # each has its own Parquet schema


def aligned_records(alignment: Grid) -> Iterator[Record]:
    """Each document with its own verdicts, so that its record stands alone."""
    labels = {topic.id: topic.label for topic in alignment.topics}
    for document in alignment.documents:
        record = {"format": FORMAT, **document.to_dict()}
        record.pop("text", None)
        for segment in record["segments"]:
            segment["label"] = labels.get(segment["topic"])
        record["topics"] = [
            {"id": topic.id, "label": topic.label, **topic.coverage[document.id].to_dict()}
            for topic in alignment.topics
        ]
        yield record


def reviewed_records(review: Grid) -> Iterator[Record]:
    """Each document with its cells, but without its whole text."""
    for document in review.documents:
        record = {"format": FORMAT, **document.to_dict()}
        del record["text"], record["segments"]
        record["topics"] = [
            {"id": t.id, "label": t.label, "group": t.group, **t.coverage[document.id].to_dict()}
            for t in review.topics
        ]
        yield record


def skipped_record(error: UnreadableError) -> Record:
    return {"format": FORMAT, "id": error.path, "segments": [], "skipped": error.cause}


def error_in(record: Record) -> UnreadableError | None:
    return UnreadableError(record["id"], record["skipped"]) if "skipped" in record else None
