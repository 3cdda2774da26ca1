"""The pages of an alignment and of segmentations."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from topicalign.report import summary
from topicalign.report.couples import Couples
from topicalign.report.grid import SYMBOLS
from topicalign.report.notebook import alignment_html
from topicalign.report.page_data import alignment_data, segmentation_data
from topicalign.report.shell import page, render, write_page
from topicalign.report.wording import RowWording
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.results.grid import Grid
    from topicalign.results.segmentation import Segmentation

_READER_STYLES = ("frame", "reader")
_READER_SCRIPTS = ("dom", "history", "documents", "search", "keyboard", "reader")
GRID_STYLES = ("verdicts", "grid", "collection", "compare")
GRID_SCRIPTS = ("cells", "grid_cell", "grid", "diff", "figure_marks", "columns", "compare")


def write_alignment_page(
    alignment: Grid,
    wordings: Sequence[RowWording],
    couples: Couples,
    path: str | os.PathLike[str],
) -> None:
    title = summary.title(alignment)
    has_template = alignment.template is not None
    body = render(
        "assets/page/alignment.html",
        title=title,
        tally=summary.tally(alignment, [wording.row for wording in wordings]),
        cautions=summary.cautions(alignment),
        facts=summary.run_facts(alignment),
        filters=["All", "Gaps", "Missing", *["Added", "Reworded"] * has_template, "Doubtful"],
        has_template=has_template,
        symbols=SYMBOLS,
        static_view=alignment_html(alignment),
    )
    html = reader_page(
        title,
        body,
        styles=["strip", *GRID_STYLES],
        scripts=["strip", *GRID_SCRIPTS, "alignment", "views"],
        data=alignment_data(alignment, wordings, couples),
    )
    write_page(html, path)


def write_segmentation_page(
    segmentations: Iterable[Segmentation], path: str | os.PathLike[str]
) -> None:
    results = list(segmentations)
    title = f"{counted(len(results), 'document')} split by topic"
    body = render(
        "assets/page/segmentation.html",
        title=title,
        tally=counted(sum(len(result.segments) for result in results), "segment"),
    )
    html = reader_page(
        title,
        body,
        styles=["strip", "outline"],
        scripts=["strip", "outline"],
        data=segmentation_data(results),
    )
    write_page(html, path)


def reader_page(
    title: str, body: str, *, styles: Sequence[str], scripts: Sequence[str], data: object
) -> str:
    """A page with a search box and a reader. Its own styles and scripts are in `assets/page`."""
    return page(
        title,
        body,
        styles=[f"assets/page/{name}.css" for name in (*_READER_STYLES, *styles)],
        scripts=[f"assets/page/{name}.js" for name in (*_READER_SCRIPTS, *scripts)],
        data=data,
    )
