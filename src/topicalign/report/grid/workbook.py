"""A grid's workbook. It has the sheets that the grid has a use for, and only folds subtopics."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Any

from topicalign.corrections import workbook as form
from topicalign.corrections.record import VERDICTS
from topicalign.documents.structure.draft import blank_out
from topicalign.errors import TopicAlignError
from topicalign.report.grid import cells, summary
from topicalign.report.grid.cells import ShownRow
from topicalign.report.grid.rows import passage_rows
from topicalign.report.grid.wording import CLOSE, changes, likeness
from topicalign.report.phrases import excerpt, unwrapped, words
from topicalign.report.sheet import (
    FOLDED,
    FOLDING,
    Box,
    Outline,
    Sheet,
    StyledText,
    add_about,
    add_table,
    text_box,
    written_book,
)
from topicalign.results.grid import Cell, Grid, Row, Value
from topicalign.results.passages import Passage
from topicalign.text.plurals import counted

# Excel's 16,384 columns and 1,048,576 rows, less room for labels and continued cells.
_MOST_COLUMNS = 16_000
_MOST_ROWS = 1_000_000
# Rows are kept short enough to scroll, and say so where a cell holds more than it shows.
_REVIEW_LINES = 18
_VISIBLE_CHARACTERS = 700
_LISTED_CHANGES = 6
_FIRST_DATE = "1900-03-01"  # spreadsheets disagree on earlier ones
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}
_DAYS |= {"business hour": 7 / 40, "business day": 7 / 5}
# Each wording of a duration needs number formats of its own, and Excel keeps about 200.
_MOST_DURATIONS = 40
_VERDICT_STYLES = {"covered": "good", "mentioned": "caution", "missing": "alert", "empty": "muted"}
_PASSAGE_WIDTHS = {"Document": 22, "No.": 9, "Topic": 26, "Confidence": 15, "Citation": 14}
_PASSAGE_WIDTHS |= {"Heading": 24, "Words": 11, "Text": 110}
_HELP = {
    "verdict": "covered confirms the row's passage, or your quote. missing turns it down.",
    "quote": "Only if the row's passage is the wrong one: the right words, from the document.",
    "value": 'Only if the value is wrong: the right one, such as "60 days" or "no", or "none".',
    "note": "Anything worth keeping with the verdict.",
    "reviewer": "Who decided.",
}


def write_workbook(grid: Grid, path: str | os.PathLike[str]) -> None:
    is_form = cells.takes_corrections(grid)
    n_passages = sum(len(document.segments) for document in grid.documents)
    if max(n_passages, is_form * len(grid.documents) * len(grid.rows)) > _MOST_ROWS:
        raise TopicAlignError(
            f"A workbook holds at most {_MOST_ROWS:,} passages, and as many cells, documents times "
            "topics. Write a CSV file instead."
        )
    if n_passages and len(grid.documents) > _MOST_COLUMNS:
        raise TopicAlignError(
            f"An alignment's workbook holds at most {_MOST_COLUMNS:,} documents. "
            "Write a CSV file instead."
        )
    rows, names = cells.shown_rows(grid), summary.document_names(grid)
    topics, facts = rows[: len(grid.rows)], summary.run_facts(grid)
    values = (c.value for row in topics for c in row.coverage.values() if c.value)
    durations = Counter(cells.value_label(v) for v in values if v.kind == "duration")
    worded = dict(durations.most_common(_MOST_DURATIONS))
    with written_book(path) as book:
        if grid.has_extents:
            _add_review(book, grid, rows, names)
        _add_grid(book, grid, topics, names, worded)
        if is_form:
            _add_cells(book, grid, topics, names, worded)
            how_to = [(form.REVIEWER_COLUMNS[key], text) for key, text in _HELP.items()]
            how_to.append(("Then", "Save, and run again with --corrections and this file."))
            facts = {"Correcting a cell, on the sheet Cells": how_to} | facts
        if grid.has_extents:
            add_table(book, "Passages", _PASSAGE_WIDTHS, _passage_boxes(grid, names), 1)
        add_about(book, summary.title(grid), facts, names)


def _add_review(book: Any, grid: Grid, rows: Sequence[ShownRow], names: Mapping[str, str]) -> None:
    """A column a document, with its text on each topic."""
    sheet = Sheet(book, "Review", [24] + [52] * len(names), most_lines=_REVIEW_LINES)
    headers = [name + " (template)" * (id == grid.template) for id, name in names.items()]
    sheet.add_header(["Topic", *headers], frozen_columns=1)
    band = None
    for row in rows:
        heading = row.section if row.only_in is None else summary.unmatched_title(grid)
        if heading and heading != band:
            sheet.add_band(heading)
        band = heading
        boxes = {id: _review_box(row, id, grid.template) for id in row.coverage}
        label = _heading(row)
        if finer := cells.subtopics_of(row, rows):  # a folded row is easily overlooked
            label += f"\n({counted(len(finer), 'subtopic')} under +)"
        sheet.add_row([text_box(label, "label"), *map(boxes.get, names)], _outline(row, rows))
    sheet.fit_across(5)


def _heading(row: Row) -> str:
    return row.label if row.parent is None else f"↳ {row.label}"


def _outline(row: Row, rows: Sequence[Row]) -> Outline:
    if row.parent is not None:
        return FOLDED
    return FOLDING if cells.subtopics_of(row, rows) else {}


def _review_box(row: ShownRow, id: str, template: str | None) -> Box:
    cell, passages, text = row.coverage[id], row.passages.get(id, ()), row.text(id)
    runs = [(_VERDICT_STYLES[cell.verdict], cells.headline(cell))]
    if cell.doubtful:
        runs.append(("caution", f" – doubtful: {row.doubts[id]}"))
    if len(text) > _VISIBLE_CHARACTERS:
        size = f"{counted(len(passages), 'passage')}, {counted(len(words(text)), 'word')}"
        runs.append(("muted", f" ({size}; open the cell to read all)"))
    if cell.reason:
        runs.append(("alert", f"\n{cells.rule_outcome(row, cell)}"))
    if passages and template is not None and template != id and template in row.passages:
        runs += _wording_runs(row.passages[template], passages)
    for number, passage in enumerate(passages):
        runs += [("plain", "\n\n" if number else "\n"), *_quoted(passage, "plain")]
    if cell.nearest:
        runs += [("strong", "\nNearest passage: "), *_quoted(cell.nearest, "muted")]
    return Box(runs, cells.tone(row, cell).replace("breach", "missing"))  # pale, behind prose


def _wording_runs(standard: Sequence[Passage], passages: Sequence[Passage]) -> list[StyledText]:
    alike = likeness(standard, passages)
    if alike == 1:
        return [("muted", "\nSame wording as the template")]
    runs = [("caution", "\nWording differs from the template")]
    if alike >= CLOSE:
        edits = [_edit(old, new) for old, new in changes(standard, passages)]
        if (more := len(edits) - _LISTED_CHANGES) > 0:
            edits[_LISTED_CHANGES:] = [f"and {more} more"]
        runs.append(("muted", ": " + "; ".join(edits)))
    return runs


def _edit(old: str, new: str) -> str:
    before, after = f"“{excerpt(old, 60)}”", f"“{excerpt(new, 60)}”"
    if old and new:
        return f"{before} → {after}"
    return f"adds {after}" if new else f"drops {before}"


def _quoted(passage: Passage, style: str) -> list[StyledText]:
    lines = re.split(r"[\r\n]+", unwrapped(passage.plain_text))
    text = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    return [("muted", f"[{passage.citation}] " if passage.citation else ""), (style, text)]


def _add_grid(
    book: Any,
    grid: Grid,
    topics: Sequence[ShownRow],
    names: Mapping[str, str],
    worded: Collection[str],
) -> None:
    """A row a document, so that filters and sorting work on a topic's values."""
    sheet = Sheet(book, "Grid", [28] + [20] * len(topics), most_lines=4)
    found = summary.counts(topics)
    legend = [f"{sign} {word}" for word, sign in cells.SIGNS.items() if found[word]]
    advice = ["Make corrections on the sheet Cells."] * cells.takes_corrections(grid)
    sheet.add_band("    ".join([f"{summary.tally(grid)}.", *legend, *advice]))
    if any(topic.section for topic in topics):
        groups = pairwise([None, *(topic.section for topic in topics)])
        sheet.add_row(
            [Box(style="band"), *(text_box("" if a == b else b, "band") for a, b in groups)]
        )
    headers = [_heading(t) + f"\n({t.rule})" * bool(t.rule) for t in topics]
    for column, topic in enumerate(topics, 1):
        sheet.outline_column(column, _outline(topic, topics))
    sheet.add_header([form.DOCUMENT, *map(form.clipped, headers)], frozen_columns=1)
    for id, name in names.items():
        boxes = (_grid_box(topic, topic.coverage[id], worded) for topic in topics)
        sheet.add_row([text_box(name, "label"), *boxes])
    sheet.add_filters()
    sheet.fit_across(10)


