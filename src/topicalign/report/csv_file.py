"""The coverage rows as a CSV file that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from topicalign.atomic import replacing
from topicalign.report.rows import COVERAGE_COLUMNS, coverage_rows
from topicalign.text.formulas import guarded

if TYPE_CHECKING:
    from topicalign.results.grid import Grid


def write_csv(alignment: Grid, path: str | os.PathLike[str]) -> None:
    write_rows(coverage_rows(alignment), path, COVERAGE_COLUMNS)


def write_rows(
    rows: Sequence[Mapping[str, object]], path: str | os.PathLike[str], columns: Sequence[str] = ()
) -> None:
    """`columns` are the header where there is no row."""
    # Excel reads a file as UTF-8 only if it has a byte order mark.
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(rows[0] if rows else columns)
        writer.writerows(map(_field, row.values()) for row in rows)


def _field(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return guarded(value) if isinstance(value, str) else value
