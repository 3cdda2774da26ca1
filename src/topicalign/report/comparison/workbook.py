"""The workbook of a comparison: a row for each change, what matters most, and the facts."""

import os
from collections.abc import Iterable

from topicalign.report.comparison import summary
from topicalign.report.comparison.redline import Run, one_side
from topicalign.report.sheet import Box, add_about, add_table, text_box, written_book
from topicalign.results.comparison import Change, Comparison

_STYLES = {"kept": "plain", "deleted": "deleted", "inserted": "inserted"}
_CHANGE_COLUMNS = {
    "No.": 7,
    "Change": 14,
    "Clause": 22,
    "Old place": 12,
    "New place": 12,
    "What matters": 30,
    "Old wording": 60,
    "New wording": 60,
}
_POINT_COLUMNS = {"What": 14, "Old": 36, "New": 36, "Clause": 40, "Change no.": 14}


def write_changes(comparison: Comparison, path: str | os.PathLike[str]) -> None:
    facts = {"Result": [("Changes", summary.tally(comparison))]}
    if notes := summary.notes(comparison):
        facts["Notes"] = [("Note", note) for note in notes]
    with written_book(path) as book:
        add_table(book, "Changes", _CHANGE_COLUMNS, _change_rows(comparison))
        add_table(book, "What matters", _POINT_COLUMNS, _point_rows(comparison))
        versions = {comparison.old.id: "Old version", comparison.new.id: "New version"}
        add_about(book, summary.title(comparison), facts, versions)


def _change_rows(comparison: Comparison) -> Iterable[list[Box]]:
    for number, change in enumerate(comparison.changes, 1):
        points = (summary.point(comparison, change, own) for own in change.highlights)
        yield [
            Box(number, "number"),
            text_box(summary.verb(change), "strong"),
            text_box(change.label),
            *(text_box(place) for place in _places(change)),
            text_box("\n".join(f"{point.title}: {point.text}" for point in points)),
            *(Box([(_STYLES[r.mark], r.text) for r in own]) for own in _sides(comparison, change)),
        ]
    if not comparison.is_complete:  # or a reader of this sheet alone would take it for the whole
        warning = "Part of the files could not be read, and was not compared. See the sheet About."
        yield [Box(), text_box("Not compared", "caution"), *[Box()] * 3, text_box(warning)]


def _places(change: Change) -> list[str]:
    if change.is_rename:
        return [summary.uses(change)] * 2
    return [passage.locator if passage else "" for passage in (change.old, change.new)]


def _sides(comparison: Comparison, change: Change) -> list[list[Run]]:
    if change.is_rename:
        old, _, new = change.label.partition(" → ")
        return [[Run("deleted", old)], [Run("inserted", new)]]
    return [one_side(comparison, change, "old"), one_side(comparison, change, "new")]


def _point_rows(comparison: Comparison) -> Iterable[list[Box]]:
    for point in summary.points(comparison):
        clauses = "\n".join(summary.name(comparison.changes[at]) for at in point.changes)
        numbers = ", ".join(str(at + 1) for at in point.changes)
        yield [
            text_box(point.title, "strong"),
            *map(text_box, (point.old, point.new, clauses, numbers)),
        ]