def _grid_box(row: Row, cell: Cell, worded: Collection[str]) -> Box:
    signs = "".join(f" {sign}" for sign in cells.signs(row, cell))
    if cell.value:
        return _value_box(cell.value, worded, cells.tone(row, cell), signs)
    place = cells.citations(cell.evidence[:1]) or cell.verdict.capitalize()
    return text_box(f"{cells.SYMBOLS[cell.verdict]} {place}{signs}", cells.tone(row, cell))


def _value_box(value: Value, worded: Collection[str], style: str = "plain", signs: str = "") -> Box:
    """A number or a date. Its unit and signs are only in its format, so sums and filters work.

    A duration counts days, so that it sorts, and reads as it was written if it is among `worded`.
    """
    label, figure = cells.value_label(value), cells.figure_of(value)
    after = f'"{rest}"' if (rest := cells.rate_label(value).replace('"', "") + signs) else ""
    if value.kind == "date" and len(value.normal) == len(_FIRST_DATE) and label >= _FIRST_DATE:
        return Box(date.fromisoformat(value.normal), style, f"yyyy-mm-dd{after}")
    if figure is None or figure.quantity is None or value.kind == "date":
        return text_box(label + signs, style)
    if value.kind == "duration":
        shown = f'"{label}{signs}"' if label in worded else f'General" days"{after}'
        return Box(round(float(figure.quantity) * _DAYS[figure.unit], 4), style, shown)
    places = max(cells.decimals(figure), 2 * (value.kind == "amount"))
    digits = "#,##0" + f".{'0' * places}" * bool(places)
    if value.kind == "percent":
        return Box(float(figure.quantity / 100), style, f"{digits}%{after}")
    currency = f'"{figure.unit} "' if value.kind == "amount" and figure.unit else ""
    return Box(float(figure.quantity), style, currency + digits + after)


