"""A document as the passages that can be evidence, each with the context that explains it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.documents.document import Document, Span
from topicalign.documents.structure.draft import is_within
from topicalign.numeric.arrays import Ints

# A longer sentence is cut into limbs, since a reader should see the deciding words at once.
LONGEST_SENTENCE = 700
_SHORTEST_LIMB = 150
# Sentences, of about 200 pages. The arrays of so many take some 30 MB.
LONGEST_PART = 4000

_MARKER = r"(?:\(?[a-zA-Z]\)|\(?[ivxIVX]{1,5}\)|\(\d{1,2}\))"
_LIMB = re.compile(rf"[;:,](?:\s+(?:and|or))?\s+(?={_MARKER}\s)|;\s+|,\s+(?=provided\b)")
_OPENS_ITEM = re.compile(rf"{_MARKER}|[-*•·▪●◦]|[a-z]")
_LETTERS = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class Passages:
    """`texts` holds the passages, then the titles, then an empty text that stands for none.

    `heading`, `parent` (the heading above that), `lead_in`, `before` and `after` index `texts`.
    """

    texts: list[str]
    spans: list[Span]
    sentences: list[int]
    heading: Ints
    parent: Ints
    lead_in: Ints
    before: Ints
    after: Ints

    def __len__(self) -> int:
        return len(self.spans)


def parts_of(document: Document) -> list[range]:
    """Its sentences, in equal parts that are short enough to be judged at once."""
    total = len(document.sentences)
    count = -(-total // LONGEST_PART)
    return [range(*ends) for ends in pairwise(total * k // count for k in range(count + 1))]


def find_passages(document: Document, part: range | None = None) -> Passages:
    """Every sentence or limb but the headings, marked or not, and code."""
    part = part or range(len(document.sentences))
    body, headings = document.body, {h.sentence: h for h in document.headings}
    opens_paragraph = set(document.paragraph_starts)
    # A text that is mostly in a typewriter's type is no program.
    code = document.code if 2 * sum(b - a for a, b in document.code) < len(body) else ()
    spans: list[Span] = []
    sentences: list[int] = []
    titles: list[str] = []
    links = []
    outline: list[tuple[int, int]] = []  # the level and number of each title in force
    lead_in = -1
    for sentence, (start, end) in enumerate(document.sentences[part.start : part.stop], part.start):
        text, heading = body[start:end], headings.get(sentence)
        if is_within((start, start + 1), code):
            continue
        if heading or sentence in document.minor_titles:
            level = heading.level if heading else 99
            outline = [*(above for above in outline if above[0] < level), (level, len(titles))]
            titles.append(heading.title if heading else text)
            lead_in = -1
        elif _LETTERS.search(text):
            if sentence in opens_paragraph and not _OPENS_ITEM.match(text):
                lead_in = -1
            own, above = ([-1, -1] + [title for _, title in outline])[:-3:-1]
            first = len(spans)
            for limb in _limbs(body, start, end):
                links.append((own, above, first if len(spans) > first else lead_in))
                spans.append(limb)
                sentences.append(sentence)
            if text.endswith((":", ":-", "—")):
                lead_in = first
    if not spans and titles:
        return _titles_alone(document, part)
    return _linked([body[start:end] for start, end in spans], titles, spans, sentences, links)


def _titles_alone(document: Document, part: range) -> Passages:
    """A document of nothing but short lines, such as a list, has only those to show."""
    spans = list(document.sentences[part.start : part.stop])
    texts = [document.body[start:end] for start, end in spans]
    return _linked(texts, [], spans, list(part), [(-1, -1, -1)] * len(spans))


def _limbs(body: str, start: int, end: int) -> Iterator[Span]:
    if end - start > LONGEST_SENTENCE:
        for cut in _LIMB.finditer(body, start, end):
            if min(cut.start() - start, end - cut.end()) >= _SHORTEST_LIMB:
                yield start, cut.start() + len(cut[0].rstrip())
                start = cut.end()
    yield start, end


def _linked(
    texts: list[str],
    titles: list[str],
    spans: list[Span],
    sentences: list[int],
    links: list[tuple[int, int, int]],
) -> Passages:
    count, none = len(texts), len(texts) + len(titles)
    heading, parent, lead_in = np.array(links, np.int64).reshape(-1, 3).T
    before, after = np.full(count, none), np.full(count, none)
    joined = np.flatnonzero(heading[1:] == heading[:-1])
    before[joined + 1], after[joined] = joined, joined + 1
    return Passages(
        [*texts, *titles, ""],
        spans,
        sentences,
        np.where(heading < 0, none, heading + count),
        np.where(parent < 0, none, parent + count),
        np.where(lead_in < 0, none, lead_in),
        before,
        after,
    )
