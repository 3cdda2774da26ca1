"""The review page and the segment page."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from topicalign.report import summary
from topicalign.report.couples import Couples
from topicalign.report.grid import SYMBOLS, grid_rows
from topicalign.report.notebook import alignment_html
from topicalign.report.page_data import alignment_data, segmentation_data
from topicalign.report.shell import page, render, write_page
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.results.alignment import Alignment
    from topicalign.results.segmentation import Segmentation

_SHARED_STYLES = ("frame", "reader", "strip")
_SHARED_SCRIPTS = ("dom", "documents", "search", "keyboard", "reader", "strip")


def write_alignment_page(
    alignment: Alignment, couples: Couples, path: str | os.PathLike[str]
) -> None:
    rows = grid_rows(alignment)
    title = summary.title(alignment)
    body = render(
        "assets/page/alignment.html",
        title=title,
        tally=summary.tally(alignment, rows),
        cautions=summary.cautions(alignment),
        facts=summary.run_facts(alignment),
        has_template=alignment.template is not None,
        symbols=SYMBOLS,
        static_view=alignment_html(alignment),
    )
    html = page(
        title,
        body,
        styles=_files("css", "verdicts", "grid", "collection", "compare"),
        scripts=_files("js", "cells", "grid", "diff", "figures", "columns", "compare", "alignment"),
        data=alignment_data(alignment, rows, couples),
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
    html = page(
        title,
        body,
        styles=_files("css", "outline"),
        scripts=_files("js", "outline"),
        data=segmentation_data(results),
    )
    write_page(html, path)


def _files(kind: str, *own: str) -> Sequence[str]:
    shared = _SHARED_SCRIPTS if kind == "js" else _SHARED_STYLES
    return [f"assets/page/{name}.{kind}" for name in (*shared, *own)]
