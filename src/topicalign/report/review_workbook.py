"""A review's workbook: the grid, a row a cell for the reviewer, and the facts of the run."""

from __future__ import annotations

import os
from datetime import date
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from topicalign.corrections.record import VERDICTS
from topicalign.corrections.workbook import (
    DOCUMENT,
    FACTS_SHEET,
    FACTS_TITLE,
    REVIEWER_COLUMNS,
    TOPIC,
    CellFacts,
    clipped,
    sheet_names,
)
from topicalign.errors import TopicAlignError
from topicalign.report import review_summary, summary
from topicalign.report.grid import SYMBOLS
from topicalign.report.phrases import excerpt
from topicalign.report.review_cells import (
    decimals,
    figure_of,
    is_gap,
    remarks,
    rule_outcome,
    standing,
    unit_label,
    value_label,
)
from topicalign.report.sheet import Box, Sheet, add_about, text_box, written_book

if TYPE_CHECKING:
    from topicalign.results.grid import Cell, Grid, Row, Value

MOST_CELLS = 1_000_000  # Excel has 1,048,576 rows
_LONGEST_PASSAGE = 4_000
_FACT_CHARACTERS = 30_000  # ASCII, in a cell that holds 32,767
_FIRST_DATE = "1900-03-01"  # spreadsheets disagree on earlier ones
_TOPICS_A_PAGE = 10
_HELP = {
    "verdict": "covered confirms the row's passage, or your quote. missing turns it down.",
    "quote": "Only if the row's passage is the wrong one: the right words, from the document.",
    "value": 'Only if the value is wrong: the right one, such as "60 days", or "none".',
    "note": "Anything worth keeping with the verdict.",
    "reviewer": "Who decided.",
}
_REVIEWER_WIDTHS = {"verdict": 13, "quote": 36, "value": 13, "note": 26, "reviewer": 13}
_LEGEND = "! breach    ? doubtful    * corrected.    Make corrections on the sheet Cells."


def write_review_workbook(review: Grid, path: str | os.PathLike[str]) -> None:
    if len(review.documents) * len(review.topics) > MOST_CELLS:
        raise TopicAlignError(
            f"A workbook holds at most {MOST_CELLS:,} cells, documents times topics. "
            "Write a CSV file instead."
        )
    names = sheet_names(summary.document_names(review))
    how_to = [(REVIEWER_COLUMNS[key], text) for key, text in _HELP.items()]
    how_to.append(("Then", "Save, and run the review again with --corrections and this file."))
    facts = {"Correcting a cell, on the sheet Cells": how_to} | review_summary.run_facts(review)
    with written_book(path) as book:
        _add_grid(book, review, names)
        cells = _add_cells(book, review, names)
        add_about(book, review_summary.title(review), facts, names)
        _add_facts(book, cells)


