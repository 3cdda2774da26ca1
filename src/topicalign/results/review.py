"""The result of `review`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from topicalign.corrections.record import Correction
from topicalign.results.cells import Cell, ReviewedDocument, ReviewTopic
from topicalign.results.lookup import find_document, find_topic
from topicalign.results.passages import FORMAT, Skipped
from topicalign.results.restoring import restoring


@dataclass(frozen=True, repr=False)
class Review:
    """Topics in the checklist's order, and documents in the order given.

    `settings` records the options of the run, and `notes` what a reader should know of it.
    `corrections` are all that the run was given, those of other documents too.
    """

    topics: tuple[ReviewTopic, ...]
    documents: tuple[ReviewedDocument, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    corrections: tuple[Correction, ...] = ()

    def __repr__(self) -> str:
        return f"Review({len(self.documents)} documents, {len(self.topics)} topics)"

    def topic(self, topic: int | str) -> ReviewTopic:
        """The topic with this id, or this label in any letter case."""
        return find_topic(self.topics, topic)

    def document(self, id: str) -> ReviewedDocument:
        return find_document(self._documents, id)

    @cached_property
    def _documents(self) -> dict[str, ReviewedDocument]:
        return {document.id: document for document in self.documents}

    def cell(self, topic: int | str, document: str) -> Cell:
        """What one document says on one topic."""
        return self.topic(topic).coverage[self.document(document).id]

    def coverage_rows(self) -> list[dict[str, Any]]:
        """One flat row for each document and topic, ready for a data frame."""
        from topicalign.report.rows import review_rows

        return review_rows(self)

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the page, in which a reviewer can correct cells: one file that works offline."""
        from topicalign.report.review_page import write_review_page

        write_review_page(self, path)

    def write_xlsx(self, path: str | os.PathLike[str]) -> None:
        """Write the workbook, in which a reviewer can correct cells."""
        from topicalign.report.review_workbook import write_review_workbook

        write_review_workbook(self, path)

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """Write `coverage_rows()` as CSV."""
        from topicalign.report.csv_file import write_rows

        write_rows(self.coverage_rows(), path)

    def write_corrections(self, path: str | os.PathLike[str]) -> None:
        """Write all the run's corrections, merged, as one file. It quotes the documents."""
        from topicalign.corrections.file import write_corrections

        write_corrections(self.corrections, path)

    def _repr_html_(self) -> str:
        from topicalign.report.notebook import review_html

        return review_html(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "topics": [topic.to_dict() for topic in self.topics],
            "documents": [document.to_dict() for document in self.documents],
            "settings": dict(self.settings),
            "notes": list(self.notes),
            "skipped": [dict(vars(file)) for file in self.skipped],
            "corrections": [correction.to_dict() for correction in self.corrections],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Review:
        """Restore what `to_dict()` gave."""
        with restoring(saved, "Review", "review"):
            return cls(
                tuple(map(ReviewTopic.from_dict, saved["topics"])),
                tuple(map(ReviewedDocument.from_dict, saved["documents"])),
                dict(saved.get("settings", {})),
                tuple(saved.get("notes", ())),
                tuple(Skipped(**file) for file in saved.get("skipped", ())),
                tuple(map(Correction.from_dict, saved.get("corrections", ()))),
            )
