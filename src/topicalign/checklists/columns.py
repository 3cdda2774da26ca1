"""Which rows of a checklist table are topics, and what each column holds."""

import re
from dataclasses import dataclass

from topicalign.errors import TopicAlignError

_MOST_TITLE_ROWS = 20

# What a header may say, from the likeliest column of names down. A "maybe_name" or a "group"
# could as well be a topic ("Title"), so it makes a header only beside another known column.
_ROLES = {
    "name": "(topic |clause |item )?names?|topics?|checklist item|clause title"
    "|thema|nom|sujet|thème|nombre|tema",
    "clause": "clauses?|klausel|cláusula",
    "maybe_name": "title|label|item|heading|subject|provision|requirement|term|issue",
    "group": "group|section|category",
    "description": "(topic |clause )?descriptions?|desc|details|definition|keywords"
    "|beschreibung|descripción",
    "example": "(example|sample)s?( passages?| text| wording| clauses?)?"
    "|beispiele?|exemples?|ejemplos?",
}
_NAMING_ROLES = ("name", "clause", "maybe_name", "group", None)
_TICKS = {"x", "true", "false", "yes", "no"}


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Columns:
    name: int
    description: int | None
    examples: list[int]
    group: int | None
    has_header: bool


def find_header(rows: list[Row]) -> int | None:
    """The first row that names the columns, if only titles and notes come before it."""
    top = rows[:_MOST_TITLE_ROWS]
    return next((number for number, row in enumerate(top) if _is_header(row, top[:number])), None)


def _is_header(row: Row, above: list[Row]) -> bool:
    roles = [role for role in map(_role, row.cells) if role]
    if row.filled == 1:
        # In a single column, "Name" may be a topic, unless it heads the list.
        heads_list = not above or (len(above) <= 2 and above[-1].line < row.line - 1)
        return heads_list and roles in (["name"], ["clause"])
    is_sure = bool(set(roles) - {"maybe_name", "group"})
    return len(roles) > 1 or (is_sure and all(title.filled == 1 for title in above))


def lay_out(rows: list[Row], source: str) -> tuple[list[Row], Columns]:
    """The rows that hold topics, and their columns."""
    if (top := find_header(rows)) is None:
        rows = _without_title(rows)
        name, *rest = _worded_columns(rows) or [0]
        return rows, Columns(name, rest[0] if rest else None, rest[1:], None, has_header=False)
    header = rows[top]
    rows = [row for row in rows[top + 1 :] if row.cells != header.cells]
    roles = [_role(cell) for cell in header.cells]
    for row in rows:
        if any(row.cells[len(roles) :]):
            raise TopicAlignError(
                f"{source}, line {row.line}: has more cells than the header. Put quotation marks "
                "around text that holds the separator, or give each column a header."
            )
    return rows, _named_columns(roles, rows, source)


def _named_columns(roles: list[str | None], rows: list[Row], source: str) -> Columns:
    def having(role: str | None) -> list[int]:
        return [column for column, its in enumerate(roles) if its == role]

    candidates = [column for role in _NAMING_ROLES for column in having(role)]
    if not candidates:
        raise TopicAlignError(f'{source}: no column holds names. Head one with "name".')
    worded = set(_worded_columns(rows))
    name = next((column for column in candidates if column in worded), candidates[0])
    group = next((column for column in having("group") if column != name), None)
    description = next(iter(having("description")), None)
    return Columns(name, description, having("example"), group, has_header=True)


def _role(cell: str) -> str | None:
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\([^()]*\)", "", cell[:100].casefold())))
    return next((role for role, header in _ROLES.items() if re.fullmatch(header, words)), None)


def _worded_columns(rows: list[Row]) -> list[int]:
    """Leave out columns of nothing but numbers and ticks."""
    worded = {
        column
        for row in rows
        for column, cell in enumerate(row.cells)
        if any(map(str.isalpha, cell)) and cell.casefold() not in _TICKS
    }
    return sorted(worded)


def _without_title(rows: list[Row]) -> list[Row]:
    """Lone cells that an empty row parts from wider rows are a title."""
    first = next((number for number, row in enumerate(rows) if row.filled > 1), 0)
    return rows[first:] if first and rows[first - 1].line < rows[first].line - 1 else rows
