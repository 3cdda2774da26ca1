"""A review's page, in which a reviewer can correct cells."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from topicalign.corrections.record import FORMAT, NO_VALUE
from topicalign.report import grid, review_summary, summary
from topicalign.report.notebook import review_html
from topicalign.report.page import GRID_SCRIPTS, GRID_STYLES, reader_page
from topicalign.report.page_data import GRID_CONSTANTS, row_data
from topicalign.report.page_text import PageText, page_texts, without_blanks
from topicalign.report.review_cells import value_label
from topicalign.report.shell import render, write_page
from topicalign.report.wording import row_wording

if TYPE_CHECKING:
    from topicalign.results.grid import Cell, Grid, GridDocument, Row

_SCRIPTS = ("review", "edits", "corrections_file", "choosing", "correcting", "views")


def write_review_page(review: Grid, path: str | os.PathLike[str]) -> None:
    title = review_summary.title(review)
    has_rules = any(topic.rule for topic in review.topics)
    has_moved = review_summary.counts(review.topics)["moved"] > 0
    filters = ["All", "Missing", *["Breaches"] * has_rules, "Doubtful", "Corrected"]
    body = render(
        "assets/page/review.html",
        title=title,
        tally=review_summary.tally(review),
        cautions=summary.cautions(review),
        facts=review_summary.run_facts(review),
        filters=filters + ["Moved"] * has_moved,
        has_rules=has_rules,
        symbols=grid.SYMBOLS,
        static_view=review_html(review),
    )
    html = reader_page(
        title,
        body,
        styles=[*GRID_STYLES, "review"],
        scripts=[*GRID_SCRIPTS, *_SCRIPTS],
        data=_data(review),
    )
    write_page(html, path)


def _data(review: Grid) -> dict[str, Any]:
    texts = {text.id: text for text in page_texts(review.documents)}
    rows = [_row(review, topic, texts) for topic in review.topics]
    corrections = [correction.to_dict() for correction in review.corrections]
    digests = [document.digest for document in review.documents]
    return GRID_CONSTANTS | {
        "documents": [texts[d.id].to_data() | {"digest": d.digest} for d in review.documents],
        "rows": rows,
        "corrections": corrections,
        "correctionsFormat": FORMAT,
        "noValue": NO_VALUE,
        # The browser keeps the reviewer's work under this name.
        "run": sha256(json.dumps([digests, rows, corrections]).encode()).hexdigest()[:16],
    }


def _row(review: Grid, topic: Row, texts: Mapping[str, PageText]) -> dict[str, Any]:
    once_corrected = {c.document for c in review.corrections if c.topic == topic.label}
    cells = {
        d.id: _grid_cell(d, topic.coverage[d.id], was_corrected=d.id in once_corrected)
        for d in review.documents
    }
    wording = row_wording(grid.Row(topic.label, cells, topic.id, group=topic.group))
    own_fields = {id: _own_fields(topic.coverage[id], texts[id]) or None for id in cells}
    about = {
        "description": topic.description,
        "answer": topic.answer,
        "rule": topic.rule,
        "forbidden": topic.forbidden or None,
    }
    return row_data(wording, texts, {}, own_fields) | without_blanks(about)


def _grid_cell(document: GridDocument, cell: Cell, *, was_corrected: bool) -> grid.Cell:
    # A reviewer's word needs no odds beside it.
    confidence = None if cell.corrected or cell.verdict == "empty" else cell.confidence
    doubt = _cause_of_doubt(document, cell, was_corrected) if cell.doubtful else None
    return grid.Cell(document, cell.verdict, confidence, doubt, cell.evidence, cell.nearest)


def _cause_of_doubt(document: GridDocument, cell: Cell, was_corrected: bool) -> str:
    if cell.corrected:
        return "its corrections need another look"
    if was_corrected:
        return "the text has changed since it was corrected"
    if cell.verdict == "missing" and (document.unread_pages or document.unread_parts):
        return "part of the file could not be read"
    return "check the passage and its value" if cell.value else "low confidence"


def _own_fields(cell: Cell, text: PageText) -> dict[str, Any]:
    value = cell.value
    return without_blanks(
        {
            "evidence": [text.passage(passage, passage.heading) for passage in cell.evidence],
            "nearestHeading": cell.nearest.heading if cell.nearest else None,
            "value": value_label(value) if value else None,
            "valueSpan": text.units(value.span) if value and value.span else None,
            "meets": cell.meets,
            "reason": cell.reason,
            "corrected": cell.corrected or None,
            "note": cell.note,
            "reviewer": cell.reviewer,
            "moved": cell.moved or None,
        }
    )
