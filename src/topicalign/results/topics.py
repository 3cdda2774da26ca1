"""The parts of an alignment: topics, verdicts, and each document's passages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from topicalign.results.passages import Passage

Verdict = Literal["covered", "mentioned", "missing", "empty"]

# Below this confidence a verdict is about as likely wrong as right.
DOUBTFUL_BELOW = 0.6


@dataclass(frozen=True)
class Coverage:
    """What one document says on one topic. `nearest` lets a reader check an absence."""

    verdict: Verdict
    confidence: float | None = None
    nearest: Passage | None = None

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL_BELOW

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "confidence": self.confidence,
            "nearest": self.nearest.to_dict() if self.nearest else None,
        }


def _coverage_dict(coverage: Mapping[str, Coverage]) -> dict[str, Any]:
    return {document: cell.to_dict() for document, cell in coverage.items()}


@dataclass(frozen=True)
class Topic:
    """A subject and each document's verdict on it. `group` is a template's enclosing section."""

    id: int
    label: str
    keywords: tuple[str, ...]
    coverage: Mapping[str, Coverage] = field(repr=False)
    group: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.label,
            "keywords": list(self.keywords),
            "group": self.group,
            "coverage": _coverage_dict(self.coverage),
        }


@dataclass(frozen=True, kw_only=True)
class AlignedSegment(Passage):
    """A passage and its topic's id, which is None where it has no counterpart."""

    topic: int | None
    confidence: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"topic": self.topic, "confidence": self.confidence}


@dataclass(frozen=True)
class AlignedDocument:
    """One document's segments, which tile its text."""

    id: str
    segments: tuple[AlignedSegment, ...] = field(repr=False)
    language: str = "en"
    unread_pages: tuple[int, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    unread_parts: tuple[str, ...] = ()
    ocr_pages: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "language": self.language,
            "unread_pages": list(self.unread_pages),
            "unread_parts": list(self.unread_parts),
            "ocr_pages": list(self.ocr_pages),
            "metadata": dict(self.metadata),
            "segments": [segment.to_dict() for segment in self.segments],
        }


@dataclass(frozen=True)
class Unmatched:
    """A passage with no topic: segment number `segment` of `document`.

    `coverage` holds the other documents' verdicts on it, or None in a large collection.
    """

    document: str
    segment: int
    label: str
    coverage: Mapping[str, Coverage] | None = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "document": self.document,
            "segment": self.segment,
            "label": self.label,
            "coverage": None if self.coverage is None else _coverage_dict(self.coverage),
        }
