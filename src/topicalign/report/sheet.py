"""A worksheet written row by row, in which text stays text and none is lost."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from itertools import zip_longest
from math import ceil
from typing import Any

from xlsxwriter import Workbook

from topicalign.atomic import replacing

# A cell holds 32,767 UTF-16 units, and a character takes up to two.
_CELL_CHARACTERS = 16_000
_LINE_POINTS = 13.2
_FONT = {"font_name": "Calibri", "font_size": 10}
# The quote prefix keeps "=1+1" text even after someone edits the cell.
_BOX = {
    "text_wrap": True,
    "valign": "top",
    "align": "left",
    "indent": 1,
    "border": 1,
    "border_color": "#D0D3D4",
    "quote_prefix": True,
}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "strong": {"bold": True},
    "muted": {"font_color": "#5B646E"},
    "alert": {"bold": True, "font_color": "#A82A22"},
    "caution": {"bold": True, "font_color": "#7D5200"},
    "good": {"bold": True, "font_color": "#2E6F57"},
    "deleted": {"font_color": "#A82A22", "font_strikeout": True},
    "inserted": {"font_color": "#1F5A94", "underline": 1},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#27384A"},
    "band": {"bold": True, "bg_color": "#E4E8EC", "text_wrap": False, "border": 0},
    "label": {"bold": True, "bg_color": "#F4F5F6"},
    "missing": {"bg_color": "#FCEAE7"},
    "unsure": {"bg_color": "#FDF2D5"},
    "breach": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#B3342B"},
    "entry header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F5FA8"},
    # As text, so that a spreadsheet makes no date of "3/4" and no formula of "-30 days".
    "entry": {"bg_color": "#EEF4FC", "num_format": "@", "quote_prefix": False},
    "percent": {"num_format": "0%", "align": "right", "quote_prefix": False},
    "number": {"num_format": "#,##0", "align": "right", "quote_prefix": False},
}

# A closed outline group: the row or column that opens it, and those that follow within it.
Outline = Mapping[str, int]
FOLDING: Outline = {"collapsed": True}
FOLDED: Outline = {"level": 1, "hidden": True}

StyledText = tuple[str, str]  # a style's name and its text


@dataclass(frozen=True)
class Box:
    """A cell: a number, a date, or runs of styled text."""

    content: float | date | Sequence[StyledText] = ()
    style: str = "plain"
    number_format: str | None = None


def text_box(text: str | None, style: str = "plain") -> Box:
    return Box([(style, text or "")], style)


class Sheet:
    """Rows are as tall as their text, up to `most_lines`. The cell holds the rest."""

    def __init__(self, book: Any, name: str, widths: Sequence[int], most_lines: int) -> None:
        self.worksheet = book.add_worksheet(name)
        self.rows = 0
        self._book = book
        self._typed: dict[tuple[str, str], Any] = {}
        self._widths = widths
        self._most_lines = most_lines
        self._fonts = {name: book.add_format(_FONT | style) for name, style in _STYLES.items()}
        self._boxes = {
            name: book.add_format(_FONT | _BOX | style) for name, style in _STYLES.items()
        }
        for column, width in enumerate(widths):
            self.worksheet.set_column(column, column, width)
        self.worksheet.outline_settings(symbols_below=False, symbols_right=False)
        self.worksheet.hide_gridlines(2)
        self.worksheet.set_landscape()
        self.worksheet.set_margins(0.4, 0.4, 0.5, 0.6)
        self.worksheet.set_footer("&L&A&R&P / &N")

    def add_header(
        self, names: Sequence[str], frozen_columns: int, marked: Collection[str] = ()
    ) -> None:
        """`marked` are the columns that a reader is to fill in."""
        self._header = self.rows
        self.worksheet.repeat_rows(self.rows)
        self.worksheet.freeze_panes(self.rows + 1, frozen_columns)
        self.add_row([text_box(n, "entry header" if n in marked else "header") for n in names])

    def add_filters(self) -> None:
        self.worksheet.autofilter(self._header, 0, self.rows - 1, len(self._widths) - 1)

    def fit_across(self, columns: int) -> None:
        """Print this many columns a page, beside the first."""
        self.worksheet.repeat_columns(0)
        self.worksheet.fit_to_pages(ceil((len(self._widths) - 1) / columns) or 1, 0)

    def add_band(self, heading: str) -> None:
        self.add_row([text_box(heading, "band")] + [Box(style="band")] * (len(self._widths) - 1))

    def outline_column(self, column: int, outline: Outline) -> None:
        self.worksheet.set_column(column, column, self._widths[column], None, outline)

    def add_row(self, boxes: Sequence[Box | None], outline: Outline | None = None) -> None:
        """Write one row, and further rows for any text that one cell cannot hold."""
        pieces = [list(_pieces(box)) if box else [] for box in boxes]
        for number, row in enumerate(zip_longest(*pieces)):
            if number and row[0] is None:
                row = (text_box("(continued)", "muted"), *row[1:])
            lines = [self._write(column, box) for column, box in enumerate(row) if box]
            height = min(max(lines), self._most_lines) * _LINE_POINTS + 5
            self.worksheet.set_row(self.rows, height, None, outline)
            self.rows += 1

    def _write(self, column: int, box: Box) -> int:
        """Returns about how many lines the cell needs."""
        at, style = (self.rows, column), self._boxes[box.style]
        if not isinstance(box.content, Sequence):
            self.worksheet.write(*at, box.content, self._number_style(box))
            return 1
        runs = [(name, text.encode(errors="replace").decode()) for name, text in box.content]
        whole = "".join(text for _, text in runs)
        if len(runs) == 1 and whole.startswith("<r>"):  # XlsxWriter would take it for its own XML
            runs = [(runs[0][0], whole[:1]), (runs[0][0], whole[1:])]
        if len(runs) > 1:
            parts = [part for name, text in runs for part in (self._fonts[name], text)]
            self.worksheet.write_rich_string(*at, *parts, style)
        elif whole:
            self.worksheet.write_string(*at, whole, style)
        else:
            self.worksheet.write_blank(*at, None, style)
        if box.style == "band":
            return 1
        return sum(ceil(len(line) / self._widths[column]) or 1 for line in whole.split("\n"))

    def _number_style(self, box: Box) -> Any:
        if box.number_format is None:
            return self._boxes[box.style]
        if (key := (box.style, box.number_format)) not in self._typed:
            typed = {"num_format": box.number_format, "quote_prefix": False}
            self._typed[key] = self._book.add_format(_FONT | _BOX | _STYLES[box.style] | typed)
        return self._typed[key]


@contextmanager
def written_book(path: str | os.PathLike[str]) -> Iterator[Any]:
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        yield book
        # By this the command line sees that someone has added a sheet or a column.
        width = sum((sheet.dim_colmax or 0) + 1 for sheet in book.worksheets())
        book.set_custom_property("topicalign columns", str(width))
    with replacing(path) as draft:
        draft.write_bytes(content.getvalue())


def add_table(
    book: Any,
    name: str,
    widths: Mapping[str, int],
    rows: Iterable[list[Box]],
    frozen_columns: int = 0,
) -> None:
    """A sheet with filters, as wide as a page. `widths` are by header."""
    sheet = Sheet(book, name, list(widths.values()), most_lines=30)
    sheet.add_header(list(widths), frozen_columns)
    for row in rows:
        sheet.add_row(row)
    sheet.add_filters()
    sheet.worksheet.fit_to_pages(1, 0)


def add_about(
    book: Any, title: str, facts: Mapping[str, list[tuple[str, str]]], names: Mapping[str, str]
) -> None:
    """The facts of a run under their headings, and each document's name beside its id."""
    sheet = Sheet(book, "About", [36, 100], most_lines=30)
    sheet.add_header(["About this run", title], frozen_columns=0)
    for heading, pairs in {**facts, "Documents": [(n, id) for id, n in names.items()]}.items():
        sheet.add_band(heading)
        for name, value in pairs:
            sheet.add_row([text_box(name), text_box(value)])
    sheet.worksheet.fit_to_pages(1, 0)


def _pieces(box: Box) -> Iterator[Box]:
    """The box, cut at spaces into as many as Excel needs."""
    if not isinstance(box.content, Sequence):
        yield box
        return
    runs: list[StyledText] = []
    room = _CELL_CHARACTERS
    for style, text in box.content:
        while len(text) > room:
            cut = text.rfind(" ", 0, room) + 1 or room
            yield Box([*runs, (style, text[:cut])] if cut else runs, box.style)
            runs, room, text = [], _CELL_CHARACTERS, text[cut:]
        if text:
            runs.append((style, text))
            room -= len(text)
    yield Box(runs, box.style)
