"""Where a run of sentences lies in its document, as a reader would cite it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from topicalign.documents.document import Document, Span


@dataclass(frozen=True)
class Pages:
    first: int
    last: int


@dataclass(frozen=True)
class Times:
    start: float
    end: float


@dataclass(frozen=True)
class Citation:
    heading: str | None = None
    clause: str | None = None
    pages: Pages | None = None
    times: Times | None = None


def tile(document: Document, first: int, end: int) -> Span:
    """The span of sentences `first` to `end`, widened so that neighbouring runs tile the text."""
    sentences = document.sentences
    return (
        sentences[first][0] if first else 0,
        sentences[end][0] if end < len(sentences) else len(document.text),
    )


def cite(document: Document, first: int, end: int) -> Citation:
    """The heading and clause in force at sentence `first`, and the run's pages and times."""
    if first >= end:
        return Citation()
    start, stop = document.sentences[first][0], document.sentences[end - 1][1]
    first = _named_by(document, first, end)
    at = bisect_right(document.headings, first, key=lambda heading: heading.sentence)
    heading = document.headings[at - 1] if at else None
    at = bisect_right(document.clauses, first, key=lambda clause: clause.sentence)
    clause = document.clauses[at - 1] if at else None
    if clause and heading and heading.sentence > clause.sentence:
        clause = None
    return Citation(
        heading.title or None if heading else None,
        clause.number if clause else None,
        _pages(document, start, stop),
        _times(document, start, stop),
    )


def _named_by(document: Document, first: int, end: int) -> int:
    """Of the headings stacked at a run's start, skip those over more than the run: a title, say."""
    headings = document.headings
    at, stop = (bisect_left(headings, s, key=lambda h: h.sentence) for s in (first, end))
    next_level = headings[stop].level if stop < len(headings) else 0
    for outer, inner in pairwise(headings[at:stop]):
        holds_just_the_run = next_level <= outer.level < inner.level
        if (outer.sentence, inner.sentence) != (first, first + 1) or holds_just_the_run:
            break
        first += 1
    return first


def _pages(document: Document, start: int, stop: int) -> Pages | None:
    if not document.pages:
        return None
    first, last = (
        document.pages[max(0, bisect_right(document.pages, at, key=lambda page: page.start) - 1)]
        for at in (start, max(start, stop - 1))
    )
    return Pages(first.number, last.number)


def _times(document: Document, start: int, stop: int) -> Times | None:
    first = bisect_right(document.times, start, key=lambda cue: cue.span[1])
    end = bisect_left(document.times, stop, key=lambda cue: cue.span[0])
    if first >= end:
        return None
    return Times(document.times[first].start, document.times[end - 1].end)
