"""Finding a reviewer's quote in a document."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from unicodedata import normalize

import numpy as np

from topicalign.corrections.record import Correction
from topicalign.documents.citation import cite
from topicalign.documents.document import Document, Span
from topicalign.text.values import Conventions, Figure, conventions_of, find_figures

# What copying from a PDF viewer or from Word changes: quotes, dashes, emphasis and hyphenation.
_UNSTEADY = re.compile(r"[\s\x00-\x1f\"'‘’“”„«»`*_#|\u00ad\u200b-\u200f\ufeff\u2010-\u2015-]")
_MOST_TOLD_APART = 50  # repeats of a quote that are each searched for figures
_WITHIN_WORD = re.compile(r"[^\W_\u0e00-\U0010ffff]{2}")  # in scripts that space their words


def folded(text: str) -> str:
    """The text without what copying changes, and without letter case."""
    return _UNSTEADY.sub("", normalize("NFKD", text).casefold())


def overlap(one: str, other: str) -> bool:
    """Whether one of two quotes lies within the other."""
    shorter, longer = sorted((folded(one), folded(other)), key=len)
    return bool(shorter) and shorter in longer


def sentences_of(document: Document, span: Span) -> tuple[int, int]:
    """The half-open range of the sentences that a span touches."""
    first = bisect_right(document.sentences, span[0], key=lambda sentence: sentence[1])
    end = bisect_left(document.sentences, span[1], key=lambda sentence: sentence[0])
    return first, max(first, end)


class _FoldedText:
    """A folded text, with the way back to the original's positions."""

    def __init__(self, text: str) -> None:
        table = {character: folded(character) for character in set(text)}
        pieces = [table[character] for character in text]
        self._text = "".join(pieces)
        self._ends = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum()

    def spans(self, quote: str) -> Iterator[Span]:
        wanted = "".join(map(folded, quote))
        for start, end in _occurrences(wanted, self._text):
            first, last = np.searchsorted(self._ends, [start, end - 1], side="right")
            yield int(first), int(last) + 1


def _occurrences(wanted: str, text: str) -> Iterator[Span]:
    start = text.find(wanted) if wanted else -1
    while start >= 0:
        yield start, start + len(wanted)
        start = text.find(wanted, start + len(wanted))


class QuoteFinder:
    """Looks for the exact words first, then for the folded ones, then across page furniture."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _text(self) -> _FoldedText:
        return _FoldedText(self._document.text)

    @cached_property
    def _body(self) -> _FoldedText:
        return _FoldedText(self._document.body) if self._document.ignored else self._text

    @cached_property
    def conventions(self) -> Conventions:
        return conventions_of(self._document.body)

    def figures_around(self, span: Span) -> list[Figure]:
        """Those of the sentences that a span touches."""
        body = self._document.body
        return find_figures(body, *self._sentences(span), conventions=self.conventions)

    def is_whole_sentences(self, span: Span) -> bool:
        (start, end), body = self._sentences(span), self._document.body
        return not any(map(str.isalnum, body[start : span[0]] + body[span[1] : end]))

    def cuts(self, span: Span) -> bool:
        """Whether a span starts or ends within a word or a figure."""
        text, figures = self._document.text, self.figures_around(span)
        return any(
            (edge and _WITHIN_WORD.match(text, edge - 1))
            or any(figure.span[0] < edge < figure.span[1] for figure in figures)
            for edge in span
        )

    def with_whole_figures(self, span: Span) -> Span:
        """Part of a figure would be read as another value."""
        figures = self.figures_around(span)
        spans = [span, *(f.extent for f in figures if f.span[0] < span[1] and span[0] < f.span[1])]
        return min(start for start, _ in spans), max(end for _, end in spans)

    def _sentences(self, span: Span) -> Span:
        touched = self._document.sentences[slice(*sentences_of(self._document, span))] or [span]
        return min(touched[0][0], span[0]), max(touched[-1][1], span[1])

    def find(self, correction: Correction) -> Span | None:
        """Of several repeats: one under the same heading, outside furniture, nearest its start."""
        document, quote = self._document, (correction.quote or "").strip()
        spans = (
            list(_occurrences(quote, document.text))
            or list(self._text.spans(quote))
            or list(self._body.spans(quote))
        )

        def remoteness(span: Span) -> tuple[bool, bool, bool, bool, int]:
            heading = cite(document, *sentences_of(document, span)).heading
            return (
                span[0] != correction.start,
                1 < len(spans) <= _MOST_TOLD_APART and self.cuts(span),
                correction.heading is not None and heading != correction.heading,
                document.body[slice(*span)].isspace(),
                abs(span[0] - (correction.start or 0)),
            )

        return min(spans, key=remoteness, default=None)
