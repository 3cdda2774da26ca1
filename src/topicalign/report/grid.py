"""An alignment as rows of cells: what the page, the workbook and the tables all show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from topicalign.results import grid
    from topicalign.results.grid import (
        AlignedSegment,
        Grid,
        GridDocument,
        Unmatched,
        Verdict,
    )
    from topicalign.results.passages import Passage

# Each verdict has a shape of its own, so that a grid reads without colour.
SYMBOLS = {"covered": "✓", "mentioned": "◐", "missing": "✕", "empty": "–"}


@dataclass(frozen=True)
class Cell:
    """What one document says on one row. `doubt` is why to check the verdict, if there is cause."""

    document: GridDocument
    verdict: Verdict
    confidence: float | None = None
    doubt: str | None = None
    passages: tuple[Passage, ...] = ()
    nearest: Passage | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(passage.text.strip() for passage in self.passages)

    @property
    def heading(self) -> str:
        """Such as "✕ Missing"."""
        return f"{SYMBOLS[self.verdict]} {self.verdict.capitalize()}"

    @property
    def citation(self) -> str:
        return "; ".join(dict.fromkeys(p.citation for p in self.passages if p.citation))


@dataclass(frozen=True)
class Row:
    """A topic, or an unmatched passage of the document `only_in`.

    `cells` maps documents' ids, in order. In a large collection an unmatched passage was not
    sought in the other documents, and has its own cell alone.
    """

    label: str
    cells: Mapping[str, Cell]
    topic: int | None = None
    keywords: tuple[str, ...] = ()
    group: str | None = None
    only_in: str | None = None

    @property
    def covering(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.passages]


def grid_rows(alignment: Grid) -> list[Row]:
    """The topics in order, then the unmatched passages."""
    passages: dict[tuple[int | None, str], list[AlignedSegment]] = defaultdict(list)
    for document in alignment.documents:
        for segment in document.segments:
            passages[segment.topic, document.id].append(segment)
    rows = []
    for topic in alignment.topics:
        cells = {
            d.id: _cell(d, topic.coverage[d.id], tuple(passages[topic.id, d.id]))
            for d in alignment.documents
        }
        rows.append(Row(topic.label, cells, topic.id, topic.keywords, topic.group))
    return rows + [_unmatched_row(alignment, passage) for passage in alignment.unmatched]


def _unmatched_row(alignment: Grid, unmatched: Unmatched) -> Row:
    owner = alignment.document(unmatched.document)
    segment = owner.segments[unmatched.segment]
    others = unmatched.coverage or {}
    cells = {}
    for document in alignment.documents if others else [owner]:
        if document is owner:
            cells[owner.id] = Cell(owner, "covered", segment.confidence, passages=(segment,))
        elif document.id in others:
            cells[document.id] = _cell(document, others[document.id])
    return Row(unmatched.label, cells, only_in=owner.id)


def _cell(
    document: GridDocument, coverage: grid.Cell, passages: tuple[AlignedSegment, ...] = ()
) -> Cell:
    doubt = None
    if coverage.verdict == "missing" and (document.unread_pages or document.unread_parts):
        doubt = "part of the file could not be read"
    elif coverage.doubtful:
        doubt = "low confidence"
    return Cell(document, coverage.verdict, coverage.confidence, doubt, passages, coverage.nearest)
