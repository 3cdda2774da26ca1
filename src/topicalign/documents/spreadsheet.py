"""The cells of a workbook, as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from topicalign.documents.refusals import LOCKED, ContentError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class Worksheet:
    """`rows` maps the number that a spreadsheet shows to the row's cells. None is blank."""

    name: str
    rows: dict[int, list[str]]
    is_hidden: bool = False
    first_column: int = 0
    """The empty columns to the left of every row's cells."""


def read_sheets(data: bytes) -> Iterator[Worksheet]:
    """Every sheet, hidden ones too, in order."""
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            for about in book.sheets_metadata:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = enumerate(sheet.iter_rows() if sheet.start else (), 1)
                filled = ((number, row) for number, row in rows if row.count("") < len(row))
                cells = {number: list(map(_text, row)) for number, row in filled}
                is_hidden = about.visible != SheetVisibleEnum.Visible
                yield Worksheet(about.name, cells, is_hidden, sheet.start[1] if sheet.start else 0)
    except PasswordError:
        raise ContentError(LOCKED) from None
    except CalamineError as error:
        raise ContentError(
            f"cannot be read as a workbook ({error}). Open it, and save it again as .xlsx."
        ) from None


def _text(cell: object) -> str:
    """A spreadsheet keeps 30 as 30.0. Dates come out as ISO 8601."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
