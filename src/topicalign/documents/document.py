"""A text with its structure. Every position is a code-point index into `Document.text`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from topicalign.documents.structure.wording import only_names

Span = tuple[int, int]


@dataclass(frozen=True)
class Heading:
    """A heading is a sentence of its own. `title` leaves out its number and markup."""

    sentence: int
    level: int
    title: str
    clause: str | None = None


@dataclass(frozen=True)
class Clause:
    """A numbered clause, with or without a title, and the sentence that opens it."""

    sentence: int
    number: str


@dataclass(frozen=True)
class Block:
    """A list, table or code block. `header` is a table's header row."""

    kind: Literal["list", "table", "code"]
    span: Span
    header: Span | None = None


@dataclass(frozen=True)
class Link:
    """Words that lead to an address which the text does not show. A picture's span is empty."""

    span: Span
    target: str


@dataclass(frozen=True)
class Page:
    """Where a page's text starts. Numbers count from 1."""

    start: int
    number: int


@dataclass(frozen=True)
class Cue:
    """A timed stretch of text, in seconds."""

    span: Span
    start: float
    end: float


@dataclass(frozen=True)
class Turn:
    """The sentence at which a speaker takes over."""

    sentence: int
    speaker: str | None


@dataclass(frozen=True, repr=False)
class Document:
    """One text and its structure, as `read` returns it. Every tuple is in reading order.

    `sentences` are spans without surrounding white space, and `paragraph_starts` indexes them.
    `ignored` spans stay in the text but are not body text, so they give no cut and no keyword.
    Among them are the `margins`, which are running headers, footers and page numbers, and the
    `comments` of Markdown, which no reader of the page sees.
    `unread_parts` names what else of the file, beside `unread_pages`, is not in the text.
    `has_hidden_text` says that words were left out because the page conceals them.
    `edition` is that of the readers that built the text, and 0 if it is the text as given.
    `is_markdown` is true of a Markdown file, in which alone a backslash is an escape.
    """

    id: str
    text: str
    sentences: tuple[Span, ...]
    paragraph_starts: tuple[int, ...] = ()
    headings: tuple[Heading, ...] = ()
    clauses: tuple[Clause, ...] = ()
    blocks: tuple[Block, ...] = ()
    pages: tuple[Page, ...] = ()
    times: tuple[Cue, ...] = ()
    turns: tuple[Turn, ...] = ()
    ignored: tuple[Span, ...] = ()
    unread_pages: tuple[int, ...] = ()
    language: str = "en"
    metadata: Mapping[str, Any] = field(default_factory=dict)
    unread_parts: tuple[str, ...] = ()
    ocr_pages: tuple[int, ...] = ()
    margins: tuple[Span, ...] = ()
    comments: tuple[Span, ...] = ()
    links: tuple[Link, ...] = ()
    has_hidden_text: bool = False
    edition: int = 0
    is_markdown: bool = False

    def __repr__(self) -> str:
        return (
            f"Document(id={self.id!r}, {len(self.sentences)} sentences, "
            f"{len(self.headings)} headings, language={self.language!r})"
        )

    @property
    def is_partly_read(self) -> bool:
        """Whether the file holds more than the text, so that a topic may only seem to be absent."""
        return bool(self.unread_pages or self.unread_parts)

    @property
    def code(self) -> tuple[Span, ...]:
        """The spans of the code blocks."""
        return tuple(block.span for block in self.blocks if block.kind == "code")

    @cached_property
    def minor_titles(self) -> frozenset[int]:
        """The sentences, such as "LANDLORD", that are no headings and yet only name something."""
        body, headings = self.body, {heading.sentence for heading in self.headings}
        named = (i for i, (start, end) in enumerate(self.sentences) if only_names(body[start:end]))
        return frozenset(named) - headings

    @cached_property
    def body(self) -> str:
        """The text with its ignored spans turned to spaces, so that positions still hold."""
        parts, position = [], 0
        for start, end in self.ignored:
            parts += [self.text[position:start], " " * (end - start)]
            position = end
        return "".join([*parts, self.text[position:]])
