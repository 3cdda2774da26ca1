"""Results without their documents, for `--compact` and for agents: short quotes, and refs.

A field that has its default is left out. The records' docstrings go into the tools' schemas.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import lru_cache
from typing import Any

from topicalign.documents.document import Span
from topicalign.documents.structure.markup import without_markup
from topicalign.report.comparison import summary
from topicalign.report.comparison.redline import WDIFF_MARKS, redline, shortened
from topicalign.report.grid.cells import (
    ShownRow,
    model_remark,
    odds,
    shown_rows,
    standing,
    value_label,
)
from topicalign.results.comparison import Change, ComparedDocument, Comparison
from topicalign.results.grid import Cell, Grid, GridDocument, Row, Verdict
from topicalign.results.passages import Passage, Skipped

QUOTE_CHARACTERS = 300
REF = re.compile(r"(?P<id>.+)#(?P<start>\d{1,12})-(?P<end>\d{1,12})(?:@(?P<mark>\w+))?", re.DOTALL)

_LABEL_CHARACTERS = 120
_REDLINE_CHARACTERS = 800
_CONTEXT_WORDS = 8
_MOST_LISTED = 10
_WDIFF_MARK = re.compile(r"(?<=\[)(?=-)|(?<=-)(?=\])|(?<=\{)(?=\+)|(?<=\+)(?=\})")


@dataclass(frozen=True)
class Quote:
    """`ref` is for the read tool, and `at` is the citation. `text` is cut at "…"."""

    ref: str
    at: str = ""
    text: str = ""


@dataclass(frozen=True)
class CompactTopic:
    """`counts` are of documents. `only_in` marks one document's passage that is on no topic.

    `parent` names the topic that a subtopic is part of.
    """

    topic: str
    counts: dict[str, int]
    rule: str = ""
    only_in: str = ""
    missing_in: tuple[str, ...] = ()
    parent: str = ""


@dataclass(frozen=True)
class CompactCell:
    """`passage` is the evidence, and `also` has the refs of more. `nearest` is no evidence."""

    document: str
    topic: str
    verdict: Verdict
    confidence: float | None = None
    doubtful: bool = False
    partly_read: bool = False
    corrected: bool = False
    value: str = ""
    rule: str = ""
    reason: str = ""
    note: str = ""
    passage: Quote | None = None
    also: tuple[str, ...] = ()
    nearest: Quote | None = None
    llm: str = ""


@dataclass(frozen=True)
class CompactChange:
    """`redline` marks [-deleted-] and {+inserted+} words. `cut` means that edits are left out."""

    kind: str
    label: str
    details: tuple[str, ...] = ()
    highlights: tuple[str, ...] = ()
    redline: str = ""
    cut: bool = False
    old: Quote | None = None
    new: Quote | None = None


@dataclass(frozen=True)
class CompactGrid:
    topics: tuple[CompactTopic, ...]
    cells: tuple[CompactCell, ...]
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class CompactComparison:
    """`complete` is false if a part of either file could not be read."""

    summary: str
    complete: bool
    changes: tuple[CompactChange, ...]
    notes: tuple[str, ...] = ()


def sparse(value: Any) -> Any:
    """As JSON's types, without the fields that have their defaults."""
    if isinstance(value, tuple):
        return list(map(sparse, value))
    if not is_dataclass(value):
        return value
    given = ((field, getattr(value, field.name)) for field in fields(value))
    return {field.name: sparse(own) for field, own in given if own != field.default}


@lru_cache(maxsize=64)
def text_mark(text: str) -> str:
    """It ties a ref to the text that its span counts in."""
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"[:6]


def ref(id: str, text: str, span: Span) -> str:
    return f"{id}#{span[0]}-{span[1]}@{text_mark(text)}"


