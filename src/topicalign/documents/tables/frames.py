"""Parquet files and data frames."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import IO, Any

from topicalign.documents.refusals import ContentError
from topicalign.documents.tables.columns import Columns, Row

_BATCH = 256  # rows


def parquet_rows(stream: IO[bytes], columns: Columns) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        columns.check(file.schema_arrow.names)
        yield from _numbered(_batch_rows(file.iter_batches(_BATCH, use_threads=False)))
    except pyarrow.ArrowException:
        raise ContentError("is not Parquet, or is damaged or cut off. Export it again.") from None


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


def _batch_rows(batches: Iterable[Any]) -> Iterator[Mapping[Any, Any]]:
    return chain.from_iterable(batch.to_pylist() for batch in batches)


def _numbered(rows: Iterable[Mapping[Any, Any]]) -> Iterator[Row]:
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))
