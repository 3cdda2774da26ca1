"""Collections with a row a document: JSON Lines, JSON, CSV, Parquet and data frames."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import IO

from topicalign.documents.tables.columns import Columns, Row
from topicalign.documents.tables.csv_rows import csv_rows
from topicalign.documents.tables.frames import parquet_rows
from topicalign.documents.tables.json_rows import json_rows, jsonl_rows

TABLE_READERS: Mapping[str, Callable[[IO[bytes], str, Columns], Iterator[Row]]] = {
    ".csv": csv_rows,
    ".json": json_rows,
    ".jsonl": jsonl_rows,
    ".ndjson": jsonl_rows,
    ".parquet": parquet_rows,
    ".tsv": csv_rows,
}

TABLE_TYPES = {
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "application/json": ".json",
    "application/jsonl": ".jsonl",
    "application/x-ndjson": ".jsonl",
    "application/vnd.apache.parquet": ".parquet",
}

_JSON_START = re.compile(rb'\s*(?P<list>\[\s*)?\{(?P<indented>\r?\n)?\s*"')
_NOT_ASCII = bytes([0, *range(128, 256)])  # without these, UTF-16 reads as ASCII too


def table_suffix(head: bytes, columns: Columns) -> str | None:
    """The kind of table that a stream with no name holds, judged by its start."""
    if head.startswith(b"PAR1"):
        return ".parquet"
    if match := _JSON_START.match(head.translate(None, _NOT_ASCII)):
        return ".json" if match["list"] or match["indented"] else ".jsonl"
    return ".csv" if columns.text or columns.id else None
