"""An alignment of a few documents, as a grid of topics by documents."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase

from rich.cells import cell_len
from rich.columns import Columns
from rich.table import Column
from rich.text import Text

from topicalign.documents.refusals import printable
from topicalign.report.names import short_ids
from topicalign.report.terminal.text import COLUMN_GAP, Display, column, number_column, plain, table
from topicalign.results.alignment import Alignment
from topicalign.results.passages import Passage
from topicalign.results.topics import Coverage

LEAST_LABEL_WIDTH = 18
_STYLES = {"covered": "green", "mentioned": "yellow", "missing": "bold red", "empty": "dim"}
_MARKS = {"covered": "✓", "mentioned": "~", "missing": "-", "empty": "empty"}


@dataclass(frozen=True)
class _Cell:
    coverage: Coverage
    passages: Sequence[Passage] = ()

    def text(self, cited: bool) -> str:
        verdict, nearest = self.coverage.verdict, self.coverage.nearest
        mark = _MARKS[verdict]
        if cited and self.passages:
            mark = (_place(self.passages[0]) or mark) + "+" * (len(self.passages) > 1)
        elif cited and verdict == "mentioned" and nearest:
            mark += _place(nearest)
        return printable(mark) + "?" * self.coverage.doubtful


@dataclass(frozen=True)
class _Row:
    section: str | None
    number: str
    label: str
    cells: Mapping[str, _Cell]


def grid(alignment: Alignment, width: int) -> Display:
    """Where the width is short, names fold, then letters replace them, and then marks replace citations."""
    rows = _topic_rows(alignment) + _unmatched_rows(alignment)
    if not rows:
        return
    ids = (document.id for document in alignment.documents)
    names = {id: printable(name) for id, name in short_ids(ids).items()}
    folded = {id: _folded(name) for id, name in names.items()}
    letters = dict(zip(names, ascii_uppercase, strict=False))
    numbers = max(1, *(len(row.number) for row in rows))
    labels = max(len("Topic"), *(cell_len(printable(row.label)) for row in rows))
    for headers, cited in ((names, True), (folded, True), (letters, True), (letters, False)):
        widths = {id: _width(id, header, rows, cited) for id, header in headers.items()}
        room = width - numbers - COLUMN_GAP - sum(COLUMN_GAP + w for w in widths.values())
        if room >= min(labels, LEAST_LABEL_WIDTH):
            break
    if headers is letters:
        yield from (plain(f"{letters[id]}  {name}") for id, name in names.items())
        yield ""
    for index, section in enumerate(_sections(rows)):
        drawn = table(
            number_column("#"),
            column("Topic", width=max(len("Topic"), min(labels, room))),
            *(Column(Text(headers[id]), width=widths[id]) for id in headers),
            header=not index or not section[0].number,
        )
        drawn.columns[0].width = numbers
        for row in section:
            cells = (_drawn(row.cells.get(id), cited) for id in headers)
            drawn.add_row(row.number, plain(row.label), *cells)
        yield from _titled(section[0].section, first=not index)
        yield drawn
    yield ""
    yield from _legend(rows, cited)


def _topic_rows(alignment: Alignment) -> list[_Row]:
    passages: dict[tuple[int | None, str], list[Passage]] = {}
    for document in alignment.documents:
        for segment in document.segments:
            passages.setdefault((segment.topic, document.id), []).append(segment)
    return [
        _Row(
            topic.group,
            str(topic.id),
            topic.label,
            {id: _Cell(c, passages.get((topic.id, id), ())) for id, c in topic.coverage.items()},
        )
        for topic in alignment.topics
    ]


def _unmatched_rows(alignment: Alignment) -> list[_Row]:
    section = "Not in the template" if alignment.template else "Passages with no counterpart"
    rows = []
    for passage in alignment.unmatched:
        cells = {id: _Cell(coverage) for id, coverage in (passage.coverage or {}).items()}
        segment = alignment.document(passage.document).segments[passage.segment]
        cells[passage.document] = _Cell(Coverage("covered"), [segment])
        rows.append(_Row(section, "", passage.label, cells))
    return rows


def _sections(rows: Sequence[_Row]) -> list[list[_Row]]:
    return [list(run) for _, run in groupby(rows, key=lambda row: row.section)]


def _titled(section: str | None, first: bool) -> Display:
    if not first:
        yield ""
    if section:
        yield plain(section, "bold")


def _place(passage: Passage) -> str:
    """Where a passage starts, in few characters: "§4.2 p.3"."""
    parts = [part.split("–")[0] for part in passage.citation.split(", ")]
    return " ".join(re.sub(r"^pp?\. ", "p.", part) for part in parts)


def _folded(name: str) -> str:
    """The name on two lines, broken at the gap between words that is nearest its middle."""
    gaps = [gap.end() for gap in re.finditer(r"[-_ /](?=[^\W\d])", name)]
    if not gaps:
        return name
    at = min(gaps, key=lambda gap: abs(2 * gap - len(name)))
    return f"{name[:at].rstrip()}\n{name[at:]}"


def _width(id: str, header: str, rows: Sequence[_Row], cited: bool) -> int:
    cells = (row.cells[id].text(cited) for row in rows if id in row.cells)
    return max(map(cell_len, [*header.split("\n"), *cells]))


def _drawn(cell: _Cell | None, cited: bool) -> Text:
    return Text(cell.text(cited), _STYLES[cell.coverage.verdict]) if cell else Text()


def _legend(rows: Sequence[_Row], cited: bool) -> Display:
    """Explain only the marks that the grid uses."""
    cells = [cell for row in rows for cell in row.cells.values()]
    verdicts = {cell.coverage.verdict for cell in cells}
    has_places = cited and any(p.citation for cell in cells for p in cell.passages[:1])
    meanings = {
        "✓ or a citation: covered" if has_places else "✓ covered": "covered" in verdicts,
        "+ in several places": cited and any(len(cell.passages) > 1 for cell in cells),
        "~ only mentioned": "mentioned" in verdicts,
        "- missing": "missing" in verdicts,
        "? doubtful": any(cell.coverage.doubtful for cell in cells),
    }
    yield Columns([Text(meaning, "dim") for meaning, used in meanings.items() if used], (0, 3))
