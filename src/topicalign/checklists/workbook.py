"""A checklist in a workbook: a topic a row, on the first sheet that has a header."""

import re
from decimal import Decimal
from pathlib import Path

from topicalign.checklists.columns import Row, find_header, lay_out
from topicalign.checklists.details import ANSWERS
from topicalign.checklists.table import rows_of, topics_in_rows
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.refusals import ContentError
from topicalign.documents.spreadsheet import read_sheets
from topicalign.errors import TopicAlignError, UnreadableError

# A limit of 300% is likely enough, but a cell that holds 5 means 5%.
_MOST_LIKELY_MULTIPLE = 3


def topics_in_workbook(path: Path) -> list[ListedTopic]:
    source = path.as_posix()
    try:
        sheets = [rows_of(sheet.rows.items(), "row") for sheet in read_sheets(path.read_bytes())]
    except OSError as error:
        raise UnreadableError(source, f"cannot be read ({error.strerror}).") from error
    except ContentError as error:
        raise UnreadableError(source, str(error)) from error
    if not (sheets := [rows for rows in sheets if rows]):
        return []
    chosen = next((rows for rows in sheets if find_header(rows) is not None), sheets[0])
    rows, columns = lay_out(chosen, source)
    limits = [columns.keys.get(key) for key in ("at_least", "at_most", "one_of")]
    for row in rows:
        if ANSWERS.get(row[columns.keys.get("answer")].casefold()) == "percent":
            _restore_percentages(row, limits, source)
    return topics_in_rows(rows, columns, source)


def _restore_percentages(row: Row, limits: list[int | None], source: str) -> None:
    """A spreadsheet stores 5% as 0.05."""
    for column in limits:
        if column is not None and re.fullmatch(r"\d+(?:\.\d+)?", row[column]):
            stored = Decimal(row[column])
            percent = f"{(stored * 100).normalize():f}"
            if stored > _MOST_LIKELY_MULTIPLE:
                continue
            if stored > 1:
                raise TopicAlignError(
                    f"{source}, {row.place}: the cell could mean {stored}% or {percent}%. "
                    f'Write "{stored} percent" or "{percent} percent".'
                )
            row.cells[column] = row.unjoined[column] = f"{percent}%"