def _add_cells(
    book: Any, grid: Grid, topics: Sequence[Row], names: Mapping[str, str], worded: Collection[str]
) -> None:
    """A row a cell. All that its correction needs stands in that row, and goes if the row goes."""
    given = defaultdict(list)
    for correction in grid.corrections:
        given[correction.digest, correction.topic].append(correction)
    earlier = {key: form.earlier_columns(corrections) for key, corrections in given.items()}
    widths = {form.DOCUMENT: 20, form.TOPIC: 20, "Verdict": 11, "Status": 14, "Confidence": 14}
    widths |= {"Value": 20, "Unit": 11} if any(topic.answer for topic in topics) else {}
    widths |= {"Rule": 22} if any(t.rule for t in topics) else {}
    widths |= {"Citation": 11, form.PASSAGE: 60}
    widths |= dict(zip(form.REVIEWER_COLUMNS.values(), (13, 36, 13, 26, 13), strict=True))
    widths |= {"Other passages": 60, form.HEADING: 20, "Group": 16, form.FILE: 30}
    widths |= {form.REFERENCE: 52}
    widths |= {h: 60 for columns in earlier.values() for h in columns if h not in widths}
    labels: dict[int | None, str] = {row.id: row.label for row in topics}
    sheet = Sheet(book, "Cells", list(widths.values()), most_lines=12)
    sheet.add_header(list(widths), frozen_columns=2, marked=form.REVIEWER_COLUMNS.values())
    for document in grid.documents:
        text = blank_out(document.text, document.comments)
        for row in topics:
            cell = row.coverage[document.id]
            texts = form.row_columns(names[document.id], document.id, document.digest, row.label)
            texts |= _passage_columns(cell, text, texts[form.REFERENCE])
            texts["Group"] = form.clipped(labels.get(row.parent, row.group) or "")
            texts |= earlier.get((document.digest, row.label), {}) if cell.corrected else {}
            boxes = _cell_boxes(row, cell, worded)
            boxes |= {h: text_box(texts.get(h), "entry") for h in form.REVIEWER_COLUMNS.values()}
            loud = form.DOCUMENT, form.TOPIC, form.PASSAGE if cell.evidence else ""
            sheet.add_row(
                [
                    boxes.get(h) or text_box(texts.get(h), "plain" if h in loud else "muted")
                    for h in widths
                ]
            )
    sheet.add_filters()
    column = list(widths).index(form.REVIEWER_COLUMNS["verdict"])
    choice = {"validate": "list", "source": list(VERDICTS), "input_message": _HELP["verdict"]}
    sheet.worksheet.data_validation(1, column, sheet.rows - 1, column, choice)
    sheet.worksheet.print_area(0, 0, sheet.rows - 1, column + len(form.REVIEWER_COLUMNS) - 1)
    sheet.fit_across(len(widths))


