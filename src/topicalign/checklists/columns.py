"""Which rows of a checklist table are topics, and what each column holds."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from topicalign.checklists.details import ANSWERS, TRUTHS
from topicalign.checklists.topic import REVIEW_KEYS
from topicalign.errors import TopicAlignError, warn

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
} | {key: key.replace("_", " ?") for key in REVIEW_KEYS}
# Tables have long had such columns for other things, so these are read only if a cell fits.
_USUAL_CELLS = {"answer": list(ANSWERS), "forbidden": list(filter(None, TRUTHS))}
_NAMING_ROLES = ("name", "clause", "maybe_name", "group", None)
_TICKS = {"x", "true", "false", "yes", "no"}


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    unjoined: list[str]
    """The cells with their line breaks, which part the items of a list."""
    place: str
    """ "line 3" or "row 3"."""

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
    keys: dict[str, int] = field(default_factory=dict)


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
    is_sure = bool(set(roles) - {"maybe_name", "group", *_USUAL_CELLS})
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
                f"{source}, {row.place}: has more cells than the header. Put quotation marks "
                "around text that holds the separator, or give each column a header."
            )
    columns = _named_columns(roles, rows, source)
    return rows, replace(columns, keys=_key_columns(header, rows, f"{source}, {header.place}"))


def _key_columns(header: Row, rows: list[Row], where: str) -> dict[str, int]:
    """The columns that `review` reads. Warns of one that was perhaps meant to be read."""
    keys: dict[str, int] = {}
    for column, title in enumerate(header.cells):
        role, cells = _role(title), {row[column].casefold() for row in rows} - {""}
        if not cells:
            continue
        if role in keys:
            raise TopicAlignError(f"{where}: two columns are headed {role}. Join them into one.")
        usual = _USUAL_CELLS.get(role or "")
        if usual and not any(get_close_matches(cell, usual, cutoff=0.8) for cell in cells):
            warn(f"{where}: the column {title!r} is not read: no cell is {' or '.join(usual[:6])}.")
        elif role in REVIEW_KEYS:
            keys[role] = column
        elif not role and (close := get_close_matches(title.lower(), REVIEW_KEYS, cutoff=0.75)):
            warn(f"{where}: the column {title!r} is not read. Did you mean {close[0]}?")
    return keys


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
