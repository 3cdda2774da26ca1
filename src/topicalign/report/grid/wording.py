"""How close two passages are in wording, and which passage stands for a topic."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from topicalign.documents.document import Span
from topicalign.report.grid.cells import ShownRow
from topicalign.report.phrases import words
from topicalign.results.passages import Passage

# Below this share of words in common, and in order, a diff is harder to read than the two texts.
CLOSE = 0.6

_MARKUP = re.compile(r"^#{1,6}(?=\s)|\*\*", re.MULTILINE)
_CURLY_QUOTE = re.compile("[‘’“”]")


class Pair(NamedTuple):
    """A topic's id, and the ids of two documents that cover it."""

    topic: int
    reference: str
    other: str


# Where each of the two documents uses the terms of one couple.
CoupleSpans = tuple[list[Span], list[Span]]
Couples = Mapping[Pair, list[CoupleSpans]]


def likeness(left: Sequence[Passage], right: Sequence[Passage]) -> float:
    """The share of both cells' words that they have in common, and in order."""
    return Indel.normalized_similarity(_wording(left), _wording(right))


def changes(before: Sequence[Passage], after: Sequence[Passage]) -> list[tuple[str, str]]:
    """Each run of words that was replaced, with its replacement. Either may be empty."""
    old, new = _wording(before), _wording(after)
    return [
        (
            " ".join(old[edit.src_start : edit.src_end]),
            " ".join(new[edit.dest_start : edit.dest_end]),
        )
        for edit in Levenshtein.opcodes(old, new)
        if edit.tag != "equal"
    ]


def _wording(passages: Sequence[Passage]) -> list[str]:
    """A cell's words. Wrapping, markup, the style of quotes and numbering are not wording."""
    found = []
    for passage in passages:
        edges = [0, *chain.from_iterable(layout_spans(passage)), len(passage.text)]
        text = "".join(
            passage.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
        )
        found += words(text if text.isascii() else _CURLY_QUOTE.sub(_straight, text))
    return found


def _straight(quote: re.Match[str]) -> str:
    return "'" if quote[0] in "‘’" else '"'


def layout_spans(passage: Passage) -> list[Span]:
    """Where its own text has markup or its clause's number: "4.", "Article 4:", 4.1 and 4.2."""
    text = passage.text
    spans = [found.span() for found in _MARKUP.finditer(text)] if "#" in text or "*" in text else []
    spans += [(start - passage.span[0], end - passage.span[0]) for start, end in passage.markup]
    if passage.clause:
        # A schedule's clause is cited as "Schedule 1, 2", and written as "2".
        numbering = _numbering(passage.clause.rpartition(", ")[2])
        spans += [found.span() for found in numbering.finditer(text)]
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


@lru_cache(maxsize=4096)
def _numbering(clause: str) -> re.Pattern[str]:
    number = re.escape(clause)
    opening = rf"\A[\s#*]*(?:[^\W\d]+\s+)?[§(\s]*{number}[.):*]*(?!\S)"
    return re.compile(rf"(?m){opening}|^[ \t#*]*{number}(?:\.\d+)+\.?\**(?=\s+[^\sa-z])")


@dataclass(frozen=True)
class RowWording:
    """How a row's passages compare. `numbers` is equal for documents with the same words.

    `unlike` are the documents too far from the `reference` for a diff.
    """

    row: ShownRow
    reference: str | None
    numbers: dict[str, int]
    unlike: list[str]


def row_wording(row: ShownRow, template: str | None) -> RowWording:
    wordings = {id: tuple(_wording(passages)) for id, passages in row.passages.items()}
    if not wordings:
        return RowWording(row, None, {}, [])
    distinct = {wording: number for number, wording in enumerate(dict.fromkeys(wordings.values()))}
    reference = template if template in wordings else _most_typical(wordings)
    unlike = [
        id
        for id, wording in wordings.items()
        if not Indel.normalized_similarity(wordings[reference], wording, score_cutoff=CLOSE)
    ]
    return RowWording(row, reference, {id: distinct[w] for id, w in wordings.items()}, unlike)


def _most_typical(wordings: Mapping[str, Sequence[str]]) -> str:
    """The document whose words the others share most."""
    vocabularies = {id: set(map(str.casefold, wording)) for id, wording in wordings.items()}
    users = Counter(chain.from_iterable(vocabularies.values()))
    mean_size = users.total() / len(wordings)

    def dice(id: str) -> float:
        own = vocabularies[id]
        return (sum(map(users.__getitem__, own)) - len(own)) / (len(own) + mean_size or 1)

    return max(vocabularies, key=dice)
