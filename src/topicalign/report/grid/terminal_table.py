"""A grid of topics by a few documents, fitted to the terminal's width."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase

from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from topicalign.documents.refusals import printable
from topicalign.report.terminal.text import COLUMN_GAP, Display, column, plain, table

MOST_GRID_DOCUMENTS = 12  # as many marked columns as fit in 80 characters
LEAST_LABEL_WIDTH = 20
_WIDEST_MARK = len("empty")


@dataclass(frozen=True)
class Mark:
    """A cell with its citation, and as it is drawn where there is no room for that."""

    cited: Text
    short: Text


@dataclass(frozen=True)
class Line:
    """A row, under the heading `section`. One with no `number` is a passage, not a topic."""

    number: str
    label: str
    section: str | None
    marks: Mapping[str, Mark]

    def cell(self, id: str, cited: bool) -> Text:
        if id not in self.marks:
            return Text()
        return self.marks[id].cited if cited else self.marks[id].short


@dataclass(frozen=True)
class _Layout:
    """Each document's header and least width. `lettered` headers need a key."""

    headers: Mapping[str, str]
    cell_widths: Mapping[str, int]
    cited: bool = True
    lettered: bool = False

    def width(self, id: str) -> int:
        return max(self.cell_widths[id], *map(cell_len, self.headers[id].split("\n")))

    @property
    def total_width(self) -> int:
        return sum(COLUMN_GAP + self.width(id) for id in self.headers)


def draw_grid(
    names: Mapping[str, str],
    lines: Sequence[Line],
    width: int,
    legend: Callable[[bool], RenderableType],
) -> Display:
    """`legend` is told whether any citations were drawn."""
    if not lines:
        return
    numbers = max(1, *(len(line.number) for line in lines))
    longest = max(len("Passage"), *(plain(line.label).cell_len for line in lines))
    room = width - numbers - COLUMN_GAP
    printed = {id: printable(name) for id, name in names.items()}
    layouts = _fitted(printed, lines, room - min(longest, LEAST_LABEL_WIDTH))
    for layout in layouts:
        labels = max(len("Passage"), min(longest, room - layout.total_width))
        if layout.lettered:
            yield ""
            yield from (plain(f"{letter}  {names[id]}") for id, letter in layout.headers.items())
        for is_topic, run in groupby(lines, key=lambda line: bool(line.number)):
            for index, (section, members) in enumerate(groupby(run, key=lambda line: line.section)):
                leading = (
                    Column("#" * is_topic, width=numbers, justify="right"),
                    column("Topic" if is_topic else "Passage", width=labels),
                )
                yield ""
                yield from [plain(section, "bold")] if section else []
                yield _table(leading, layout, list(members), header=not index)
    yield ""
    yield legend(any(layout.cited for layout in layouts))


def _fitted(names: Mapping[str, str], lines: Sequence[Line], room: int) -> list[_Layout]:
    """One grid if it fits. Values can make even the shortest too wide, and then it is halved."""
    for layout in _layouts(names, lines):
        if layout.total_width <= room:
            return [layout]
    if len(names) == 1 or max(layout.cell_widths.values()) <= _WIDEST_MARK:
        return [layout]
    pairs, middle = list(names.items()), -(-len(names) // 2)
    halves = dict(pairs[:middle]), dict(pairs[middle:])
    return [layout for half in halves for layout in _fitted(half, lines, room)]


def _layouts(names: Mapping[str, str], lines: Sequence[Line]) -> Iterator[_Layout]:
    """Widest first: names fold, then letters replace them, and then marks replace citations."""
    cited, marked = (
        {id: max(1, *(line.cell(id, c).cell_len for line in lines)) for id in names}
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


def _table(
    leading: Sequence[Column], layout: _Layout, lines: Sequence[Line], header: bool
) -> Table:
    columns = (Column(Text(text), width=layout.width(id)) for id, text in layout.headers.items())
    drawn = table(*leading, *columns, header=header)
    for line in lines:
        cells = (line.cell(id, layout.cited) for id in layout.headers)
        drawn.add_row(line.number, plain(line.label), *cells)
    return drawn
