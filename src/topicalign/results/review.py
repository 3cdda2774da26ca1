"""The result of `review`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from topicalign.corrections.record import Correction
from topicalign.errors import TopicAlignError
from topicalign.results.cells import ReviewedDocument, ReviewTopic
from topicalign.results.passages import FORMAT, Skipped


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

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "topics": [topic.to_dict() for topic in self.topics],
            "documents": [document.to_dict() for document in self.documents],
            "settings": dict(self.settings),
            "notes": list(self.notes),
            "skipped": [dict(vars(file)) for file in self.skipped],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Review:
        """Restore what `to_dict()` gave."""
        try:
            if saved["format"] > FORMAT:
                raise TopicAlignError(
                    f"This result has format {saved['format']}. Upgrade topicalign to open it."
                )
            return cls(
                tuple(map(ReviewTopic.from_dict, saved["topics"])),
                tuple(map(ReviewedDocument.from_dict, saved["documents"])),
                dict(saved.get("settings", {})),
                tuple(saved.get("notes", ())),
                tuple(Skipped(**file) for file in saved.get("skipped", ())),
            )
        except TopicAlignError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise TopicAlignError(
                f"This is not a whole review ({type(error).__name__}: {error}). "
                "Pass what Review.to_dict() or review --json gave."
            ) from error
