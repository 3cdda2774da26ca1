"""Parquet files and data frames."""

import io
from collections.abc import Iterator
from typing import IO, Any

from topicalign.documents.decoding import TOO_LARGE, read_bytes
from topicalign.documents.limits import LARGEST_DOCUMENT
from topicalign.documents.refusals import ContentError
from topicalign.documents.tables.columns import Columns, Row

_BATCH = 256  # rows


def parquet_rows(stream: IO[bytes], _: str, columns: Columns) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    if not stream.seekable():  # its index is at its end
        stream = io.BytesIO(read_bytes(stream))
    try:
        file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        columns.check(file.schema_arrow.names)
        first = 1
        for group in range(file.num_row_groups):
            yield from _group_rows(file, group, first)
            first += file.metadata.row_group(group).num_rows
    except pyarrow.ArrowException:
        raise ContentError("is not Parquet, or is damaged or cut off. Export it again.") from None


def _group_rows(file: Any, group: int, first: int) -> Iterator[Row]:
    """The footer gives a row group's unpacked size, which bounds each of its rows."""
    about = file.metadata.row_group(group)
    count = about.num_rows
    size = sum(about.column(at).total_uncompressed_size for at in range(about.num_columns))
    if count and size > count * LARGEST_DOCUMENT:
        place = f"row {first}" if count == 1 else f"rows {first} to {first + count - 1}"
        yield place, ContentError(TOO_LARGE)
        return
    at_a_time = min(max(LARGEST_DOCUMENT // max(size, 1), 1), _BATCH)
    for batch in file.iter_batches(at_a_time, row_groups=[group], use_threads=False):
        is_over = len(batch) == 1 and batch.nbytes > LARGEST_DOCUMENT
        for row in [ContentError(TOO_LARGE)] if is_over else batch.to_pylist():
            yield f"row {first}", row
            first += 1


def is_frame(value: object) -> bool:
    return any(hasattr(type(value), name) for name in ("itertuples", "iter_rows", "column_names"))


def frame_rows(frame: Any, columns: Columns) -> Iterator[Row]:
    """The rows of a pandas, polars or Arrow table. None of those libraries is imported."""
    names = list(frame.column_names if hasattr(type(frame), "column_names") else frame.columns)
    columns.check(names)
    if hasattr(type(frame), "itertuples"):
        cells = frame.itertuples(index=False, name=None)
        rows = (dict(zip(names, row, strict=True)) for row in cells)
    elif hasattr(frame, "to_pylist"):
        starts = range(0, len(frame), _BATCH)
        rows = (row for at in starts for row in frame.slice(at, _BATCH).to_pylist())
    else:
        rows = frame.iter_rows(named=True) if hasattr(type(frame), "iter_rows") else frame
    yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