def _passage_columns(cell: Cell, text: str, reference: str) -> dict[str, str]:
    """A quote gives back only a figure that stands in it, so the reference keeps any other."""
    if (passage := cells.shown_passage(cell)) is None:
        return {}
    start, end = passage.span
    value = cell.value
    kept = ""
    if value and value.kind == "yes/no":
        kept = value.normal
    elif value and value.span and not start <= value.span[0] < end:
        kept = cells.value_label(value)
    others = (f"[{cells.cited(p)}] {excerpt(p.plain_text, 3_000)}" for p in cell.evidence[1:3])
    return {
        form.PASSAGE: form.findable(text[start:end], passage.plain_text),
        form.HEADING: form.clipped(passage.heading or ""),
        form.REFERENCE: f"{reference} {start} {kept}".strip(),
        "Other passages": "\n".join(others),
    }


def _cell_boxes(row: Row, cell: Cell, worded: Collection[str]) -> dict[str, Box]:
    passage, value = cells.shown_passage(cell), cell.value
    figure = cells.figure_of(value) if value and value.kind in ("amount", "duration") else None
    unit = figure and ("days" if figure.kind == "duration" else figure.unit)
    status = (
        ", ".join(cells.remarks(cell))
        + f": {cells.movement(cell).replace('Was', 'was', 1)}" * cell.moved
    )
    status += f": {cell.reason}" if cell.reason and not row.rule else ""
    status += f". {cells.model_remark(cell)}" * bool(cell.llm or cell.llm_error)
    rule_style = {"breach": "breach", "undecided": "unsure"}.get(cells.standing(row, cell) or "")
    citation = "Nearest " * (not cell.evidence) + passage.citation if passage else ""
    return {
        "Verdict": text_box(cell.verdict, "missing" if cells.is_gap(row, cell) else "plain"),
        "Status": text_box(form.clipped(status), "unsure" if cell.doubtful else "plain"),
        "Confidence": Box() if cell.confidence is None else Box(cell.confidence, "percent"),
        "Value": _value_box(value, worded) if value else Box(),
        "Unit": text_box(f"{unit or ''}{cells.rate_label(value)}".strip() if value else ""),
        "Rule": text_box(
            row.rule and form.clipped(cells.rule_outcome(row, cell)), rule_style or "plain"
        ),
        "Citation": text_box(citation.strip()),
    }


def _passage_boxes(grid: Grid, names: Mapping[str, str]) -> Iterator[list[Box]]:
    segments = (segment for document in grid.documents for segment in document.segments)
    for row, segment in zip(passage_rows(grid), segments, strict=True):
        yield [
            text_box(names[row["document"]]),
            Box(row["segment"] + 1, "number"),
            text_box("No counterpart: " * (segment.topic is None) + (row["label"] or "–")),
            Box() if segment.confidence is None else Box(segment.confidence, "percent"),
            text_box(segment.locator),
            text_box(segment.heading),
            Box(row["words"], "number"),
            text_box(segment.plain_text.strip().replace("\r\n", "\n")),
        ]
