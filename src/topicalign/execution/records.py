"""The record that a stream holds for each document, and its line of JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from topicalign.errors import UnreadableError
from topicalign.results.passages import FORMAT

if TYPE_CHECKING:
    from topicalign.results.alignment import Alignment

Record = dict[str, Any]

# JSON allows these raw, but terminals obey them, readers break lines at them, or UTF-8 lacks them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def json_line(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def aligned_records(alignment: Alignment) -> Iterator[Record]:
    """Each document with its own verdicts, so that its record stands alone."""
    labels = {topic.id: topic.label for topic in alignment.topics}
    for document in alignment.documents:
        record = {"format": FORMAT, **document.to_dict()}
        for segment in record["segments"]:
            segment["label"] = labels.get(segment["topic"])
        record["topics"] = [
            {"id": topic.id, "label": topic.label, **topic.coverage[document.id].to_dict()}
            for topic in alignment.topics
        ]
        yield record


def skipped_record(error: UnreadableError) -> Record:
    return {"format": FORMAT, "id": error.path, "segments": [], "skipped": error.cause}


def error_in(record: Record) -> UnreadableError | None:
    return UnreadableError(record["id"], record["skipped"]) if "skipped" in record else None
