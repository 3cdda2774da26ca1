"""`Alignment` and `Review`: a grid, with the methods that hand it to the reports."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Self

from topicalign.corrections.file import spare_corrections, write_corrections
from topicalign.errors import TopicAlignError
from topicalign.results.codec import restored
from topicalign.results.grid import Cell, Grid, surest_first
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.api.model import TopicModel
    from topicalign.api.results import TermMap

# Releases 0.1 and 0.2 saved no `doubtful` in an alignment, and showed it below this confidence.
_FORMERLY_DOUBTFUL_BELOW = 0.6


class PublicGrid(Grid):
    @classmethod
    def of(cls, grid: Grid, **changes: Any) -> Self:
        return cls(**{f.name: getattr(grid, f.name) for f in fields(Grid)} | changes)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Restore what `to_dict()` gave."""
        grid = restored(saved, Grid, cls.__name__)
        is_old_alignment = "unmatched" in saved and "subtopics" not in saved
        return cls.of(_with_evidence_and_doubt(grid) if is_old_alignment else grid)

    def coverage_rows(self) -> list[dict[str, Any]]:
        """One flat row for each document and topic, ready for a data frame."""
        from topicalign.report.grid.rows import coverage_rows

        return coverage_rows(self)

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the page: one file that works offline. A checklist's cells can be corrected."""
        from topicalign.api.pages import write_grid_html

        spare_corrections(path)
        write_grid_html(self, path)

    def write_xlsx(self, path: str | os.PathLike[str]) -> None:
        """Write the workbook, in which a checklist's cells can be corrected."""
        from topicalign.report.grid.workbook import write_workbook

        # A workbook carries only the corrections that hold, so the rest need a file of their own.
        digests = {document.digest for document in self.documents}
        given = self.all_corrections
        spare_corrections(path, [c for c in given if c.digest in digests or not c.came_from(path)])
        write_workbook(self, path)

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """Write `coverage_rows()` as CSV."""
        from topicalign.report.grid.rows import write_csv

        spare_corrections(path)
        write_csv(self, path)

    def _repr_html_(self) -> str:
        from topicalign.report.grid.summary import grid_html

        return grid_html(self)

    def write_corrections(self, path: str | os.PathLike[str]) -> None:
        """Write all the run's corrections, merged, as one file. It quotes the documents."""
        write_corrections(self.all_corrections, path)


class Review(PublicGrid):
    """The result of `review`."""

    def __repr__(self) -> str:
        return f"Review({len(self.documents)} documents, {len(self.topics)} topics)"


@dataclass(frozen=True, repr=False)
class Alignment(PublicGrid):
    """The result of `align` and of `TopicModel.apply`."""

    _model: TopicModel | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        labels = ", ".join(repr(topic.label) for topic in self.topics[:8])
        more = ", ..." if len(self.topics) > 8 else ""
        documents, topics = (
            counted(len(self.documents), "document"),
            counted(len(self.topics), "topic"),
        )
        unmatched = counted(len(self.unmatched), "unmatched passage")
        return f"Alignment({documents}, {topics} [{labels}{more}], {unmatched})"

    @property
    def model(self) -> TopicModel:
        """The topics, ready to save or to apply to other documents."""
        if self._model is None:
            raise TopicAlignError(
                "This alignment has no model: it came from mi, wmi or from_dict. "
                'Align the documents with method="auto" to get one.'
            )
        return self._model

    def wording(self, topic: int | str, left: str, right: str) -> TermMap:
        """Couple two documents' terms within their passages on a topic.

        Spans index each document's whole text. The vectors are those that aligned the documents.
        """
        from topicalign.api.coupling import couple_pairs

        (terms,) = couple_pairs(self, [(self.topic(topic).id, left, right)])
        return terms

    def passage_rows(self) -> list[dict[str, Any]]:
        """One flat row a passage, ready for a data frame."""
        from topicalign.report.grid.rows import passage_rows

        return passage_rows(self)

    def write_checklist(self, path: str | os.PathLike[str]) -> None:
        """Write the topics as a checklist file, to rename, prune and pass back."""
        from topicalign.report.grid.checklist import write_checklist

        spare_corrections(path)
        write_checklist(self, path)


def _with_evidence_and_doubt(grid: Grid) -> Grid:
    def completed(cells: Mapping[str, Cell], topic: int | None) -> dict[str, Cell]:
        return {
            id: replace(
                cell,
                doubtful=cell.confidence is not None and cell.confidence < _FORMERLY_DOUBTFUL_BELOW,
                evidence=surest_first(s for s in grid.document(id).segments if s.topic == topic)
                if cell.verdict == "covered"
                else (),
            )
            for id, cell in cells.items()
        }

    return replace(
        grid,
        topics=tuple(replace(t, coverage=completed(t.coverage, t.id)) for t in grid.topics),
        unmatched=tuple(
            replace(u, coverage=u.coverage and completed(u.coverage, None)) for u in grid.unmatched
        ),
    )
