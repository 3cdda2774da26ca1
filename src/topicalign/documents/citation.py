"""Where a run of sentences lies in its document, as a reader would cite it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from topicalign.documents.document import Clause, Document, Span
from topicalign.documents.structure.labels import find_label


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
    last_clause: str | None = None


def tile(document: Document, first: int, end: int) -> Span:
    """The span of sentences `first` to `end`, widened so that neighbouring runs tile the text."""
    sentences = document.sentences
    return (
        sentences[first][0] if first else 0,
        sentences[end][0] if end < len(sentences) else len(document.text),
    )


def cite(document: Document, first: int, end: int) -> Citation:
    """The heading and clause in force at sentence `first`, and the run's pages and times.

    `last_clause` is where the run ends, if that is outside the clause in which it starts.
    """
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
        _last_clause(document, clause, end) if clause else None,
    )


def _last_clause(document: Document, opening: Clause, end: int) -> str | None:
    at = bisect_left(document.clauses, end, key=lambda clause: clause.sentence)
    last, outer = document.clauses[at - 1].number, opening.number.removesuffix(".0")
    is_within = last == opening.number or last.startswith(tuple(outer + mark for mark in ".(,"))
    return None if is_within or _counts_under(last, outer) else last


def _counts_under(number: str, outer: str) -> bool:
    """Whether a number such as 2.01 lies in Article II."""
    label = find_label(f"Article {outer}")
    return label is not None and outer.isalpha() and number.startswith(f"{label.ordinal}.")


def clause_range(first: str, last: str | None = None) -> str:
    """Such as "§4.2", "Schedule 1" or "Schedule 1, §2", or a range of them."""
    annex, _, number = first.rpartition(", ")
    label = find_label(number)
    is_annex = number in ("Appendix", "Annex") or (label is not None and label.family == "annex")
    cited = number if is_annex else f"{annex}, §{number}" if annex else f"§{number}"
    if last is None:
        return cited
    last_annex, _, last_number = last.rpartition(", ")
    if last_annex == annex and not is_annex and " " not in last_number:
        return f"{cited}–{last_number}"
    return f"{cited} to {clause_range(last)}"


def markup_within(document: Document, span: Span) -> tuple[Span, ...]:
    """The ignored spans that a quotation leaves out. Speakers' names and web addresses stay."""
    ignored = document.comments if document.turns or document.times else document.ignored
    first = bisect_right(ignored, span[0], key=lambda other: other[1])
    return tuple(
        (max(start, span[0]), min(end, span[1]))
        for start, end in ignored[first : bisect_left(ignored, (span[1], 0))]
        if not document.text.startswith(("http", "<http"), start)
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
