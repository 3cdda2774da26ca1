"""The grid's page with a server behind it: it holds the documents, and its rows come later."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from threading import Lock
from typing import Any

from topicalign.checklists.builtin import CAVEAT, NAMES, builtin_checklist
from topicalign.corrections.record import Correction
from topicalign.report.grid import summary
from topicalign.report.grid.cells import shown_rows
from topicalign.report.grid.page import SCRIPTS, STYLES, grid_data, row_data, value_box
from topicalign.report.grid.wording import row_wording
from topicalign.report.reader import PageText, page_texts, reader_page
from topicalign.report.shell import render
from topicalign.results.grid import Grid, GridDocument, Row

_SCRIPTS = (
    "edits",
    "storage",
    "sending",
    "choosing",
    "correcting",
    "views",
    "following",
    "workspace",
)


class LivePage:
    def __init__(self, documents: Sequence[GridDocument]) -> None:
        self._grid, self._lock = Grid((), tuple(documents)), Lock()

    @cached_property
    def _texts(self) -> dict[str, PageText]:
        return {text.id: text for text in page_texts(self._grid.documents)}

    @cached_property
    def _data(self) -> dict[str, Any]:
        return grid_data(self._grid, (), {})

    def html(
        self, title: str, *, has_llm: bool, files: tuple[str, str], data: Mapping[str, object]
    ) -> str:
        body = render(
            "assets/page/workspace.html",
            title=title,
            tally="",
            cautions=summary.cautions(self._grid),
            facts=summary.run_facts(self._grid),
            is_form=True,
            has_couples=False,
            static_view="",
            has_llm=has_llm,
            files=files,
            builtins=map(builtin_checklist, NAMES),
            caveat=CAVEAT,
        )
        return reader_page(
            f"{title} · topicalign",
            body,
            styles=[*STYLES, "workspace"],
            scripts=[*SCRIPTS, *_SCRIPTS],
            data={**self._data, **data},
            is_served=True,
        )

    def update(
        self, rows: Sequence[Row], shown: Sequence[Correction], given: Sequence[Correction]
    ) -> dict[str, Any]:
        """The rows may lack cells. `shown` are the corrections that fit the documents."""
        grid = replace(self._grid, corrections=tuple(given))
        wordings = [row_wording(row, None) for row in shown_rows(grid, rows)]
        with self._lock:  # a text gathers the markup of the passages that are packed
            packed = [row_data(wording, self._texts, {}) for wording in wordings]
            markup = [text.markup() for text in self._texts.values()]
        return {
            "rows": packed,
            "markup": markup,
            "corrections": [correction.to_dict() for correction in shown],
            "valueBoxes": {row.answer: value_box(row.answer) for row in rows if row.answer},
        }
