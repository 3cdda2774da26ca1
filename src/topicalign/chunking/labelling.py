"""Giving each chunk the topic that holds most of it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from topicalign.documents.document import Span
from topicalign.numeric.arrays import Ints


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
