"""One correction: what a reviewer decided about one document and one topic."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from topicalign.text.plurals import clipped_line

FORMAT = 1
VERDICTS = ("covered", "missing")
WITHDRAWN = "withdrawn"  # in place of the verdict, on a copy of a correction that was taken back
NO_VALUE = "none"  # as a corrected value: the passage gives no answer
_SHORT_QUOTE = 50


@dataclass(frozen=True)
class Rejected:
    """A passage that the reviewer was shown and turned down."""

    text: str
    heading: str | None = None


@dataclass(frozen=True)
class Correction:
    """A verdict, with all that is needed to keep it and to learn from it without its document.

    `digest` identifies the text that the reviewer saw. `heading` and `start` say where the quote
    stood, which chooses between its repeats. `value` is the answer as a person writes it.
    `revision` puts it beyond the reach of withdrawals with a lower one.
    `origin` is the file and row that it was read from, for messages.
    """

    document: str
    topic: str
    verdict: Literal["covered", "missing", "withdrawn"]
    digest: str | None = None
    quote: str | None = None
    heading: str | None = None
    start: int | None = None
    rejected: tuple[Rejected, ...] = ()
    value: str | None = None
    note: str | None = None
    reviewer: str | None = None
    revision: int | None = None
    origin: str = field(default="", compare=False)

    @property
    def short_quote(self) -> str:
        """The quote's start, for messages."""
        return repr(clipped_line(self.quote or "", _SHORT_QUOTE))

    def came_from(self, workbook: str | os.PathLike[str]) -> bool:
        return Path(self.origin.rpartition(", sheet ")[0]).resolve() == Path(workbook).resolve()

    def to_dict(self) -> dict[str, Any]:
        """A line of the corrections file. Keys with nothing to say are left out."""
        rejected = [dict(vars(passage)) for passage in self.rejected]
        fields = {"format": FORMAT, **vars(self), "rejected": rejected or None, "origin": None}
        return {key: value for key, value in fields.items() if value is not None}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Correction":
        """Restore what `to_dict()` gave. What a person wrote goes through `fields.parse`."""
        fields = {key: saved[key] for key in cls.__dataclass_fields__ if key in saved}
        rejected = saved.get("rejected") or ()
        fields["rejected"] = tuple(Rejected(p["text"], p.get("heading")) for p in rejected)
        return cls(**fields)
