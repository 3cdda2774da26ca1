"""A stretch of a document, and the parts that segments and aligned passages share."""

from dataclasses import dataclass
from typing import Any

from topicalign.documents.citation import Pages, Times, cite, clause_range, markup_within, tile
from topicalign.documents.document import Document, Span
from topicalign.documents.structure.markup import without_markup
from topicalign.results.codec import Plain
from topicalign.text.plurals import clipped_line

_CITED_HEADING = 50  # characters


@dataclass(frozen=True, kw_only=True)
class Passage(Plain):
    """Text with its exact place. `span` and `sentences` are half-open."""

    span: Span
    sentences: tuple[int, int]
    text: str
    heading: str | None = None
    clause: str | None = None
    pages: Pages | None = None
    times: Times | None = None
    last_clause: str | None = None  # where it ends, if that is outside `clause`
    markup: tuple[Span, ...] = ()  # tags, marks and page footers, as spans of the document

    @property
    def plain_text(self) -> str:
        """`text` as its page shows it, without `markup`."""
        offset = self.span[0]
        plain = without_markup(self.text, [(a - offset, b - offset) for a, b in self.markup])
        return plain if plain.strip() else self.text

    @property
    def citation(self) -> str:
        """Such as "§4.2, p. 3". Where there is no clause number, the heading stands for it."""
        if self.clause or not self.heading:
            return self.locator
        heading = clipped_line(self.heading, _CITED_HEADING)
        return ", ".join(filter(None, [f"“{heading}”", self.locator]))

    @property
    def locator(self) -> str:
        """The citation without a heading; empty where the source has no clauses, pages or times."""
        parts = [clause_range(self.clause, self.last_clause)] if self.clause else []
        if pages := self.pages:
            one_page = pages.first == pages.last
            parts.append(f"p. {pages.first}" if one_page else f"pp. {pages.first}–{pages.last}")
        if self.times:
            parts.append(f"{_clock(self.times.start)}–{_clock(self.times.end)}")
        return ", ".join(parts)


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def place(document: Document, first: int, end: int, span: Span | None = None) -> dict[str, Any]:
    """The fields of a `Passage` for sentences `first` to `end`. By default its span tiles."""
    start, stop = span or tile(document, first, end)
    where = {"span": (start, stop), "sentences": (first, end), "text": document.text[start:stop]}
    markup = {"markup": markup_within(document, (start, stop))}
    return where | markup | vars(cite(document, first, end))


@dataclass(frozen=True)
class Skipped:
    """A file that could not be read, and why."""

    path: str
    cause: str