def _add_grid(book: Any, review: Grid, names: dict[str, str]) -> None:
    """A row a document, so that filters and sorting work on a topic's values."""
    topics = review.topics
    sheet = Sheet(book, "Grid", [28] + [17] * len(topics), most_lines=4)
    sheet.add_band(f"{review_summary.tally(review)}.    {_LEGEND}")
    if any(topic.group for topic in topics):
        groups = [None, *(topic.group for topic in topics)]
        starts = ["" if a == b else b for a, b in pairwise(groups)]
        sheet.add_row([text_box(start, "band") for start in ("", *starts)])
    top = sheet.rows
    headers = [f"{t.label}\n({t.rule})" if t.rule else t.label for t in topics]
    sheet.add_header([DOCUMENT, *map(clipped, headers)], frozen_columns=1)
    for id, name in names.items():
        sheet.add_row([text_box(name, "label"), *(_grid_box(t, t.coverage[id]) for t in topics)])
    sheet.worksheet.autofilter(top, 0, sheet.rows - 1, len(topics))
    sheet.worksheet.repeat_columns(0)
    sheet.worksheet.fit_to_pages(-(-len(topics) // _TOPICS_A_PAGE), 0)


def _grid_box(topic: Row, cell: Cell) -> Box:
    """Marks repeat what the colours say, for print and for readers who cannot tell them apart."""
    marks = " !" * (cell.meets is False) + " ?" * cell.doubtful + " *" * cell.corrected
    if cell.value:
        return _value_box(cell.value, _style(topic, cell), marks, with_unit=True)
    place = cell.evidence[0].citation if cell.evidence else ""
    words = f"{SYMBOLS[cell.verdict]} {place or cell.verdict.capitalize()}"
    return text_box(words + marks, _style(topic, cell))


def _style(topic: Row, cell: Cell) -> str:
    if cell.meets is False:
        return "breach"
    if cell.doubtful or standing(topic, cell) == "undecided":
        return "unsure"
    return "missing" if is_gap(topic, cell) else "plain"


def _value_box(value: Value, style: str, marks: str = "", *, with_unit: bool = False) -> Box:
    """A number or a date. Its unit and marks are only in its format, so sums and filters work."""
    after = f'"{marks}"' if marks else ""
    is_whole_date = value.kind == "date" and len(value.normal) == len(_FIRST_DATE)
    if is_whole_date and value.normal >= _FIRST_DATE:
        return Box(date.fromisoformat(value.normal), style, f"yyyy-mm-dd{after}")
    figure = figure_of(value)
    if figure is None or figure.quantity is None or value.kind == "date":
        return text_box(value.normal + marks, style)
    places = max(decimals(figure), 2 * (value.kind == "amount"))
    digits = "#,##0" + f".{'0' * places}" * bool(places)
    if value.kind == "percent":
        return Box(float(figure.quantity / 100), style, f"{digits}%{after}")
    if with_unit and (unit := unit_label(figure)):
        digits = f'"{unit} "{digits}' if value.kind == "amount" else f'{digits}" {unit}"'
    return Box(float(figure.quantity), style, digits + after)


def _add_cells(book: Any, review: Grid, names: dict[str, str]) -> list[CellFacts]:
    widths = _widths(review)
    sheet = Sheet(book, "Cells", list(widths.values()), most_lines=12)
    sheet.add_header(list(widths), frozen_columns=2, marked=REVIEWER_COLUMNS.values())
    corrections = {(c.digest, c.topic): c.to_dict() for c in review.corrections}
    facts = []
    for document in review.documents:
        for topic in review.topics:
            cell, name = topic.coverage[document.id], names[document.id]
            saved = corrections.get((document.digest, topic.label)) if cell.corrected else None
            boxes = {DOCUMENT: text_box(name), **_cell_boxes(topic, cell)}
            for key, header in REVIEWER_COLUMNS.items():
                boxes[header] = text_box(clipped((saved or {}).get(key, "")), "entry")
            sheet.add_row([boxes[header] for header in widths])
            facts.append(
                CellFacts(name, topic.label, document.id, document.digest, _shown(cell), saved)
            )
    last = sheet.rows - 1
    sheet.worksheet.autofilter(0, 0, last, len(widths) - 1)
    column = list(widths).index(REVIEWER_COLUMNS["verdict"])
    choice = {"validate": "list", "source": list(VERDICTS), "input_message": _HELP["verdict"]}
    sheet.worksheet.data_validation(1, column, last, column, choice)
    sheet.worksheet.fit_to_pages(1, 0)
    return facts


def _widths(review: Grid) -> dict[str, int]:
    """The columns that this checklist has a use for."""
    widths = {DOCUMENT: 20, TOPIC: 20, "Verdict": 11, "Status": 11, "Confidence": 14}
    if any(topic.answer for topic in review.topics):
        widths |= {"Value": 13, "Unit": 9}
    if any(topic.rule for topic in review.topics):
        widths["Rule"] = 22
    widths |= {"Citation": 11, "Passage": 60}
    widths |= {REVIEWER_COLUMNS[key]: width for key, width in _REVIEWER_WIDTHS.items()}
    if any(topic.group for topic in review.topics):
        widths["Group"] = 16
    return widths


def _cell_boxes(topic: Row, cell: Cell) -> dict[str, Box]:
    passage = cell.evidence[0] if cell.evidence else cell.nearest
    runs = [] if cell.evidence or not passage else [("strong", "Nearest: ")]
    if passage:
        runs.append(
            ("plain" if cell.evidence else "muted", excerpt(passage.plain_text, _LONGEST_PASSAGE))
        )
    for other in cell.evidence[1:3]:
        place = f", {other.citation}" if other.citation else ""
        runs += [
            ("strong", f"\nAlso{place}: "),
            ("muted", excerpt(other.plain_text, _LONGEST_PASSAGE)),
        ]
    figure = figure_of(cell.value) if cell.value else None
    rule_style = {"breach": "breach", "undecided": "unsure"}.get(standing(topic, cell) or "")
    return {
        TOPIC: text_box(clipped(topic.label)),
        "Verdict": text_box(cell.verdict, "missing" if is_gap(topic, cell) else "plain"),
        "Status": text_box(", ".join(remarks(cell)), "unsure" if cell.doubtful else "plain"),
        "Confidence": Box(cell.confidence or 0.0, "percent"),
        "Value": _value_box(cell.value, "plain") if cell.value else Box(),
        "Unit": text_box(unit_label(figure) if figure else ""),
        "Rule": text_box(clipped(rule_outcome(topic, cell)), rule_style or "plain"),
        "Citation": text_box(passage.citation if passage else ""),
        "Passage": Box(runs),
        "Group": text_box(clipped(topic.group or "")),
    }


def _shown(cell: Cell) -> dict[str, Any] | None:
    """What confirming the row keeps. A value from a later passage could not be read again."""
    if (passage := cell.evidence[0] if cell.evidence else cell.nearest) is None:
        return None
    start, end = passage.span
    shown = {"quote": passage.text, "heading": passage.heading, "start": start}
    if cell.value and cell.value.span and not start <= cell.value.span[0] < end:
        shown["value"] = value_label(cell.value)
    return shown


def _add_facts(book: Any, cells: list[CellFacts]) -> None:
    worksheet = book.add_worksheet(FACTS_SHEET)
    worksheet.write_row(0, 0, FACTS_TITLE)
    for row, line in enumerate(map(CellFacts.to_json, cells), 1):
        for column, start in enumerate(range(0, len(line), _FACT_CHARACTERS)):
            worksheet.write_string(row, column, line[start : start + _FACT_CHARACTERS])
    worksheet.very_hidden()
