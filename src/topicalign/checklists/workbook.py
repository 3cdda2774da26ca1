"""A checklist in a workbook: a topic a row, on the first visible sheet that has a header."""

import re
from decimal import Decimal
from pathlib import Path

from topicalign.checklists.cell_formats import Formats, cell_formats
from topicalign.checklists.columns import LIMITS, Row, find_header, has_rules, lay_out
from topicalign.checklists.table import rows_of, topics_in_rows
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.refusals import ContentError
from topicalign.documents.spreadsheet import Worksheet, read_sheets
from topicalign.errors import TopicAlignError, UnreadableError, warn
from topicalign.text.values.currencies import currency_named

_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]\d+)?")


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
    sheets: list[Worksheet], tables: dict[str, list[Row]], source: str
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
