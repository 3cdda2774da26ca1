"""CSV as spreadsheets save it: with any usual separator, and perhaps a title above the header."""

import csv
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


def csv_rows(stream: IO[bytes], columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_DOCUMENT))
    lines = decode_lines(stream)
    top = list(islice(lines, _HEADER_SEARCH))
    skipped, separator, header = _find_header(top, columns)
    columns.check(header)
    for line, cells in _records(chain(top[skipped:], lines), separator, skipped + 1):
        if isinstance(cells, ContentError):
            yield f"line {line}", cells
        elif any(cell.strip() for cell in cells) or len(cells) == len(header) == 1:
            yield f"line {line}", _csv_row(header, cells)


def _records(
    lines: Iterator[str], separator: str, line: int
) -> Iterator[tuple[int, list[str] | ContentError]]:
    """The cells of each record, and its first line. After a fault, the next line is tried."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while text := put_back.popleft() if put_back else next(lines, ""):
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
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
