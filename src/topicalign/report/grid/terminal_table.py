"""A grid of topics by a few documents, fitted to the terminal's width."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase
from typing import Literal, get_args

from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from topicalign.documents.refusals import printable
from topicalign.report.terminal import COLUMN_GAP, Display, column, plain, table

MOST_GRID_DOCUMENTS = 12  # as many marked columns as fit in 80 characters
LEAST_LABEL_WIDTH = 20
_WIDEST_MARK = len("empty")

Form = Literal["headed", "cited", "short"]


@dataclass(frozen=True)
class Mark:
    """A cell with its citation, then without a heading, and then with no citation."""

    headed: Text
    cited: Text
    short: Text


@dataclass(frozen=True)
class Line:
    """A row, under the heading `section`."""

    number: str
    label: str
    section: str | None
    marks: Mapping[str, Mark]
    is_topic: bool = True

    def cell(self, id: str, form: Form) -> Text:
        return getattr(self.marks[id], form) if id in self.marks else Text()


@dataclass(frozen=True)
class _Layout:
    """Each document's header and least width. `lettered` headers need a key."""

    headers: Mapping[str, str]
    cell_widths: Mapping[str, int]
    form: Form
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
    legend: Callable[[Form], RenderableType],
) -> Display:
    """`legend` is told the fullest form of the marks that were drawn."""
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
        for is_topic, run in groupby(lines, key=lambda line: line.is_topic):
            for index, (section, members) in enumerate(groupby(run, key=lambda line: line.section)):
                leading = (
                    Column("#" * is_topic, width=numbers, justify="right"),
                    column("Topic" if is_topic else "Passage", width=labels),
                )
                yield ""
                yield from [plain(section, "bold")] if section else []
                yield _table(leading, layout, list(members), header=not index)
    yield ""
    yield legend(min((layout.form for layout in layouts), key=get_args(Form).index))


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
    """Widest first: headings go, names fold, letters replace them, and marks replace citations."""
    headed, cited, short = (
        {id: max(1, *(line.cell(id, form).cell_len for line in lines)) for id in names}
        for form in get_args(Form)
    )
    letters = dict(zip(names, ascii_uppercase, strict=False))
    yield _Layout(names, headed, "headed")
    yield _Layout(names, cited, "cited")
    yield _Layout({id: _folded(name, cited[id]) for id, name in names.items()}, cited, "cited")
    yield _Layout(letters, cited, "cited", lettered=True)
    yield _Layout(letters, short, "short", lettered=True)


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
        cells = (line.cell(id, layout.form) for id in layout.headers)
        drawn.add_row(line.number, plain(line.label), *cells)
    return drawn
