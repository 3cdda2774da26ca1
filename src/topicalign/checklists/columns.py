"""Which rows of a checklist table are topics, and what each column holds."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from topicalign.checklists.details import ANSWERS
from topicalign.checklists.topic import REVIEW_KEYS
from topicalign.errors import TopicAlignError, warn
from topicalign.text.values import KINDS, Kind, find_figures
from topicalign.text.values.places import place_named

LIMITS = ("at_least", "at_most", "one_of")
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
_UNIT = re.compile(r"\((?!optional|inclusive)([^()]+)\)|([$€£¥%])", re.IGNORECASE)
_NAMING_ROLES = ("name", "clause", "maybe_name", "group", None)
# A column that is not read is refused if it may hold a rule. These headers say that it does not.
_ASIDES = re.compile(
    r"(?:\W*|no|nr|num(?:ber)?|id|ref(?:erence)?|order|rank|priority|weight|score|points|page|risk"
    r"|level|severity|version|owner|status|source|(?:\w+ )?(?:notes?|comments?|remarks?))"
)
_BAN = r"forbid|prohib|\bban|disallow|not (?:allowed|permitted)|must|verbot|interdit"
_BOUND = (
    r"\bm(?:ax|in)|\blimit|threshold|\bcap\b|ceiling|floor|least|most|than|up to|upper|lower|bound"
    r"|allow|permit|accept|expect|rule|range|höchst|[<>≤≥]"
)
_TICKS = {"x", "true", "false", "yes", "no"}


@dataclass(frozen=True)
class TableRow:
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
    units: dict[str, str] = field(default_factory=dict)
    """What the headers of limits say in brackets, as in "At most (EUR)"."""


def find_header(rows: list[TableRow]) -> int | None:
    """The first row that names the columns, if only titles and notes come before it."""
    top = rows[:_MOST_TITLE_ROWS]
    return next((number for number, row in enumerate(top) if _is_header(row, top[:number])), None)


def has_rules(rows: list[TableRow]) -> bool:
    top = find_header(rows)
    roles = [] if top is None else map(_role, rows[top].cells)
    ruled = [column for column, role in enumerate(roles) if role in (*LIMITS, "forbidden")]
    return any(row[column] for row in rows[(top or 0) + 1 :] for column in ruled)


def _is_header(row: TableRow, above: list[TableRow]) -> bool:
    roles = [role for role in map(_role, row.cells) if role]
    if row.filled == 1:
        # In a single column, "Name" may be a topic, unless it heads the list.
        heads_list = not above or (len(above) <= 2 and above[-1].line < row.line - 1)
        return heads_list and roles in (["name"], ["clause"])
    is_sure = bool(set(roles) - {"maybe_name", "group", "answer", "forbidden"})
    return len(roles) > 1 or (is_sure and all(title.filled == 1 for title in above))


def lay_out(rows: list[TableRow], source: str) -> tuple[list[TableRow], Columns]:
    """The rows that hold topics, and their columns."""
    if (top := find_header(rows)) is None:
        rows = _without_title(rows)
        name, *rest = _worded_columns(rows) or [0]
        for row in rows:
            if kind := next(
                (c for c in row.cells[name + 1 : -1] if ANSWERS.get(c.casefold())), None
            ):
                _refuse_unheaded_limit(row, kind, source)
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
    where = f"{source}, {header.place}"
    keys = _key_columns(header, rows, where)
    notes = {key: _UNIT.search(header[keys[key]]) for key in LIMITS if key in keys}
    columns = replace(columns, keys=keys, units={k: n[1] or n[2] for k, n in notes.items() if n})
    read = {columns.name, columns.description, *columns.examples, columns.group, *keys.values()}
    for column in (column for column in range(len(roles)) if column not in read):
        _refuse_unread_rule(header[column], column, rows, keys.get("answer"), where)
    return rows, columns


def _key_columns(header: TableRow, rows: list[TableRow], where: str) -> dict[str, int]:
    """The columns that say what a cell must hold."""
    keys: dict[str, int] = {}
    for column, title in enumerate(header.cells):
        role, cells = _role(title), {row[column].casefold() for row in rows} - {""}
        if not cells:
            continue
        if role in keys:
            raise TopicAlignError(f"{where}: two columns are headed {role}. Join them into one.")
        # Tables have long had a column of answers in prose.
        if role == "answer" and not any(get_close_matches(c, ANSWERS, cutoff=0.8) for c in cells):
            kinds = " or ".join(list(ANSWERS)[:6])
            warn(f"{where}: the column {title!r} is not read: no cell is {kinds}.")
        elif role in REVIEW_KEYS:
            keys[role] = column
    return keys


def _refuse_unread_rule(
    title: str, column: int, rows: list[TableRow], answers: int | None, where: str
) -> None:
    """A limit that is not read would let every document pass."""
    words, filled = title.casefold(), [row for row in rows if row[column]]
    if not filled or _role(title) == "answer" or (title and _ASIDES.fullmatch(words.rstrip(".:"))):
        return
    close = get_close_matches(words.replace(" ", "_"), REVIEW_KEYS, n=1, cutoff=0.75)
    is_bound = re.search(_BOUND, words)
    for row in filled:
        kind = ANSWERS.get(row[answers].casefold())
        # Numbers to the left of the answers count the rows.
        is_count = answers is not None and column < answers and row[column].isdecimal()
        if (
            close
            or re.search(_BAN, words)
            or (is_bound and (kind or any(map(str.isdigit, row[column]))))
            or (kind and not is_count and _holds_value(row[column], kind))
        ):
            remedy = (
                f"Did you mean {close[0]}?"
                if close
                else 'Head it "at least", "at most", "one of" or "forbidden".'
            )
            raise TopicAlignError(
                f"{where}: the column {title or column + 1!r} is unknown, and "
                f"{row[column][:40]!r} in {row.place} may be a rule. {remedy} "
                'If it holds no rules, head it "notes".'
            )


def _refuse_unheaded_limit(row: TableRow, kind: str, source: str) -> None:
    later = row.cells[row.cells.index(kind) + 1 :]
    if limit := next(
        (cell for cell in later if _holds_value(cell, ANSWERS[kind.casefold()])), None
    ):
        raise TopicAlignError(
            f"{source}, {row.place}: {limit[:40]!r} may be a limit, but the table has no header. "
            'Add one, such as "name, answer, at most".'
        )


def _holds_value(cell: str, kind: str | None) -> bool:
    if kind == "place" and place_named(cell):
        return True
    kinds: list[Kind] = [each for each in KINDS if each == kind]
    is_bare = kind not in ("date", "place") and re.fullmatch(r"[\d.,\s]+", cell)
    return bool(kinds and (is_bare or find_figures(cell[:200], kinds=kinds)))


def _named_columns(roles: list[str | None], rows: list[TableRow], source: str) -> Columns:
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


def _worded_columns(rows: list[TableRow]) -> list[int]:
    """Leave out columns of nothing but numbers and ticks."""
    worded = {
        column
        for row in rows
        for column, cell in enumerate(row.cells)
        if any(map(str.isalpha, cell)) and cell.casefold() not in _TICKS
    }
    return sorted(worded)


def _without_title(rows: list[TableRow]) -> list[TableRow]:
    """Lone cells that an empty row parts from wider rows are a title."""
    first = next((number for number, row in enumerate(rows) if row.filled > 1), 0)
    return rows[first:] if first and rows[first - 1].line < rows[first].line - 1 else rows
