"""An alignment of a few documents, as a grid of topics by documents."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase

from rich.cells import cell_len
from rich.table import Column, Table
from rich.text import Text

from topicalign.documents.refusals import printable
from topicalign.report.grid import Row
from topicalign.report.summary import document_names
from topicalign.report.terminal.cells import legend, mark
from topicalign.report.terminal.text import COLUMN_GAP, Display, column, plain, table
from topicalign.results.alignment import Alignment

LEAST_LABEL_WIDTH = 20


@dataclass(frozen=True)
class _Layout:
    """Each document's header and least width. `lettered` headers need a key."""

    headers: Mapping[str, str]
    cell_widths: Mapping[str, int]
    cited: bool = True
    lettered: bool = False

    def width(self, id: str) -> int:
        return max(self.cell_widths[id], *map(cell_len, self.headers[id].split("\n")))


def grid(alignment: Alignment, rows: Sequence[Row], width: int) -> Display:
    if not rows:
        return
    names = document_names(alignment)
    numbers = max(1, *(len(_number(row)) for row in rows))
    longest = max(len("Passage"), *(plain(row.label).cell_len for row in rows))
    for layout in _layouts({id: printable(name) for id, name in names.items()}, rows):
        room = width - numbers - COLUMN_GAP - sum(COLUMN_GAP + layout.width(id) for id in names)
        if room >= min(longest, LEAST_LABEL_WIDTH):
            break
    labels = max(len("Passage"), min(longest, room))
    if layout.lettered:
        yield ""
        yield from (plain(f"{layout.headers[id]}  {name}") for id, name in names.items())
    unmatched = "Not in the template" if alignment.template else "Passages on none of the topics"
    for is_topic, run in groupby(rows, key=lambda row: row.topic is not None):
        for index, (group, members) in enumerate(groupby(run, key=lambda row: row.group)):
            section = group if is_topic else unmatched
            leading = (
                Column("#" * is_topic, width=numbers, justify="right"),
                column("Topic" if is_topic else "Passage", width=labels),
            )
            yield ""
            yield from [plain(section, "bold")] if section else []
            yield _table(leading, layout, list(members), header=not index)
    yield ""
    yield legend(rows, layout.cited)


def _number(row: Row) -> str:
    return "" if row.topic is None else str(row.topic)


def _layouts(names: Mapping[str, str], rows: Sequence[Row]) -> Iterator[_Layout]:
    """Widest first: names fold, then letters replace them, and then marks replace citations."""
    cited, marked = (
        {
            id: max((mark(r.cells[id], c).cell_len for r in rows if id in r.cells), default=1)
            for id in names
        }
        for c in (True, False)
    )
    letters = dict(zip(names, ascii_uppercase, strict=False))
    yield _Layout(names, cited)
    yield _Layout({id: _folded(name, cited[id]) for id, name in names.items()}, cited)
    yield _Layout(letters, cited, lettered=True)
    yield _Layout(letters, marked, cited=False, lettered=True)


def _folded(name: str, width: int) -> str:
    """A long name on two lines, broken at the gap between words that is nearest its middle."""
    gaps = [gap.end() for gap in re.finditer(r"[-_ /](?=\w)", name)]
    if not gaps or cell_len(name) <= width:
        return name
    at = min(gaps, key=lambda gap: abs(2 * gap - len(name)))
    return f"{name[:at].rstrip()}\n{name[at:]}"


def _table(leading: Sequence[Column], layout: _Layout, rows: Sequence[Row], header: bool) -> Table:
    columns = (Column(Text(text), width=layout.width(id)) for id, text in layout.headers.items())
    drawn = table(*leading, *columns, header=header)
    for row in rows:
        cells = (
            mark(row.cells[id], layout.cited) if id in row.cells else "" for id in layout.headers
        )
        drawn.add_row(_number(row), plain(row.label), *cells)
    return drawn
