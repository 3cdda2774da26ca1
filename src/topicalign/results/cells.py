"""The parts of a review: a cell for each document and topic, and the value that it gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from topicalign.documents.digest import content_digest
from topicalign.documents.document import Document, Span
from topicalign.results.passages import Passage, restored_place

ReviewVerdict = Literal["covered", "missing", "empty"]


@dataclass(frozen=True)
class Value:
    """An answer as the document writes it, and in its normal form.

    `span` is None for a value that a reviewer typed.
    """

    kind: str
    text: str
    span: Span | None
    normal: str

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"span": list(self.span) if self.span else None}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Value:
        span = saved.get("span")
        return cls(
            saved["kind"], saved["text"], (span[0], span[1]) if span else None, saved["normal"]
        )


@dataclass(frozen=True)
class Cell:
    """What one document says on one topic.

    `confidence` is the chance that the verdict and the first passage are right. `evidence` is best
    first, and `nearest` lets a reader check an absence. `meets` is None where the topic has no
    rule or the rule cannot be decided; `reason` says why it is broken or undecided. `moved` means
    that corrections of other documents changed the verdict or the first passage.
    """

    verdict: ReviewVerdict
    confidence: float = 1.0
    doubtful: bool = False
    evidence: tuple[Passage, ...] = ()
    nearest: Passage | None = None
    value: Value | None = None
    meets: bool | None = None
    reason: str | None = None
    corrected: bool = False
    note: str | None = None
    reviewer: str | None = None
    moved: bool = False

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "evidence": [passage.to_dict() for passage in self.evidence],
            "nearest": self.nearest.to_dict() if self.nearest else None,
            "value": self.value.to_dict() if self.value else None,
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Cell:
        nearest, value = saved.get("nearest"), saved.get("value")
        fields: dict[str, Any] = {
            key: saved[key] for key in cls.__dataclass_fields__ if key in saved
        } | {
            "evidence": tuple(Passage(**restored_place(p)) for p in saved["evidence"]),
            "nearest": Passage(**restored_place(nearest)) if nearest else None,
            "value": Value.from_dict(value) if value else None,
        }
        return cls(**fields)


@dataclass(frozen=True)
class ReviewTopic:
    """A checklist's topic, and each document's cell. `rule` is its rule in words."""

    id: int
    label: str
    coverage: Mapping[str, Cell] = field(repr=False)
    group: str | None = None
    description: str = ""
    answer: str | None = None
    rule: str | None = None
    forbidden: bool = False

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"coverage": {id: c.to_dict() for id, c in self.coverage.items()}}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> ReviewTopic:
        coverage = {id: Cell.from_dict(cell) for id, cell in saved["coverage"].items()}
        fields = {key: saved[key] for key in cls.__dataclass_fields__ if key in saved}
        fields["coverage"] = coverage
        return cls(**fields)


@dataclass(frozen=True)
class ReviewedDocument:
    """A document as it was reviewed. Every span of its cells indexes `text`."""

    id: str
    text: str = field(repr=False)
    language: str = "en"
    unread_pages: tuple[int, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    unread_parts: tuple[str, ...] = ()
    ocr_pages: tuple[int, ...] = ()

    @classmethod
    def of(cls, document: Document) -> ReviewedDocument:
        return cls(**{name: getattr(document, name) for name in cls.__dataclass_fields__})

    @cached_property
    def digest(self) -> str:
        """What a correction knows this document by, even after its file is renamed."""
        return content_digest(self.text)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "digest": self.digest,
            "text": self.text,
            "language": self.language,
            "unread_pages": list(self.unread_pages),
            "unread_parts": list(self.unread_parts),
            "ocr_pages": list(self.ocr_pages),
            "metadata": dict(self.metadata),
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> ReviewedDocument:
        return cls(
            saved["id"],
            saved.get("text", ""),
            saved.get("language", "en"),
            tuple(saved.get("unread_pages", ())),
            dict(saved.get("metadata", {})),
            tuple(saved.get("unread_parts", ())),
            tuple(saved.get("ocr_pages", ())),
        )
