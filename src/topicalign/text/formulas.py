"""Keeping a spreadsheet from running a CSV cell as a formula."""

import re

# Apostrophes count as part of the opening, so that `unguarded` can tell ours from the text's own.
_FORMULA = re.compile(r"['\s]*[=+\-@]")


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
