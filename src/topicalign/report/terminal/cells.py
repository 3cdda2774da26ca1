"""The rows of the grid, and the marks in their cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.columns import Columns
from rich.text import Text

from topicalign.report.terminal.text import plain
from topicalign.results.alignment import Alignment
from topicalign.results.passages import Passage
from topicalign.results.topics import Coverage

_STYLES = {"covered": "green", "mentioned": "yellow", "missing": "bold red", "empty": "dim"}
_MARKS = {"covered": "✓", "mentioned": "~", "missing": "-", "empty": "empty"}


@dataclass(frozen=True)
class Cell:
    coverage: Coverage
    passages: Sequence[Passage] = ()

    def text(self, cited: bool) -> Text:
        verdict, nearest = self.coverage.verdict, self.coverage.nearest
        mark = _MARKS[verdict]
        if cited and self.passages:
            mark = (_place(self.passages[0]) or mark) + "+" * (len(self.passages) > 1)
        elif cited and verdict == "mentioned" and nearest:
            mark += _place(nearest)
        return plain(mark + "?" * self.coverage.doubtful, _STYLES[verdict])


@dataclass(frozen=True)
class Row:
    """A topic, or a passage with no topic, which has no `number`."""

    section: str | None
    number: str
    label: str
    cells: Mapping[str, Cell]


def topic_rows(alignment: Alignment) -> list[Row]:
    passages: dict[tuple[int | None, str], list[Passage]] = {}
    for document in alignment.documents:
        for segment in document.segments:
            passages.setdefault((segment.topic, document.id), []).append(segment)
    return [
        Row(
            topic.group,
            str(topic.id),
            topic.label,
            {id: Cell(c, passages.get((topic.id, id), ())) for id, c in topic.coverage.items()},
        )
        for topic in alignment.topics
    ]


def unmatched_rows(alignment: Alignment) -> list[Row]:
    section = "Not in the template" if alignment.template else "Passages on none of the topics"
    rows = []
    for passage in alignment.unmatched:
        cells = {id: Cell(coverage) for id, coverage in (passage.coverage or {}).items()}
        segment = alignment.document(passage.document).segments[passage.segment]
        cells[passage.document] = Cell(Coverage("covered"), [segment])
        rows.append(Row(section, "", passage.label, cells))
    return rows


def _place(passage: Passage) -> str:
    """Where a passage starts, in few characters: "§4.2 p.3"."""
    parts = [part.split("–")[0] for part in passage.citation.split(", ")]
    return " ".join(re.sub(r"^pp?\. ", "p.", part) for part in parts)


def legend(rows: Sequence[Row], cited: bool) -> Columns:
    """Explain only the marks that the grid uses."""
    cells = [cell for row in rows for cell in row.cells.values()]
    verdicts = {cell.coverage.verdict for cell in cells}
    has_places = cited and any(p.citation for cell in cells for p in cell.passages[:1])
    meanings = {
        "✓ or citation: covered" if has_places else "✓ covered": "covered" in verdicts,
        "+ and elsewhere": cited and any(len(cell.passages) > 1 for cell in cells),
        "~ mentioned": "mentioned" in verdicts,
        "- missing": "missing" in verdicts,
        "? doubtful": any(cell.coverage.doubtful for cell in cells),
    }
    return Columns([Text(meaning, "dim") for meaning, used in meanings.items() if used], (0, 3))
