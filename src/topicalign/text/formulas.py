"""CSV for a spreadsheet, which must not run a cell as a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Apostrophes count as part of the opening, so that `unguarded` can tell ours from the text's own.
_FORMULA = re.compile(r"['\s]*[=+\-@]")


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def as_csv(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    """Excel reads a file as UTF-8 only if it has a byte order mark."""
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
