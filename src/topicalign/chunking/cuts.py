"""Where one document was cut, and which topic holds most of each chunk."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.chunking.budget import Budget
from topicalign.chunking.context import Contexts
from topicalign.documents.document import Document, Span
from topicalign.features.keywords import segment_keywords
from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Ints


@dataclass(frozen=True)
class Cuts:
    """Chunk `k` is the text from `bounds[k]` to `bounds[k + 1]`; the lists have an item a chunk.

    `by_topic` says whether the chunk would start there without size limits.
    """

    bounds: Ints
    keywords: list[tuple[str, ...]]
    contexts: list[str]
    by_topic: list[bool]


def cut_before(starts: Ints, document: Document, terms: Terms, budget: Budget) -> Cuts:
    """The cuts before these sentences, where no size limit had a say."""
    positions = [0, *(document.sentences[start][0] for start in starts[1:].tolist())]
    contexts = Contexts(document, budget)
    return Cuts(
        np.array([*positions, len(document.text)]),
        segment_keywords(terms, starts),
        [contexts.at(position)[0] for position in positions],
        [True] * len(positions),
    )


def main_topics(bounds: Ints, passages: Sequence[tuple[Span, int | None]]) -> list[int | None]:
    """A topic for each stretch between `bounds`. `passages` tile the same text."""
    starts = [span[0] for span, _ in passages]
    topics = []
    for start, end in pairwise(bounds.tolist()):
        held: Counter[int | None] = Counter()
        for span, topic in passages[bisect_right(starts, start) - 1 : bisect_left(starts, end)]:
            held[topic] += min(span[1], end) - max(span[0], start)
        topics.append(max(held, key=held.__getitem__, default=None))
    return topics
