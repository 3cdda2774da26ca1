"""One correction: what a reviewer decided about one document and one topic."""

from dataclasses import dataclass, field
from typing import Any, Literal

FORMAT = 1
VERDICTS = ("covered", "missing")
NO_VALUE = "none"  # as a corrected value: the passage gives no answer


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
    `origin` is the file and row that it was read from, for messages.
    """

    document: str
    topic: str
    verdict: Literal["covered", "missing"]
    digest: str | None = None
    quote: str | None = None
    heading: str | None = None
    start: int | None = None
    rejected: tuple[Rejected, ...] = ()
    value: str | None = None
    note: str | None = None
    reviewer: str | None = None
    origin: str = field(default="", compare=False)

    def to_dict(self) -> dict[str, Any]:
        """A line of the corrections file. Keys with nothing to say are left out."""
        rejected = [dict(vars(passage)) for passage in self.rejected]
        fields = {"format": FORMAT, **vars(self), "rejected": rejected or None, "origin": None}
        return {key: value for key, value in fields.items() if value is not None}
