"""Results as small static HTML, for notebooks and for readers whose viewer runs no script."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from topicalign.documents.ocr.notes import ocr_notes
from topicalign.report import review_cells, review_summary, summary
from topicalign.report.grid import SYMBOLS, grid_rows
from topicalign.report.names import short_ids
from topicalign.report.phrases import excerpt, segment_label
from topicalign.report.shell import render
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.results.grid import Grid
    from topicalign.results.segmentation import Segmentation
    from topicalign.results.shared import SharedTopics

# A notebook keeps its outputs, so a view stays small however large the result.
_MOST_ROWS = 60
_MOST_COLUMNS = 10


def alignment_html(alignment: Grid) -> str:
    rows = grid_rows(alignment)
    return view(
        "alignment",
        title=summary.title(alignment),
        tally=summary.tally(alignment, rows),
        notes=summary.cautions(alignment),
        rows=rows,
        names=summary.document_names(alignment),
        unmatched_title=summary.unmatched_title(alignment),
        verdicts=lambda row: Counter(cell.verdict for cell in row.cells.values()),
    )


def review_html(review: Grid) -> str:
    return view(
        "review",
        title=review_summary.title(review),
        tally=review_summary.tally(review),
        notes=summary.cautions(review),
        rows=review.topics,
        names=summary.document_names(review),
        symbols=SYMBOLS,
        cells=review_cells,
        counts=review_summary.counts,
    )


def segmentation_html(segmentation: Segmentation) -> str:
    unread = ", ".join(map(str, segmentation.unread_pages))
    return view(
        "segmentation",
        title=segmentation.id,
        tally=counted(len(segmentation.segments), "segment"),
        notes=[f"Pages that could not be read: {unread}."] * bool(unread)
        + ocr_notes([segmentation]),
        rows=segmentation.segments,
        label=segment_label,
    )


def shared_html(shared: SharedTopics) -> str:
    return view(
        "shared",
        title=counted(len(shared.documents), "document"),
        tally=f"{counted(len(shared.pairs), 'pair')} with shared topics",
        notes=[*shared.notes, *(f"Skipped {file.path}: {file.cause}" for file in shared.skipped)],
        rows=shared.groups,
        keywords=shared.keywords,
        names=short_ids(shared.documents),
    )


def view(name: str, **values: object) -> str:
    return render(
        f"assets/notebook/{name}.html",
        most_rows=_MOST_ROWS,
        most_columns=_MOST_COLUMNS,
        excerpt=excerpt,
        **values,
    )
