"""The result of `segment`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from topicalign.documents.document import Span
from topicalign.results.codec import Result
from topicalign.results.paper import PaperTrace
from topicalign.results.passages import Passage
from topicalign.text.plurals import counted

Cut = Literal["topic", "size"]


@dataclass(frozen=True, kw_only=True)
class Segment(Passage):
    """One stretch of a document on one topic.

    `cut` says why it starts here, and is None for the first. `embed_text` is the text to embed
    for search: `text` after its heading path, a cut table's header row and any overlap.
    `topic` and `label` come from a saved model, and are None without one or where no topic fits.
    """

    keywords: tuple[str, ...] = ()
    cut: Cut | None = None
    embed_text: str = field(default="", repr=False)
    topic: int | None = None
    label: str | None = None


@dataclass(frozen=True, repr=False)
class Segmentation(Result):
    """One document's segments, which tile its text. `paper` traces a run of `mi` or `wmi`."""

    id: str
    segments: tuple[Segment, ...]
    metadata: Mapping[str, Any] = field(default_factory=dict)
    language: str = "en"
    unread_pages: tuple[int, ...] = ()
    paper: PaperTrace | None = None
    unread_parts: tuple[str, ...] = ()
    ocr_pages: tuple[int, ...] = ()
    comments: tuple[Span, ...] = ()  # Markdown's, which a page leaves out

    def __repr__(self) -> str:
        names = (s.label or s.heading or ", ".join(s.keywords[:3]) for s in self.segments[:8])
        more = ", ..." if len(self.segments) > 8 else ""
        count = counted(len(self.segments), "segment")
        return f"Segmentation({self.id!r}, {count} [{', '.join(map(repr, names))}{more}])"

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)
