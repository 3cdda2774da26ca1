"""What each document says on each topic: the result of `align`, `apply` and `review`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal, Self

from topicalign.corrections.record import Correction
from topicalign.documents.digest import content_digest
from topicalign.documents.document import Document, Span
from topicalign.errors import TopicAlignError
from topicalign.results.codec import Plain, Result
from topicalign.results.paper import PaperTrace
from topicalign.results.passages import Passage, Skipped

Verdict = Literal["covered", "mentioned", "missing", "empty"]

# A cell with a lower confidence is doubtful. In the cross-validation of review, 95% of the
# "missing" above it are true.
DOUBTFUL_BELOW = 0.75


@dataclass(frozen=True)
class Value(Plain):
    """An answer as the document writes it, and in its normal form.

    `span` is None for a value that a reviewer typed. `per` is what a rate is counted by, such as
    "month" or "square foot a year".
    """

    kind: str
    text: str
    span: Span | None
    normal: str
    per: str | None = None


@dataclass(frozen=True)
class Cell(Plain):
    """What one document says on one topic.

    `confidence` is the chance that the verdict and the first passage are right; `mi` and `wmi` give
    none. `evidence` is best first, and `nearest` lets a reader check an absence. `meets` is None
    where the topic has no rule or the rule cannot be decided; `reason` says why it is broken or
    undecided. `moved` means that corrections of other documents changed the verdict or the first
    passage, and `before` is then the cell without them. `llm` names the language model that
    settled the cell, with its `llm_reason`; `llm_error` says why it was asked and did not.
    """

    verdict: Verdict
    confidence: float | None = 1.0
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
    before: "Cell | None" = None
    llm: str | None = None
    llm_reason: str | None = None
    llm_error: str | None = None


@dataclass(frozen=True)
class Row(Plain):
    """A topic, and each document's cell by the document's id.

    `group` is its section in a checklist or a template, and `rule` its rule in words.
    `parent` is the id of the topic that a subtopic belongs to, if any. No two rows of a grid have
    one id. `llm` and `llm_error` are as in a cell, for the label.
    """

    id: int
    label: str
    coverage: Mapping[str, Cell] = field(repr=False)
    group: str | None = None
    description: str = ""
    answer: str | None = None
    rule: str | None = None
    forbidden: bool = False
    keywords: tuple[str, ...] = ()
    parent: int | None = None
    llm: str | None = None
    llm_error: str | None = None


@dataclass(frozen=True, kw_only=True)
class AlignedSegment(Passage):
    """An extent: a passage and its topic's id, which is None where it has no counterpart."""

    topic: int | None
    confidence: float | None = None


def surest_first(extents: Iterable[AlignedSegment]) -> tuple[Passage, ...]:
    """Extents as a cell's evidence."""
    ranked = sorted(extents, key=lambda extent: -(extent.confidence or 0))
    names = Passage.__dataclass_fields__
    return tuple(Passage(**{name: getattr(e, name) for name in names}) for e in ranked)


@dataclass(frozen=True)
class GridDocument(Plain):
    """A document as it was read. Every span indexes `text`, which `align`'s `segments` tile."""

    id: str
    text: str = field(default="", repr=False)
    language: str = "en"
    unread_pages: tuple[int, ...] = ()
    metadata: Mapping[Any, Any] = field(default_factory=dict)
    unread_parts: tuple[str, ...] = ()
    ocr_pages: tuple[int, ...] = ()
    segments: tuple[AlignedSegment, ...] = field(default=(), repr=False)
    comments: tuple[Span, ...] = ()  # Markdown's, which pages and workbooks leave out
    edition: int = 0  # of the readers that built the text

    _DERIVED = ("digest",)

    def __post_init__(self) -> None:
        if not self.text:
            object.__setattr__(self, "text", "".join(segment.text for segment in self.segments))

    @classmethod
    def of(cls, document: Document, segments: tuple[AlignedSegment, ...] = ()) -> Self:
        shared = cls.__dataclass_fields__.keys() - {"segments"}
        return cls(**{name: getattr(document, name) for name in shared}, segments=segments)

    @cached_property
    def digest(self) -> str:
        """What a correction knows this document by, even after its file is renamed."""
        return content_digest(self.text, self.edition)

    @property
    def is_partly_read(self) -> bool:
        return bool(self.unread_pages or self.unread_parts)

    def to_dict(self) -> dict[str, Any]:
        """The text is written once: whole, or in its segments."""
        saved = super().to_dict()
        if self.segments:
            del saved["text"]
        return saved


