"""The rows that every output shows, and their cells in the same words everywhere."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, TypeVar

from topicalign.corrections.record import WITHDRAWN
from topicalign.errors import TopicAlignError
from topicalign.results.grid import AlignedSegment, Cell, Grid, GridDocument, Row, Unmatched, Value
from topicalign.results.passages import Passage
from topicalign.text.values import KINDS, Figure, parse_figure

# Each verdict has a shape of its own, so that a grid reads without colour.
SYMBOLS = {"covered": "✓", "mentioned": "◐", "missing": "✕", "empty": "–"}
SIGNS = {"breach": "!", "undecided": "~", "doubtful": "?", "corrected": "*", "moved": "^"}
SIGNS |= {"model-judged": "@", "unanswered": "#"}

AnyRow = TypeVar("AnyRow", bound=Row)


@dataclass(frozen=True)
class ShownRow(Row):
    """A topic, or an unmatched passage of the document `only_in`.

    `passages` has all that each covering document says: its extents, or else its evidence.
    `doubts` says why to check each doubtful cell. In a large collection an unmatched passage was
    not sought in the other documents, and has its own cell alone. `section` is the heading
    that it is drawn under.
    """

    passages: Mapping[str, tuple[Passage, ...]] = field(default_factory=dict)
    doubts: Mapping[str, str] = field(default_factory=dict)
    only_in: str | None = None
    section: str | None = None

    def has_extents(self, id: str) -> bool:
        return any(isinstance(passage, AlignedSegment) for passage in self.passages.get(id, ()))

    def text(self, id: str) -> str:
        return "\n\n".join(passage.text.strip() for passage in self.passages.get(id, ()))


def shown_rows(grid: Grid, unfinished: Sequence[Row] = ()) -> list[ShownRow]:
    """Each topic before its subtopics, then the unmatched passages.

    `unfinished` rows may lack cells.
    """
    extents: dict[int | None, dict[str, list[Passage]]] = defaultdict(lambda: defaultdict(list))
    for document in grid.documents:
        for segment in document.segments:
            extents[segment.topic][document.id].append(segment)
    corrected = {(c.topic, c.document) for c in grid.all_corrections if c.verdict != WITHDRAWN}

    def shown(row: Row, extents: Mapping[str, Sequence[Passage]], only_in: str | None) -> ShownRow:
        cells, passages, doubts = dict(row.coverage), {}, {}
        for id, cell in row.coverage.items():
            if cell.verdict == "covered":
                cells[id], passages[id] = _with_passages(cell, tuple(extents.get(id, ())))
            if cell.doubtful:
                doubts[id] = _cause_of_doubt(grid.document(id), cell, (row.label, id) in corrected)
        fields: dict[str, Any] = vars(row) | {"coverage": cells}
        section = section_of(grid, row)
        return ShownRow(
            **fields, passages=passages, doubts=doubts, only_in=only_in, section=section
        )

    def unmatched_row(unmatched: Unmatched) -> ShownRow:
        owner, others = unmatched.document, unmatched.coverage or {}
        segment = grid.document(owner).segments[unmatched.segment]
        cells = {**others, owner: Cell("covered", segment.confidence)}
        if others:
            cells = {d.id: cells[d.id] for d in grid.documents if d.id in cells}
        return shown(Row(-1, unmatched.label, cells), {owner: [segment]}, owner)

    topics = [shown(row, extents[row.id], None) for row in (*nested(grid.rows), *unfinished)]
    return topics + [unmatched_row(u) for u in grid.unmatched if u.subtopic is None]


def nested(rows: Sequence[Row]) -> list[Row]:
    """Each row with no parent, followed by its subtopics, which take its group.

    A checklist has no parents, so there a group that is named after the topic before it nests.
    """
    families: dict[int, list[Row]] = {}
    latest = None
    for row in rows:
        is_named_after = latest and row.group == latest.label != latest.group
        parent = latest.id if latest and row.parent is None and is_named_after else row.parent
        if parent in families:
            family = families[parent]
            family.append(replace(row, parent=parent, group=family[0].group))
        else:
            families[row.id], latest = [row], row
    return [row for family in families.values() for row in family]


def section_of(grid: Grid, row: Row) -> str | None:
    """The heading over a row. A subtopic with no parent would otherwise pass for a topic."""
    is_apart = row.parent is None and any(row.id == other.id for other in grid.subtopics)
    return "Other shared subjects" if is_apart and grid.topics else row.group


def subtopics_of(row: Row, rows: Iterable[AnyRow]) -> list[AnyRow]:
    return [other for other in rows if other.parent == row.id]


def _with_passages(cell: Cell, extents: tuple[Passage, ...]) -> tuple[Cell, tuple[Passage, ...]]:
    """Evidence that is only the extents again is shown in reading order."""
    spans = {passage.span for passage in cell.evidence}
    if not spans or (not cell.corrected and spans == {passage.span for passage in extents}):
        return replace(cell, evidence=extents), extents
    start, end = cell.evidence[0].span
    is_within = any(p.span[0] < end and start < p.span[1] for p in extents)
    return cell, extents if is_within else cell.evidence


def _cause_of_doubt(document: GridDocument, cell: Cell, was_corrected: bool) -> str:
    if cell.corrected:
        return "its corrections need another look"
    if was_corrected:
        return "the text has changed since it was corrected"
    if cell.verdict != "covered" and document.is_partly_read:
        return "part of the file could not be read"
    return "check the passage and its value" if cell.value else "low confidence"


def takes_corrections(grid: Grid) -> bool:
    """Only a checklist's topics are the same in the next run."""
    return not grid.has_extents or bool(grid.settings.get("checklist"))


