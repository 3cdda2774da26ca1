"""The marks in the grid's cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rich.columns import Columns
from rich.text import Text

from topicalign.report.grid import Cell, Row
from topicalign.report.terminal.text import plain
from topicalign.results.passages import Passage

STYLES = {"covered": "green", "mentioned": "yellow", "missing": "bold red", "empty": "dim"}
MARKS = {"covered": "✓", "mentioned": "~", "missing": "-", "empty": "empty"}


def mark(cell: Cell, cited: bool) -> Text:
    shown = MARKS[cell.verdict]
    if cited and cell.passages:
        shown = (place(cell.passages[0]) or shown) + "+" * (len(cell.passages) > 1)
    elif cited and cell.verdict == "mentioned" and cell.nearest:
        shown += place(cell.nearest)
    return plain(shown + "?" * bool(cell.doubt), STYLES[cell.verdict])


def place(passage: Passage) -> str:
    """Where a passage starts, in few characters: "§4.2 p.3"."""
    parts = [part.split("–")[0] for part in replace(passage, last_clause=None).citation.split(", ")]
    return " ".join(re.sub(r"^pp?\. ", "p.", part) for part in parts)


def legend(rows: Sequence[Row], cited: bool) -> Columns:
    """Explain only the marks that the grid uses."""
    cells = [cell for row in rows for cell in row.cells.values()]
    verdicts = {cell.verdict for cell in cells}
    has_places = cited and any(p.citation for cell in cells for p in cell.passages[:1])
    meanings = {
        "✓ or citation: covered" if has_places else "✓ covered": "covered" in verdicts,
        "+ and elsewhere": cited and any(len(cell.passages) > 1 for cell in cells),
        "~ mentioned": "mentioned" in verdicts,
        "- missing": "missing" in verdicts,
        "? doubtful": any(cell.doubt for cell in cells),
    }
    return used_marks(meanings)


def used_marks(meanings: Mapping[str, object]) -> Columns:
    return Columns([Text(meaning, "dim") for meaning, used in meanings.items() if used], (0, 3))