@dataclass(frozen=True)
class Unmatched(Plain):
    """A passage with no topic: segment number `segment` of `document`.

    `coverage` holds the other documents' verdicts on it, or None in a large collection.
    `subtopic` is the id of one that says the same, and is shown in its place.
    """

    document: str
    segment: int
    label: str
    coverage: Mapping[str, Cell] | None = field(repr=False)
    subtopic: int | None = None


@dataclass(frozen=True, repr=False)
class Grid(Result):
    """Topics in the checklist's order or else their usual one, and documents in the order given.

    `settings` records the options of the run, and `notes` what a reader should know of it.
    `corrections` are those of its own documents, so that nothing passed on speaks of others.
    `template` is the id of the template, which is then the first document. `subtopics` are finer
    rows, which have evidence but no extents.
    """

    topics: tuple[Row, ...]
    documents: tuple[GridDocument, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    corrections: tuple[Correction, ...] = ()
    unmatched: tuple[Unmatched, ...] = ()
    template: str | None = None
    paper: PaperTrace | None = None
    subtopics: tuple[Row, ...] = ()
    _all_corrections: tuple[Correction, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        ids, parents = self._documents.keys(), {None, *(topic.id for topic in self.topics)}
        if len({row.id for row in self.rows}) < len(self.rows):
            raise ValueError("two rows have one id")
        for row in self.rows:
            if row.parent not in parents:
                raise ValueError(f"the parent of {row.label!r} is no topic")
            if row.coverage and (lacking := ids - row.coverage.keys()):
                raise ValueError(f"the topic {row.label!r} has no cell for {min(lacking)!r}")

    @cached_property
    def _documents(self) -> dict[str, GridDocument]:
        return {document.id: document for document in self.documents}

    @property
    def rows(self) -> tuple[Row, ...]:
        """The topics, and then the subtopics."""
        return *self.topics, *self.subtopics

    def with_rows(self, rows: Sequence[Row]) -> Self:
        """A copy in which these take the places of `rows`."""
        count = len(self.topics)
        return replace(self, topics=tuple(rows[:count]), subtopics=tuple(rows[count:]))

    @property
    def all_corrections(self) -> tuple[Correction, ...]:
        """With those of documents that are not in the run, which are for saving only."""
        return self._all_corrections or self.corrections

    @property
    def llm_errors(self) -> list[str]:
        """Why the language model did not answer, once for each such cell or label."""
        errors = [cell.llm_error for row in self.rows for cell in row.coverage.values()]
        return list(filter(None, [*errors, *(row.llm_error for row in self.rows)]))

    @property
    def has_extents(self) -> bool:
        """Whether the documents were split by topic, as `align` does and `review` does not."""
        return any(document.segments for document in self.documents)

    def topic(self, topic: int | str) -> Row:
        """The topic or subtopic with this id, or this label in any letter case."""
        wanted = str(topic).strip().casefold()
        by_label = [r for r in self.rows if isinstance(topic, str) and r.label.casefold() == wanted]
        if found := by_label or [row for row in self.rows if str(row.id) == wanted]:
            return found[0]
        labels = {row.label.casefold(): row.label for row in self.rows}
        close = [label for label in labels if wanted in label]
        close += get_close_matches(wanted, labels, n=1, cutoff=0)
        advice = f"The nearest is {labels[close[0]]!r}." if close else "The result has none."
        if close and wanted.isdigit():
            advice = f"The ids run from 0 to {len(self.rows) - 1}."
        raise TopicAlignError(f"There is no topic {topic!r}. {advice}")

    def document(self, id: str) -> GridDocument:
        if id not in self._documents:
            close = get_close_matches(str(id), self._documents, n=1, cutoff=0)
            advice = f" The nearest is {close[0]!r}." if close else ""
            raise TopicAlignError(f"There is no document {id!r}.{advice}")
        return self._documents[id]

    def cell(self, topic: int | str, document: str) -> Cell:
        """What one document says on one topic."""
        return self.topic(topic).coverage[self.document(document).id]

    def passages(self, topic: int | str, document: str) -> tuple[AlignedSegment, ...]:
        """The extents of one topic in one document."""
        wanted = self.topic(topic).id
        return tuple(s for s in self.document(document).segments if s.topic == wanted)
