"""Where a document is cut, and the best cuts that fit.

Size limits work inside the search, and the finished chunks are checked.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from topicalign.chunking.budget import Budget
from topicalign.chunking.context import Contexts
from topicalign.chunking.packing import cut_appeal, pack
from topicalign.chunking.ruler import Ruler
from topicalign.chunking.units import Seam, find_units, refine
from topicalign.documents.document import Document, Span
from topicalign.errors import TopicAlignError
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import extract
from topicalign.features.keywords import segment_keywords
from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.segmentation.auto import find_starts
from topicalign.segmentation.limits import Limits

# What a cut costs at each kind of seam. From PHRASE on, no evidence outweighs it.
SEAM_COSTS = {Seam.SENTENCE: 0, Seam.LINE: 3, Seam.PHRASE: 120, Seam.SPACE: 160, Seam.LETTER: 600}
# For a cut at a change of topic, and against one inside a topic that fits. Only a limit beats it.
TOPIC_BONUS = 1000.0
# Each search after the first at least doubles its margin, so this many exhaust any limit.
MOST_SEARCHES = 40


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


def cut_to_fit(
    document: Document, budget: Budget, embedder: Embedder, n_segments: int | None, detail: float
) -> Cuts:
    """Search, measure the chunks, and search again with a margin if the ruler was wrong."""
    search = _Search(document, budget, embedder, n_segments, detail)
    below = above = 0.0
    for _ in range(MOST_SEARCHES):
        limits = search.limits(budget.minimum + above, budget.maximum - below)
        starts, is_topic_start = search.run(limits)
        excess, shortfall = search.errors(starts, limits)
        if not excess and not shortfall:
            return search.cuts(starts, is_topic_start)
        below += below + excess if excess else 0
        above += above + shortfall if shortfall else 0
    raise TopicAlignError(
        f"{document.id}: size gave the same text different sizes, so no chunks fit. "
        "Use a size that depends on the text alone."
    )


class _Search:
    def __init__(
        self,
        document: Document,
        budget: Budget,
        embedder: Embedder,
        n_segments: int | None,
        detail: float,
    ) -> None:
        self._document, self._budget = document, budget
        self._n_segments, self._detail = n_segments, detail
        self._units = find_units(document, budget)
        self._bounds = np.array([*(unit.start for unit in self._units), len(document.text)])
        self._seams = np.fromiter((unit.seam for unit in self._units), np.int64)
        self._ruler = Ruler(document.text, self._units, budget)
        self._features = extract(refine(document, self._bounds), embedder)

    def limits(self, minimum: float, maximum: float) -> Limits:
        costs = np.array([SEAM_COSTS[seam] for seam in Seam], dtype=np.float64)[self._seams]
        return Limits(self._ruler.earliest(maximum), self._ruler.latest(minimum), -costs)

    def run(self, limits: Limits) -> tuple[Ints, Bools]:
        """Each chunk's first unit, and for each unit whether the topic changes there."""
        inside = self._seams != Seam.SENTENCE
        no_maximum = Limits(0 * limits.earliest, limits.latest, -TOPIC_BONUS * inside)
        topics = self._starts(no_maximum if self._budget.minimum or inside.any() else None)
        is_topic_start = np.zeros(len(inside), np.bool_)
        is_topic_start[topics] = ~inside[topics]
        ends = np.append(topics[1:], len(inside))
        fits = topics >= limits.earliest[ends]
        if fits.all():
            return topics, is_topic_start
        if self._n_segments is not None:
            return self._starts(limits), is_topic_start
        bonus = self._bonus(is_topic_start, np.repeat(fits, ends - topics)) + limits.cut_bonus
        starts = pack(self._ruler.totals, self._budget.room, replace(limits, cut_bonus=bonus))
        return starts, is_topic_start

    def _starts(self, limits: Limits | None) -> Ints:
        return find_starts(
            self._features, n_segments=self._n_segments, detail=self._detail, limits=limits
        )

    def _bonus(self, is_topic_start: Bools, in_topic_that_fits: Bools) -> Floats:
        appeal = cut_appeal(self._features) - TOPIC_BONUS * in_topic_that_fits
        return np.where(is_topic_start, TOPIC_BONUS, appeal)

    def errors(self, starts: Ints, limits: Limits) -> tuple[float, float]:
        """How far the real chunks exceed the maximum, and fall short where the ruler said not."""
        budget, bounds = self._budget, self._bounds.tolist()
        excess = shortfall = 0.0
        for first, end in pairwise([*starts.tolist(), len(self._units)]):
            text = self._document.text[bounds[first] : bounds[end]]
            excess = max(excess, budget.size(self._units[first].context + text) - budget.maximum)
            if budget.minimum and first <= limits.latest[end]:
                shortfall = max(shortfall, budget.minimum - budget.size(text))
        return excess, shortfall

    def cuts(self, starts: Ints, is_topic_start: Bools) -> Cuts:
        return Cuts(
            self._bounds[np.append(starts, len(self._units))],
            segment_keywords(self._features.terms, starts),
            [self._units[start].context for start in starts.tolist()],
            is_topic_start[starts].tolist(),
        )
