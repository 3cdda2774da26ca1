"""The result of `compare`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from topicalign.documents.document import Span
from topicalign.results.passages import FORMAT, Passage, restored_place
from topicalign.results.restoring import restoring

Kind = Literal["added", "removed", "reworded", "moved"]
Detail = Literal["retitled", "split", "merged", "rewritten", "renamed"]


@dataclass(frozen=True)
class Edit:
    """The words at `old` became those at `new`. An empty span says where there were none."""

    old: Span
    new: Span


@dataclass(frozen=True)
class Highlight:
    """A changed figure, negation or modal verb. A side is None where a figure only came or went.

    `kind` is amount, percent, duration, date, place, number, negation or modal.
    """

    kind: str
    old: Span | None
    new: Span | None


@dataclass(frozen=True, kw_only=True)
class Change:
    """One clause that was added, removed, reworded or moved, or one term renamed throughout.

    `position` is where the old passage would stand in the new text.
    """

    kind: Kind
    label: str
    old: Passage | None
    new: Passage | None
    edits: tuple[Edit, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    details: tuple[Detail, ...] = ()
    position: int = 0

    @property
    def is_rename(self) -> bool:
        """Its edits are the term's uses, and its passages run from the first to the last."""
        return "renamed" in self.details

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "label": self.label,
            "old": self.old and self.old.to_dict(),
            "new": self.new and self.new.to_dict(),
            "edits": [_saved_spans(edit) for edit in self.edits],
            "highlights": [{"kind": h.kind} | _saved_spans(h) for h in self.highlights],
            "details": list(self.details),
            "position": self.position,
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class ComparedDocument:
    """One version. `ignored` is not wording, and `paragraphs` has where each one starts.

    `unchecked` passages were not compared, as their place in the other version was not read.
    """

    id: str
    text: str
    ignored: tuple[Span, ...] = ()
    paragraphs: tuple[int, ...] = ()
    headings: tuple[Span, ...] = ()
    unread_pages: tuple[int, ...] = ()
    unread_parts: tuple[str, ...] = ()
    ocr_pages: tuple[int, ...] = ()
    unchecked: tuple[Passage, ...] = ()

    def __repr__(self) -> str:
        return f"ComparedDocument(id={self.id!r}, {len(self.text):,} characters)"

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.text,
            "ignored": [list(span) for span in self.ignored],
            "paragraphs": list(self.paragraphs),
            "headings": [list(span) for span in self.headings],
            "unread_pages": list(self.unread_pages),
            "unread_parts": list(self.unread_parts),
            "ocr_pages": list(self.ocr_pages),
            "unchecked": [passage.to_dict() for passage in self.unchecked],
        }


@dataclass(frozen=True, repr=False)
class Comparison:
    """What changed between two versions, in the reading order of the new one.

    `renumbered` counts the clauses in which nothing changed but the number.
    """

    old: ComparedDocument
    new: ComparedDocument
    changes: tuple[Change, ...]
    renumbered: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Comparison({self.old.id!r}, {self.new.id!r}, {len(self.changes)} changes)"

    @property
    def is_complete(self) -> bool:
        """Whether all of both files was read, so that `changes` has every change."""
        return not any(own.unread_pages or own.unread_parts for own in (self.old, self.new))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "changes": [change.to_dict() for change in self.changes],
            "renumbered": self.renumbered,
            "notes": list(self.notes),
            "old": self.old.to_dict(),
            "new": self.new.to_dict(),
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Comparison:
        """Restore what `to_dict()` gave."""
        with restoring(saved, "Comparison", "compare"):
            return cls(
                _restored_document(saved["old"]),
                _restored_document(saved["new"]),
                tuple(map(_restored_change, saved["changes"])),
                saved["renumbered"],
                tuple(saved["notes"]),
            )

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the redline: one file that works offline."""
        from topicalign.report.comparison.page import write_redline

        write_redline(self, path)

    def write_xlsx(self, path: str | os.PathLike[str]) -> None:
        """Write a workbook with a row for each change."""
        from topicalign.report.comparison.workbook import write_changes

        write_changes(self, path)

    def _repr_html_(self) -> str:
        from topicalign.report.comparison.page import notebook_html

        return notebook_html(self)


def _saved_spans(pair: Edit | Highlight) -> dict[str, Any]:
    return {"old": pair.old and list(pair.old), "new": pair.new and list(pair.new)}


def _span(saved: list[int]) -> Span:
    start, end = saved
    return start, end


def _restored_change(saved: Mapping[str, Any]) -> Change:
    return Change(
        kind=saved["kind"],
        label=saved["label"],
        old=saved["old"] and Passage(**restored_place(saved["old"])),
        new=saved["new"] and Passage(**restored_place(saved["new"])),
        edits=tuple(Edit(_span(edit["old"]), _span(edit["new"])) for edit in saved["edits"]),
        highlights=tuple(
            Highlight(
                own["kind"], own["old"] and _span(own["old"]), own["new"] and _span(own["new"])
            )
            for own in saved["highlights"]
        ),
        details=tuple(saved["details"]),
        position=saved["position"],
    )


def _restored_document(saved: Mapping[str, Any]) -> ComparedDocument:
    return ComparedDocument(
        id=saved["id"],
        text=saved["text"],
        ignored=tuple(map(_span, saved["ignored"])),
        paragraphs=tuple(saved["paragraphs"]),
        headings=tuple(map(_span, saved["headings"])),
        unread_pages=tuple(saved["unread_pages"]),
        unread_parts=tuple(saved["unread_parts"]),
        ocr_pages=tuple(saved["ocr_pages"]),
        unchecked=tuple(Passage(**restored_place(own)) for own in saved["unchecked"]),
    )
