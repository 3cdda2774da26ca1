"""A checklist in a workbook: a topic a row, on the first visible sheet that has a header.

A workbook shows more than its cells' values: errors, and the units in their number formats.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from io import BytesIO, StringIO
from locale import windows_locale
from pathlib import Path

from lxml import etree

from topicalign.checklists.columns import LIMITS, TableRow, find_header, has_rules, lay_out
from topicalign.checklists.table import rows_of, topics_in_rows
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.refusals import ContentError
from topicalign.documents.spreadsheet import Worksheet, read_sheets
from topicalign.errors import TopicAlignError, UnreadableError, warn
from topicalign.text.values.currencies import currency_named

_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]\d+)?")

_UNCOMPUTED = "a formula that was never worked out"
_LITERAL = re.compile(
    r'\[\$([^\]-]*)(?:-(\w+))?[^\]]*\]|\[[^\]]*\]|"([^"]*)"|[_*].|\\(.)|([^\w\s#?.,+()@/:-])'
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_MOST_REPEATS = 2_000


@dataclass(frozen=True)
class Shown:
    error: str = ""
    unit: str = ""
    """What a number is shown with: "%", "EUR", "£" or "days"."""


Formats = dict[tuple[int, int], Shown]
"""By row, from 1, and column, from 0."""


def topics_in_workbook(path: Path) -> list[ListedTopic]:
    source = path.as_posix()
    try:
        data = path.read_bytes()
        sheets = list(read_sheets(data))
        tables = {sheet.name: rows_of(sheet.rows.items(), "row") for sheet in sheets}
        if (sheet := _checklist_sheet(sheets, tables, source)) is None:
            return []
        formats = cell_formats(data, sheet.name)
    except OSError as error:
        raise UnreadableError(source, f"cannot be read ({error.strerror}).") from error
    except ContentError as error:
        raise UnreadableError(source, str(error)) from error
    rows, columns = lay_out(tables[sheet.name], source)
    _refuse_errors(formats, source)
    limits = [columns.keys[key] for key in LIMITS if key in columns.keys]
    for row in rows:
        for column in limits:
            if _NUMBER.fullmatch(row[column]):
                shown = formats.get((row.line, sheet.first_column + column))
                typed = _as_typed(row[column], shown.unit if shown else "")
                row.cells[column] = row.unjoined[column] = typed
    return topics_in_rows(rows, columns, source)


def _checklist_sheet(
    sheets: list[Worksheet], tables: dict[str, list[TableRow]], source: str
) -> Worksheet | None:
    """Another sheet that looks like a checklist is never passed over unseen."""
    filled = [sheet for sheet in sheets if tables[sheet.name]]
    headed = [sheet for sheet in filled if find_header(tables[sheet.name]) is not None]
    chosen = next((sheet for sheet in (*headed, *filled) if not sheet.is_hidden), None)
    for sheet in headed if chosen else filled:
        if sheet is chosen:
            continue
        if sheet.is_hidden:
            raise TopicAlignError(
                f"{source}: the hidden sheet {sheet.name!r} holds a checklist, so it is not clear "
                "which one counts. Unhide it, and delete the sheet that is not wanted."
            )
        unread = f"{source}: only one sheet is read, and {sheet.name!r} holds a checklist too"
        if has_rules(tables[sheet.name]):
            raise TopicAlignError(
                f"{unread}, with rules. Join the sheets, or save each on its own."
            )
        warn(f"{unread}.")
    return chosen


def _refuse_errors(formats: Formats, source: str) -> None:
    """An error would be read as an empty cell, and so as no limit."""
    from openpyxl.utils import get_column_letter

    for (line, column), shown in formats.items():
        if shown.error:
            raise TopicAlignError(
                f"{source}, row {line}: the cell {get_column_letter(column + 1)}{line} holds "
                f"{shown.error}. Type its value, or empty it."
            )


def _as_typed(stored: str, unit: str) -> str:
    """A spreadsheet stores 5% as 0.05, and €500 as 500."""
    if unit.startswith("%"):
        return f"{(Decimal(stored) * 100).normalize():f}{unit}"
    # A stored 1.125 is known to have decimals.
    number = re.sub(r"\A[1-9]\d{0,2}\.\d{3}\Z", r"\g<0>0", stored)
    return f"{unit} {number}" if unit and currency_named(unit) else f"{number} {unit}".rstrip()


def cell_formats(data: bytes, sheet: str) -> Formats:
    """Only the cells that hold an error or show a unit."""
    try:
        if not zipfile.is_zipfile(BytesIO(data)):
            return dict(_of_xls(data, sheet))
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if "content.xml" in archive.namelist():
                return dict(_of_ods(archive.read("content.xml"), sheet))
        return dict(_of_xlsx(data, sheet))
    except Exception as error:  # the three libraries name no common error for a damaged file
        raise ContentError(
            f"has cell formats that cannot be read ({error}). Open it, and save it again as .xlsx."
        ) from error


def _of_xlsx(data: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], Shown]]:
    from openpyxl import load_workbook

    values, formulas = (
        load_workbook(BytesIO(data), read_only=True, data_only=only)[sheet]
        for only in (True, False)
    )
    for each in values, formulas:
        each.reset_dimensions()  # some programs record a wrong size
    for number, rows in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        for column, (cell, source) in enumerate(zip(*rows, strict=True)):
            if cell.data_type == "e":
                yield (number, column), Shown(error=f"the error {cell.value}")
            elif cell.data_type != "n":
                continue
            elif cell.value is None and source.data_type == "f":
                yield (number, column), Shown(error=_UNCOMPUTED)
            elif cell.value is not None and (unit := _unit(cell.number_format)):
                yield (number, column), Shown(unit=unit)


def _of_xls(data: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], Shown]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=StringIO())
    for number, row in enumerate(book.sheet_by_name(sheet).get_rows(), 1):
        for column, cell in enumerate(row):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                error = xlrd.error_text_from_code[cell.value]
                yield (number, column), Shown(error=f"the error {error}")
            elif cell.ctype == xlrd.XL_CELL_NUMBER:
                style = book.format_map[book.xf_list[cell.xf_index].format_key]
                if unit := _unit(style.format_str or ""):
                    yield (number, column), Shown(unit=unit)


def _of_ods(content: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], Shown]]:
    """Such a file holds each cell's text as it is shown."""
    tables = etree.fromstring(content, etree.XMLParser(resolve_entities=False)).iter(
        f"{_TABLE}table"
    )
    table = next(table for table in tables if table.get(f"{_TABLE}name") == sheet)
    for number, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
        for column, cell in _repeated(iter(row), "columns"):
            text = "".join("".join(p.itertext()) for p in cell.iterfind("{*}p"))
            if cell.get(f"{_CALC}value-type") == "error":
                yield (number + 1, column), Shown(error=f"the error {text}")
            elif cell.get(f"{_OFFICE}value") is not None:
                unit = cell.get(f"{_OFFICE}currency") or re.sub(r"[\d.,'’-]", "", text).strip()
                yield (number + 1, column), Shown(unit=unit)


def _repeated(
    elements: Iterator[etree._Element], axis: str
) -> Iterator[tuple[int, etree._Element]]:
    position = 0
    for element in elements:
        count = int(element.get(f"{_TABLE}number-{axis}-repeated", 1))
        if element.find(".//{*}p") is not None:
            yield from ((position + n, element) for n in range(min(count, _MOST_REPEATS)))
        position += count


def _unit(number_format: str) -> str:
    """The text that a format such as `[$€-407] #,##0` or `0 "days"` puts by a positive number."""
    parts = []
    for found in _LITERAL.finditer(number_format.partition(";")[0]):
        sign, locale = found[1], found[2] or ""
        if sign == "$" and locale:
            is_number = re.fullmatch(r"[\dA-Fa-f]+", locale)
            name = windows_locale.get(int(locale, 16) & 0xFFFF, "") if is_number else locale
            sign = name[-2:].upper() + sign
        # In `0.0,,"M"` the letter only says how the stored number was shortened.
        is_shortened = re.search(r"[0#],+\W*\Z", number_format[: found.start()]) and found[3]
        parts.append("" if is_shortened else sign or found[3] or found[4] or found[5] or "")
    return "".join(parts).strip()
