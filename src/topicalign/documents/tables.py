"""Collections with a row a document: JSON Lines, JSON, CSV, Parquet and data frames."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from topicalign.documents.decoding import decode, decode_lines, read_bytes
from topicalign.documents.limits import LARGEST_DOCUMENT
from topicalign.documents.refusals import ContentError

# Where a row is, such as "line 3", and its cells or what is wrong with it.
Row = tuple[str, Mapping[Any, Any] | ContentError]

_SEPARATORS = ",;\t|"
_HEADER_SEARCH = 30  # lines of titles and notes that may stand above a header
_BATCH = 256
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. Without a name, "text" and "id" are looked for."""

    text: str | None = None
    id: str | None = None

    def text_among(self, names: Iterable[Any]) -> Any:
        return _find(self.text or "text", names)

    def rename(self, row: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """The row with its text under "text" and its id under "id"."""
        text, id = self.text_among(row), _find(self.id or "id", row)
        if text is None and (self.text or "sentences" not in row):
            raise _no_column(self.text or "text", "text", row)
        if id is None and self.id:
            raise _no_column(self.id, "id", row)
        taken = {"text": text, "id": id}
        # A column that has lost its usual role to another is kept under a new name.
        displaced = ("text", "id", "sentences") if self.text else ("id",)
        renamed = {
            f"original_{name}" if name in displaced else name: cell
            for name, cell in row.items()
            if name not in taken.values()
        }
        return renamed | {role: row[name] for role, name in taken.items() if name is not None}

    def check(self, names: Sequence[Any]) -> None:
        """Refuse a table once, by its header, and not again at every row."""
        self.rename(dict.fromkeys(names))
        if repeated := sorted({repr(name) for name in names if name and names.count(name) > 1}):
            raise ContentError(f"has two columns called {repeated[0]}. Rename one of them.")


def _find(wanted: str, names: Iterable[Any]) -> Any:
    matches = [name for name in names if str(name).strip().lower() == wanted.strip().lower()]
    return wanted if wanted in matches else next(iter(matches), None)


def _no_column(wanted: str, role: str, names: Iterable[Any]) -> ContentError:
    found = ", ".join(repr(str(name)[:40]) for name in islice(names, 20)) or "none"
    return ContentError(
        f"has no column {wanted!r} (its columns: {found}). "
        f"Name the right one with {role}_column (--{role}-column)."
    )


def json_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield f"line {number}", _as_row(_parse_json(line))
            except ContentError as error:
                yield f"line {number}", error


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " * ("\n" in text.strip()) + f"column {error.colno}"
        raise ContentError(f"is not valid JSON ({error.msg}: {place}). Repair it.") from None
    except (RecursionError, ValueError):
        raise ContentError("holds JSON that nests too deep, or an endless number.") from None


def _as_row(value: Any) -> Mapping[Any, Any] | ContentError:
    if not isinstance(value, dict):
        return ContentError('is not a JSON object. Write {"id": ..., "text": ...}.')
    # Half of an emoji, left by a program that cut a string short, cannot be written out again.
    return {
        key: _SURROGATE.sub("\ufffd", cell)
        if isinstance(cell, str) and not cell.isascii()
        else cell
        for key, cell in value.items()
    }


def _jsonl_rows(stream: IO[bytes], _: Columns) -> Iterator[Row]:
    lines = decode_lines(stream)
    first = next(lines, "")
    if first.strip() in ("[", "{"):
        raise ContentError("is one JSON value, not one object a line. Rename it to end in .json.")
    return json_lines(chain([first], lines))


def is_json_record(line: str | bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (RecursionError, ValueError):
        return False


def _json_rows(stream: IO[bytes], _: Columns) -> Iterator[Row]:
    text = decode(read_bytes(stream))
    if is_json_record(text.partition("\n")[0]):
        return json_lines(text.split("\n"))
    value = _parse_json(text)
    items = value if isinstance(value, list) else [value]
    return ((f"item {number}", _as_row(item)) for number, item in enumerate(items, 1))


def _csv_rows(stream: IO[bytes], columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_DOCUMENT))
    lines = decode_lines(stream)
    top = list(islice(lines, _HEADER_SEARCH))
    skipped, separator, header = _find_header(top, columns)
    columns.check(header)
    reader = csv.reader(chain(top[skipped:], lines), delimiter=separator, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) or len(cells) == len(header) == 1:
                yield f"line {line}", _csv_row(header, cells)
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        cause = f"line {line}: has a stray or unclosed quote ({error}). Repair it."
        raise ContentError(cause) from None


def _find_header(lines: Sequence[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The first line that names the text column: its number, its separator and its cells."""
    readings = [
        (
            number,
            separator,
            [cell.strip() for cell in next(csv.reader([line], delimiter=separator))],
        )
        for number, line in enumerate(lines, 1)
        for separator in _SEPARATORS
    ]
    named = [reading for reading in readings if columns.text_among(reading[2]) is not None]
    if not readings:
        raise ContentError("is empty. Give a header row, and a row for each document.")
    return min(named or readings, key=lambda reading: (reading[0], -len(reading[2])))


def _csv_row(header: Sequence[str], cells: Sequence[str]) -> Mapping[str, str] | ContentError:
    if any(cell.strip() for cell in cells[len(header) :]):
        return ContentError(
            f"has {len(cells)} cells, but the header has {len(header)}. "
            "Put quotes around text that holds the separator."
        )
    padded = chain(cells, [""] * len(header))
    return {name: cell for name, cell in zip(header, padded, strict=False) if name}


def _parquet_rows(stream: IO[bytes], columns: Columns) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        columns.check(file.schema_arrow.names)
        yield from _numbered(_batch_rows(file.iter_batches(_BATCH, use_threads=False)))
    except pyarrow.ArrowException:
        raise ContentError("is not Parquet, or is damaged or cut off. Export it again.") from None


def _batch_rows(batches: Iterable[Any]) -> Iterator[Mapping[Any, Any]]:
    return chain.from_iterable(batch.to_pylist() for batch in batches)


def _numbered(rows: Iterable[Mapping[Any, Any]]) -> Iterator[Row]:
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))


def is_frame(value: object) -> bool:
    return any(hasattr(type(value), name) for name in ("itertuples", "iter_rows", "column_names"))


def frame_rows(frame: Any, columns: Columns) -> Iterator[Row]:
    """The rows of a pandas, polars or Arrow table. None of those libraries is imported."""
    names = list(frame.column_names if hasattr(type(frame), "column_names") else frame.columns)
    columns.check(names)
    if hasattr(type(frame), "itertuples"):
        cells = frame.itertuples(index=False, name=None)
        return _numbered(dict(zip(names, row, strict=True)) for row in cells)
    if hasattr(type(frame), "iter_rows"):
        return _numbered(frame.iter_rows(named=True))
    if hasattr(frame, "to_pylist"):
        starts = range(0, len(frame), _BATCH)
        return _numbered(_batch_rows(frame.slice(start, _BATCH) for start in starts))
    return _numbered(frame)


TABLE_READERS: Mapping[str, Callable[[IO[bytes], Columns], Iterator[Row]]] = {
    ".csv": _csv_rows,
    ".json": _json_rows,
    ".jsonl": _jsonl_rows,
    ".ndjson": _jsonl_rows,
    ".parquet": _parquet_rows,
    ".tsv": _csv_rows,
}
