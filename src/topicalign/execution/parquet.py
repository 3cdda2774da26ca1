"""Records as Parquet, with a fixed schema, so that files from any run can be read together."""

import json
import re
from collections.abc import Iterable
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from topicalign.execution.records import Record

_PAIR = pa.list_(pa.int64())
_PASSAGE = {
    "span": _PAIR,
    "sentences": _PAIR,
    "text": pa.string(),
    "heading": pa.string(),
    "clause": pa.string(),
    "pages": pa.struct({"first": pa.int64(), "last": pa.int64()}),
    "times": pa.struct({"start": pa.float64(), "end": pa.float64()}),
    "last_clause": pa.string(),
    "markup": pa.list_(_PAIR),
}
_SEGMENT = _PASSAGE | {
    "keywords": pa.list_(pa.string()),
    "cut": pa.string(),
    "embed_text": pa.string(),
    "topic": pa.int64(),
    "label": pa.string(),
    "confidence": pa.float64(),
}
_VALUE = dict.fromkeys(("kind", "text", "normal", "per"), pa.string()) | {"span": _PAIR}
_CELL = (
    {"verdict": pa.string(), "confidence": pa.float64(), "nearest": pa.struct(_PASSAGE)}
    | {"evidence": pa.list_(pa.struct(_PASSAGE)), "value": pa.struct(_VALUE)}
    | dict.fromkeys(("doubtful", "meets", "corrected", "moved"), pa.bool_())
    | dict.fromkeys(("reason", "note", "reviewer", "llm", "llm_reason", "llm_error"), pa.string())
)
_TOPIC = (
    {"id": pa.int64(), "label": pa.string(), "group": pa.string()}
    | _CELL
    | {"before": pa.struct(_CELL | {"before": pa.string()})}  # the inner one is always null
)
_AS_JSON = ("metadata", "paper")  # their keys differ between documents
SCHEMA = pa.schema(
    {"format": pa.int64(), "edition": pa.int64()}
    | dict.fromkeys(("id", "digest", "language"), pa.string())
    | dict.fromkeys(("unread_pages", "ocr_pages"), pa.list_(pa.int64()))
    | {"unread_parts": pa.list_(pa.string()), "comments": pa.list_(_PAIR)}
    | {"segments": pa.list_(pa.struct(_SEGMENT)), "topics": pa.list_(pa.struct(_TOPIC))}
    | {"subtopics": pa.list_(pa.struct(_TOPIC | {"parent": pa.int64()}))}
    | dict.fromkeys(("skipped", *_AS_JSON), pa.string())
)


def write_parquet(groups: Iterable[Iterable[Record]], stream: IO[bytes]) -> None:
    """Each group of records becomes a row group. Only one is in memory at a time."""
    with pq.ParquetWriter(stream, SCHEMA, compression="zstd") as writer:
        for group in groups:
            writer.write_table(_table([_row(record) for record in group]))


def _row(record: Record) -> Record:
    loose = (key for key in _AS_JSON if record.get(key) is not None)
    return record | {key: json.dumps(record[key], ensure_ascii=False) for key in loose}


def _table(rows: list[Record]) -> Any:
    try:
        return pa.Table.from_pylist(rows, SCHEMA)
    except UnicodeEncodeError:
        # Parquet cannot hold half of a surrogate pair. One character for each keeps spans true.
        mended = re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(rows, ensure_ascii=False))
        return pa.Table.from_pylist(json.loads(mended), SCHEMA)