def shown_passage(cell: Cell) -> Passage | None:
    return cell.evidence[0] if cell.evidence else cell.nearest


def citations(passages: Iterable[Passage]) -> str:
    return "; ".join(dict.fromkeys(p.citation for p in passages if p.citation))


def cited(passage: Passage) -> str:
    return passage.citation or "characters {:,}–{:,}".format(*passage.span)


def odds(cell: Cell) -> float | None:
    """A reviewer's word needs no confidence beside it, and a language model's has none."""
    return None if cell.corrected or cell.llm or cell.verdict == "empty" else cell.confidence


def remarks(cell: Cell) -> list[str]:
    marks = {"doubtful": cell.doubtful, "corrected": cell.corrected, "moved": cell.moved}
    marks |= {"model-judged": bool(cell.llm), "unanswered": bool(cell.llm_error)}
    return [word for word, applies in marks.items() if applies]


def signs(row: Row, cell: Cell) -> list[str]:
    """They repeat what colours say, for print and for readers who cannot tell those apart."""
    return [SIGNS[word] for word in (standing(row, cell), *remarks(cell)) if word in SIGNS]


def model_remark(cell: Cell) -> str:
    """What the language model said of the cell, or why it said nothing; empty if not asked."""
    if cell.llm_error:
        return f"The language model did not answer: {cell.llm_error}"
    return f"Judged by {cell.llm}: {cell.llm_reason}".removesuffix(": ") if cell.llm else ""


def movement(cell: Cell) -> str:
    """Such as "Was missing, now covered at §4"; empty for a cell that did not move."""
    if not cell.moved:
        return ""
    return f"Was {_finding(cell.before)}, now {_finding(cell)}" if cell.before else "Moved"


def _finding(cell: Cell) -> str:
    return cell.verdict + "".join(f" at {cited(passage)}" for passage in cell.evidence[:1])


def standing(row: Row, cell: Cell) -> Literal["meets", "breach", "undecided"] | None:
    """How a cell stands to its row's rule, if there is one."""
    if cell.meets is None:
        return "undecided" if row.rule else None
    return "meets" if cell.meets else "breach"


def rule_outcome(row: Row, cell: Cell) -> str:
    """Such as "Breach: 14 days is less than 30 days". With no rule, any reason for doubt."""
    if not (word := standing(row, cell)):
        return f"Doubtful: {cell.reason}" if cell.reason else ""
    return f"{word.capitalize()}: {cell.reason}" if cell.reason else word.capitalize()


def is_gap(row: Row, cell: Cell) -> bool:
    """The absence of a forbidden topic is no gap."""
    return cell.verdict == "missing" and not row.forbidden


def tone(row: Row, cell: Cell) -> Literal["breach", "unsure", "missing", "plain"]:
    """How loudly a cell is coloured."""
    if cell.meets is False:
        return "breach"
    if cell.doubtful or cell.verdict == "mentioned" or standing(row, cell) == "undecided":
        return "unsure"
    return "missing" if is_gap(row, cell) else "plain"


def headline(cell: Cell) -> str:
    """Its value, or else such as "✕ Missing"."""
    if cell.value:
        return value_label(cell.value)
    return f"{SYMBOLS[cell.verdict]} {cell.verdict.capitalize()}"


@lru_cache(maxsize=4096)
def figure_of(value: Value) -> Figure | None:
    """A value's number and unit. The words come first, since only they say "business days"."""
    for kind in (kind for kind in KINDS if kind == value.kind != "place"):
        for written in value.text, value.normal:
            try:
                figure = parse_figure(written, kind)
            except TopicAlignError:
                continue
            if figure.normal == value.normal:
                return figure
    return None


def value_label(value: Value) -> str:
    """Such as "30 days", "USD 1,450 a month", "2026-03-01" or "Yes"."""
    figure = figure_of(value) if value.kind in ("duration", "amount") else None
    if figure is None or (quantity := figure.quantity) is None:
        label = value.normal.capitalize() if value.kind == "yes/no" else value.normal
    elif value.kind == "duration":
        label = f"{quantity.normalize():,f} {figure.unit}{'s' * (quantity != 1)}"
    else:
        label = f"{figure.unit} {quantity:,.{max(2, decimals(figure)) if quantity % 1 else 0}f}"
    return label.strip() + rate_label(value)


def rate_label(value: Value) -> str:
    """Such as " a month" or " per 6 months", with its space."""
    if not (per := value.per):
        return ""
    takes_a = per[0].isalpha() and not per.startswith(("a", "e", "i", "o", "u", "hour"))
    return f" {'a' if takes_a else 'per'} {per}"


def decimals(figure: Figure) -> int:
    return len(f"{figure.quantity.normalize():f}".partition(".")[2]) if figure.quantity else 0
