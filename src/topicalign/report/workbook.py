"""An alignment's workbook: the grid, a row a passage, and the facts of the run."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

from topicalign.errors import TopicAlignError
from topicalign.report import summary
from topicalign.report.grid import Cell, Row, grid_rows
from topicalign.report.phrases import excerpt, unwrapped
from topicalign.report.rows import passage_rows
from topicalign.report.sheet import Box, Run, Sheet, add_about, text_box, written_book
from topicalign.report.wording import CLOSE, changes, likeness, words
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.results.grid import Grid
    from topicalign.results.passages import Passage

# Excel's 16,384 columns and 1,048,576 rows, less room for labels and continued cells.
MOST_DOCUMENTS = 16_000
MOST_PASSAGES = 1_000_000
# The grid's rows are kept short enough to scroll, and say so where they may hide text.
_GRID_LINES = 18
_VISIBLE_CHARACTERS = 700
_LISTED_CHANGES = 6
_VERDICT_STYLES = {"covered": "good", "mentioned": "caution", "missing": "alert", "empty": "muted"}


def write_workbook(alignment: Grid, path: str | os.PathLike[str]) -> None:
    passages = sum(len(document.segments) for document in alignment.documents)
    if len(alignment.documents) > MOST_DOCUMENTS or passages > MOST_PASSAGES:
        raise TopicAlignError(
            f"A workbook holds at most {MOST_DOCUMENTS:,} documents and {MOST_PASSAGES:,} "
            "passages. Write a CSV file instead."
        )
    with written_book(path) as book:
        _add_review(book, alignment)
        _add_passages(book, alignment)
        names = summary.document_names(alignment)
        add_about(book, summary.title(alignment), summary.run_facts(alignment), names)


def _add_review(book: Any, alignment: Grid) -> None:
    names = summary.document_names(alignment)
    sheet = Sheet(book, "Review", [24] + [52] * len(names), most_lines=_GRID_LINES)
    headers = [
        f"{name} (template)" if id == alignment.template else name for id, name in names.items()
    ]
    sheet.add_header(["Topic", *headers], frozen_columns=1)
    band = None
    for row in grid_rows(alignment):
        heading = summary.unmatched_title(alignment) if row.topic is None else row.group
        if heading and heading != band:
            sheet.add_band(heading)
        band = heading
        boxes = {id: _review_box(row, cell, alignment.template) for id, cell in row.cells.items()}
        sheet.add_row([text_box(row.label, "label"), *map(boxes.get, names)])
    sheet.worksheet.repeat_columns(0)
    sheet.worksheet.fit_to_pages(-(-len(names) // 5), 0)  # five documents across a page


def _review_box(row: Row, cell: Cell, template: str | None) -> Box:
    runs = [(_VERDICT_STYLES[cell.verdict], cell.heading)]
    if cell.doubt:
        runs.append(("caution", f" – doubtful: {cell.doubt}"))
    if len(cell.text) > _VISIBLE_CHARACTERS:
        size = f"{counted(len(cell.passages), 'passage')}, {counted(len(words(cell.text)), 'word')}"
        runs.append(("muted", f" ({size}; open the cell to read all)"))
    standard = row.cells.get(template) if template is not None else None
    if standard and standard is not cell and standard.passages and cell.passages:
        runs += _wording_runs(standard, cell)
    for number, passage in enumerate(cell.passages):
        runs += [("plain", "\n\n" if number else "\n"), *_quoted(passage, "plain")]
    if cell.nearest:
        runs += [("strong", "\nNearest passage: "), *_quoted(cell.nearest, "muted")]
    if cell.doubt or cell.verdict == "mentioned":
        return Box(runs, "unsure")
    return Box(runs, "missing" if cell.verdict == "missing" else "plain")


def _wording_runs(standard: Cell, cell: Cell) -> list[Run]:
    alike = likeness(standard, cell)
    if alike == 1:
        return [("muted", "\nSame wording as the template")]
    runs = [("caution", "\nWording differs from the template")]
    if alike >= CLOSE:
        edits = [_edit(old, new) for old, new in changes(standard, cell)]
        if (more := len(edits) - _LISTED_CHANGES) > 0:
            edits[_LISTED_CHANGES:] = [f"and {more} more"]
        runs.append(("muted", ": " + "; ".join(edits)))
    return runs


def _edit(old: str, new: str) -> str:
    before, after = f"“{excerpt(old, 60)}”", f"“{excerpt(new, 60)}”"
    if old and new:
        return f"{before} → {after}"
    return f"adds {after}" if new else f"drops {before}"


def _quoted(passage: Passage, style: str) -> list[Run]:
    lines = re.split(r"[\r\n]+", unwrapped(passage.plain_text))
    text = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    return [("muted", f"[{passage.citation}] " if passage.citation else ""), (style, text)]


def _add_passages(book: Any, alignment: Grid) -> None:
    widths = {"Document": 22, "No.": 9, "Topic": 26, "Confidence": 15, "Citation": 14}
    widths |= {"Heading": 24, "Words": 11, "Text": 110}
    sheet = Sheet(book, "Passages", list(widths.values()), most_lines=30)
    sheet.add_header(list(widths), frozen_columns=1)
    names = summary.document_names(alignment)
    segments = (segment for document in alignment.documents for segment in document.segments)
    for row, segment in zip(passage_rows(alignment), segments, strict=True):
        label = (
            row["label"] if row["topic"] is not None else f"No counterpart: {row['label'] or '–'}"
        )
        sheet.add_row(
            [
                text_box(names[row["document"]]),
                Box(row["segment"] + 1, "number"),
                text_box(label),
                Box() if row["confidence"] is None else Box(row["confidence"], "percent"),
                text_box(row["citation"]),
                text_box(row["heading"]),
                Box(row["words"], "number"),
                text_box(segment.plain_text.strip().replace("\r\n", "\n")),
            ]
        )
    sheet.worksheet.autofilter(0, 0, sheet.rows - 1, len(widths) - 1)
    sheet.worksheet.fit_to_pages(1, 0)
