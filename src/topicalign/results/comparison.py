"""The result of `compare`."""

from dataclasses import dataclass
from typing import Literal

from topicalign.documents.document import Link, Span
from topicalign.results.codec import Plain, Result
from topicalign.results.passages import Passage

Kind = Literal["added", "removed", "reworded", "moved"]
Detail = Literal["retitled", "split", "merged", "rewritten", "renamed", "margin", "contents"]


@dataclass(frozen=True)
class Edit:
    """The words at `old` became those at `new`. An empty span says where there were none."""

    old: Span
    new: Span


@dataclass(frozen=True)
class Highlight:
    """An edit that a reviewer wants first. A side is None where a figure only came or went.

    `kind` is amount, percent, duration, date, place, number, sign, unit, reference, column, link,
    negation or modal.
    """

    kind: str
    old: Span | None
    new: Span | None


@dataclass(frozen=True, kw_only=True)
class Change(Plain):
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

    @property
    def is_aside(self) -> bool:
        """Whether it is in a header, a footer or a table of contents, outside the text's flow."""
        return "margin" in self.details or "contents" in self.details


@dataclass(frozen=True, kw_only=True, repr=False)
class ComparedDocument(Plain):
    """One version. `paragraphs` has where each one starts.

    `ignored` is outside the text's flow: `markup`, `contents`, page numbers, and headers and
    footers, of which `margins` has each once.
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
    markup: tuple[Span, ...] = ()
    margins: tuple[Span, ...] = ()
    contents: tuple[Span, ...] = ()
    tables: tuple[Span, ...] = ()
    links: tuple[Link, ...] = ()

    def __repr__(self) -> str:
        return f"ComparedDocument(id={self.id!r}, {len(self.text):,} characters)"


@dataclass(frozen=True, repr=False)
class Comparison(Result):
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
