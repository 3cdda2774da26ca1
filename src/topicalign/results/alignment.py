"""The result of `align` and of `TopicModel.apply`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from topicalign.errors import TopicAlignError
from topicalign.results.lookup import find_document, find_topic
from topicalign.results.passages import FORMAT, Passage, Skipped, restored_place
from topicalign.results.restoring import restoring
from topicalign.results.topics import AlignedDocument, AlignedSegment, Coverage, Topic, Unmatched
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.api.model import TopicModel
    from topicalign.results.paper import PaperTrace
    from topicalign.results.terms import TermMap


@dataclass(frozen=True, repr=False)
class Alignment:
    """Topics in their usual order, and documents in the order given.

    `settings` records the options of the run, and `notes` what a reader should know of it.
    `template` is the id of the template, which is then the first document.
    """

    topics: tuple[Topic, ...]
    documents: tuple[AlignedDocument, ...]
    unmatched: tuple[Unmatched, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    template: str | None = None
    paper: PaperTrace | None = None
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

    def topic(self, topic: int | str) -> Topic:
        """The topic with this id, or this label in any letter case."""
        return find_topic(self.topics, topic)

    def document(self, id: str) -> AlignedDocument:
        return find_document(self._documents, id)

    @cached_property
    def _documents(self) -> dict[str, AlignedDocument]:
        return {document.id: document for document in self.documents}

    def passages(self, topic: int | str, document: str) -> tuple[AlignedSegment, ...]:
        """What one document says on one topic."""
        wanted = self.topic(topic).id
        return tuple(s for s in self.document(document).segments if s.topic == wanted)

    def wording(self, topic: int | str, left: str, right: str) -> TermMap:
        """Couple two documents' terms within their passages on a topic.

        Spans index each document's whole text. The vectors are those that aligned the documents.
        """
        from topicalign.api.coupling import couple_passages

        return couple_passages(self, self.topic(topic).id, left, right)

    def passage_rows(self) -> list[dict[str, Any]]:
        """One flat row a passage, ready for a data frame."""
        from topicalign.report.rows import passage_rows

        return passage_rows(self)

    def coverage_rows(self) -> list[dict[str, Any]]:
        """One flat row for each document and topic, ready for a data frame."""
        from topicalign.report.rows import coverage_rows

        return coverage_rows(self)

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the review page: one file that works offline."""
        from topicalign.api.pages import write_alignment_html

        write_alignment_html(self, path)

    def write_xlsx(self, path: str | os.PathLike[str]) -> None:
        """Write the review workbook."""
        from topicalign.report.workbook import write_workbook

        write_workbook(self, path)

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """Write `coverage_rows()` as CSV."""
        from topicalign.report.csv_file import write_csv

        write_csv(self, path)

    def write_checklist(self, path: str | os.PathLike[str]) -> None:
        """Write the topics as a checklist file, to rename, prune and pass back."""
        from topicalign.report.checklist_file import write_checklist

        write_checklist(self, path)

    def _repr_html_(self) -> str:
        from topicalign.report.notebook import alignment_html

        return alignment_html(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "topics": [topic.to_dict() for topic in self.topics],
            "documents": [document.to_dict() for document in self.documents],
            "unmatched": [passage.to_dict() for passage in self.unmatched],
            "settings": dict(self.settings),
            "notes": list(self.notes),
            "skipped": [dict(vars(file)) for file in self.skipped],
            "template": self.template,
            "paper": self.paper.to_dict() if self.paper else None,
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Alignment:
        """Restore what `to_dict()` gave. The result has no model."""
        from topicalign.results.paper import PaperTrace

        with restoring(saved, "Alignment", "align"):
            return cls(
                tuple(map(_restored_topic, saved["topics"])),
                tuple(map(_restored_document, saved["documents"])),
                tuple(map(_restored_unmatched, saved["unmatched"])),
                dict(saved.get("settings", {})),
                tuple(saved.get("notes", ())),
                tuple(Skipped(**file) for file in saved.get("skipped", ())),
                saved.get("template"),
                PaperTrace.from_dict(saved["paper"]) if saved.get("paper") else None,
            )


def _restored_coverage(saved: Mapping[str, Any]) -> dict[str, Coverage]:
    return {
        document: Coverage(
            cell["verdict"],
            cell.get("confidence"),
            Passage(**restored_place(cell["nearest"])) if cell.get("nearest") else None,
        )
        for document, cell in saved.items()
    }


def _restored_topic(saved: Mapping[str, Any]) -> Topic:
    coverage = _restored_coverage(saved["coverage"])
    return Topic(
        saved["id"], saved["label"], tuple(saved["keywords"]), coverage, saved.get("group")
    )


def _restored_document(saved: Mapping[str, Any]) -> AlignedDocument:
    segments = tuple(
        AlignedSegment(**restored_place(s), topic=s["topic"], confidence=s.get("confidence"))
        for s in saved["segments"]
    )
    return AlignedDocument(
        saved["id"],
        segments,
        saved.get("language", "en"),
        tuple(saved.get("unread_pages", ())),
        dict(saved.get("metadata", {})),
        tuple(saved.get("unread_parts", ())),
        tuple(saved.get("ocr_pages", ())),
    )


def _restored_unmatched(saved: Mapping[str, Any]) -> Unmatched:
    coverage = None if saved["coverage"] is None else _restored_coverage(saved["coverage"])
    return Unmatched(saved["document"], saved["segment"], saved["label"], coverage)
