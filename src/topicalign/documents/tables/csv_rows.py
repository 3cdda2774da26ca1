"""CSV as spreadsheets save it: with any usual separator, and perhaps a title above the header."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO

from topicalign.documents.decoding import decode_lines
from topicalign.documents.limits import LARGEST_DOCUMENT
from topicalign.documents.refusals import ContentError
from topicalign.documents.tables.columns import Columns, Row
from topicalign.text.separators import NO_SEPARATOR, Rows, find_separator

_HEADER_SEARCH = 30  # lines of titles and notes that may stand above a header
_FEWEST_ROWS_OF_WORDS = 3  # a line or two of hasty prose may have a comma with no space after it
_MAY_BE_ROWS = (
    "are read as one cell, since quotes enclose them. If they are rows, remove the first quote."
)


def csv_rows(stream: IO[bytes], name: str, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_DOCUMENT))
    lines = decode_lines(stream, name)
    top = list(islice(lines, _HEADER_SEARCH))
    skipped, separator, header = _find_header(top, columns)
    columns.check(header)
    layout = _Layout(separator, header, is_spaced=f"{separator} " in top[skipped - 1])
    has_wrapped = False
    for line, cells in _records(chain(top[skipped:], lines), layout, skipped + 1):
        if isinstance(cells, ContentError):
            yield f"line {line}", cells
            continue
        # In one column any line could be a row, and only a closing inch mark is a sign.
        if len(header) == 1 and not has_wrapped and (breaks := cells[0].count("\n")):
            has_wrapped = True
            if cells[0][-1].isdigit():
                yield f"lines {line} to {line + breaks}", _MAY_BE_ROWS
        if any(cell.strip() for cell in cells) or len(cells) == len(header) == 1:
            yield f"line {line}", _csv_row(header, cells)


class _Layout:
    """What a table's rows look like, which tells them from the lines of one long cell."""

    def __init__(self, separator: str, header: Sequence[str], *, is_spaced: bool) -> None:
        self.separator, self.width = separator, len(header)
        self.last_row: Sequence[str] = ()
        # In prose a space follows a comma, unless that is in a number or ends the line.
        in_prose = "" if is_spaced or separator == "\t" else "(?! )"
        in_number = r"(?!(?<=\d,)\d|$)" if self.width == 2 else ""
        self._cut = re.compile(re.escape(separator) + in_prose + in_number)

    def holds_rows(self, cells: Sequence[str]) -> bool:
        """Whether a stray quote that a later row closes has made one cell of the rows between."""
        return self.width > 1 and any(
            self._are_rows(cell, column, self.last_row or cells)
            for column, cell in enumerate(cells)
            if "\n" in cell
        )

    def _are_rows(self, cell: str, column: int, model: Sequence[str]) -> bool:
        first, *inner, last = cell.split("\n")
        # The start of the last row and the end of the first would make one row together.
        lines = [self._cut.split(line) for line in (*inner, f"{last} {first}") if line.strip()]
        kinds = {at: _kind(x) for at, x in enumerate(model[: self.width]) if at != column}
        rows = sum(
            len(line) == self.width
            and all(
                not (kind and line[at]) or kind == _kind(line[at]) for at, kind in kinds.items()
            )
            for line in lines
        )
        is_telling = self.width > 2 or self.separator == "\t" or set(kinds.values()) - {"words", ""}
        return rows * 2 > len(lines) and rows >= (1 if is_telling else _FEWEST_ROWS_OF_WORDS)


def _kind(cell: str) -> str:
    if any(map(str.isdigit, cell)):
        return "code" if any(map(str.isalpha, cell)) else "number"
    return "words" if cell.strip() else ""


def _records(
    lines: Iterator[str], layout: _Layout, line: int
) -> Iterator[tuple[int, list[str] | ContentError]]:
    """The cells of each record, and its first line. After a fault, the next line is tried."""
    taken: list[str] = []
    put_back: deque[str] = deque()
    separator = layout.separator

    def feed() -> Iterator[str]:
        while text := put_back.popleft() if put_back else next(lines, ""):
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                if len(taken) > 1 and layout.holds_rows(cells):
                    raise csv.Error(f"it would join the rows down to line {line + len(taken) - 1}")
                if len(cells) == layout.width:
                    layout.last_row = cells
                if taken[0].strip() not in ("", "```"):  # a chat program fences what it writes
                    yield line, cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            fault = ContentError(f"has a stray or unclosed quote ({error}). Repair it.")
        # Spreadsheets quote the cells of TSV, but most programs do not: the mark is then text.
        yield line, taken[0].rstrip("\n").split(separator) if separator == "\t" else fault
        put_back.extendleft(reversed(taken[1:]))
        line += 1
        taken.clear()


def _find_header(lines: Sequence[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The first line that names the text column: its number, its separator and its cells."""
    if not lines:
        raise ContentError("is empty. Give a header row, and a row for each document.")

    def header(rows: Rows) -> Rows:
        return [row for row in rows if columns.text_among(row) is not None][:1]

    # In one column, a comma outside quotes is more likely a fault than a part of the text.
    separator = find_separator("".join(lines), header).replace(NO_SEPARATOR, ",")
    rows = [[c.strip() for c in next(csv.reader([line], delimiter=separator))] for line in lines]
    (cells,) = header(rows) or rows[:1]
    return rows.index(cells) + 1, separator, cells


def _csv_row(header: Sequence[str], cells: Sequence[str]) -> Mapping[str, str] | ContentError:
    if len(cells) == 1 < len(header):
        return ContentError(f"has one cell, but the header has {len(header)}. Fill or remove it.")
    if any(cell.strip() for cell in cells[len(header) :]):
        return ContentError(
            f"has {len(cells)} cells, but the header has {len(header)}. "
            "Put quotes around text that holds the separator."
        )
    padded = chain(cells, [""] * len(header))
    return {name: cell for name, cell in zip(header, padded, strict=False) if name}