def excerpt(text: str, length: int = _LABEL_CHARACTERS, around: int = 0) -> str:
    """About `length` characters on one line, with the position `around` among them."""
    start = max(0, min(around - length // 2, len(text) - length))
    words = text[start : start + length].split()
    head, tail = start > 0, start + length < len(text)
    whole = words[head : len(words) - tail] or words  # some scripts have no spaces
    return " ".join([*["…"] * head, *whole, *["…"] * tail])


def compact_grid(grid: Grid) -> CompactGrid:
    rows = shown_rows(grid)
    return CompactGrid(
        tuple(shown_topic(grid, row) for row in rows),
        tuple(compact_cell(r, c, grid.document(id)) for r in rows for id, c in r.coverage.items()),
        grid.notes,
        grid.skipped,
    )


def traits(row: Row, cell: Cell) -> list[str]:
    """What a cell is counted under."""
    answer = cell.value.normal if cell.value and cell.value.kind == "yes/no" else None
    doubt = "doubtful" if cell.doubtful else None
    return [word for word in (cell.verdict, answer, standing(row, cell), doubt) if word]


def compact_topic(
    row: Row, cells: Sequence[tuple[str, Cell]], only_in: str | None = None
) -> CompactTopic:
    missing = tuple(id for id, cell in cells if cell.verdict == "missing")
    return CompactTopic(
        row.label,
        dict(Counter(trait for _, cell in cells for trait in traits(row, cell))),
        row.rule or "",
        only_in or "",
        missing if len(missing) <= _MOST_LISTED and not only_in else (),
    )


def shown_topic(grid: Grid, row: ShownRow) -> CompactTopic:
    topic = compact_topic(row, list(row.coverage.items()), row.only_in)
    return topic if row.parent is None else replace(topic, parent=grid.topic(row.parent).label)


def compact_cell(
    row: Row, cell: Cell, document: GridDocument, length: int = QUOTE_CHARACTERS
) -> CompactCell:
    """The passage is the one that holds the value, and its quote shows that."""
    at = cell.value.span[0] if cell.value and cell.value.span else -1
    evidence = sorted(cell.evidence, key=lambda own: not own.span[0] <= at < own.span[1])
    nearest = None if evidence else cell.nearest
    return CompactCell(
        document.id,
        row.label,
        cell.verdict,
        None if (confidence := odds(cell)) is None else round(confidence, 2),
        cell.doubtful,
        document.is_partly_read,
        cell.corrected,
        value_label(cell.value) if cell.value else "",
        standing(row, cell) or "",
        cell.reason or "",
        cell.note or "",
        _quote(document, evidence[0], length, at) if evidence else None,
        tuple(ref(document.id, document.text, own.span) for own in evidence[1:]),
        # Only a doubtful absence is worth the words.
        _quote(document, nearest, length * cell.doubtful) if nearest else None,
        model_remark(cell),
    )


def _quote(
    document: GridDocument | ComparedDocument, passage: Passage, length: int = 0, at: int = -1
) -> Quote:
    start, end = passage.span

    def until(stop: int) -> str:
        markup = [(a - start, b - start) for a, b in passage.markup if b <= stop]
        return " ".join(without_markup(passage.text[: stop - start], markup).split())

    text = excerpt(until(end), length, len(until(at)) if start < at < end else 0) if length else ""
    return Quote(ref(document.id, document.text, passage.span), passage.citation, text)


def compact_comparison(comparison: Comparison) -> CompactComparison:
    return CompactComparison(
        summary.tally(comparison),
        comparison.is_complete,
        tuple(_change(comparison, change) for change in comparison.changes),
        tuple(summary.notes(comparison)),
    )


def _change(comparison: Comparison, change: Change) -> CompactChange:
    points = (summary.point(comparison, change, own) for own in change.highlights)
    highlights = list(dict.fromkeys(excerpt(f"{own.title}: {own.text}") for own in points))
    marked, is_cut = ("", False) if change.is_rename else _redline(comparison, change)
    return CompactChange(
        change.kind,
        excerpt(change.label),
        change.details,
        tuple(highlights[:_MOST_LISTED]),
        marked,
        is_cut or len(highlights) > _MOST_LISTED,
        _quote(comparison.old, change.old) if change.old else None,
        _quote(comparison.new, change.new) if change.new else None,
    )


def _redline(comparison: Comparison, change: Change) -> tuple[str, bool]:
    marked = ""
    for run in shortened(redline(comparison, change), _CONTEXT_WORDS):
        opening, closing = WDIFF_MARKS[run.mark]
        text = _WDIFF_MARK.sub(" ", run.text)  # a document's own words must not pass for an edit
        room = max(_REDLINE_CHARACTERS - len(marked), _LABEL_CHARACTERS)
        if len(text) > room or len(marked) > _REDLINE_CHARACTERS:
            return f"{marked}{opening}{excerpt(text, room)}{closing}", True
        marked += f"{opening}{text}{closing}"
    return marked, False
