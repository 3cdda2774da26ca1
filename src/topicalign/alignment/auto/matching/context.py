"""Each passage with its neighbours, as far as they go on with its topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicalign.alignment.auto.boundaries import sides, window_cosine
from topicalign.alignment.auto.matching.similarity import Similarity, best_by_document
from topicalign.alignment.auto.units import Units
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import cosines


def continuation_evidence(passages: Units, similarity: Similarity, boundaries: Floats) -> Evidence:
    """That a passage goes on with the topic before it, now that other documents have a say."""
    yield "boundary", boundaries
    matches, near = similarity.topical * similarity.across, sides(passages, 2)
    yield "same_matches", window_cosine(matches, near)
    yield "same_best_matches", window_cosine(np.maximum(matches, 0) ** 2, near)
    yield "adjacent", np.append(0, similarity.topical.diagonal(1))
    # Where other documents open a topic with the same words, this one does too.
    opens = np.where(passages.is_first, 1, 1 / (1 + np.exp(-boundaries)))
    alike = passages.openers @ passages.openers.T * similarity.across
    others = max(passages.n_documents - 1, 1)
    yield "usual_opening", best_by_document(alike, passages).sum(axis=0) / others
    yield "opens_elsewhere", best_by_document(alike * opens[:, None], passages).sum(axis=0) / others
    yield "few_documents", np.full(len(passages), 1 / others)


@dataclass(frozen=True)
class Context:
    """`stays[p]` is the probability that passage `p` goes on with the topic before it."""

    passages: Units
    similarity: Similarity
    stays: Floats

    @cached_property
    def unbroken(self) -> list[Floats]:
        """For each document: the probability of no change of topic between each two passages."""
        return self.fading(self.stays)

    def fading(self, keep: Floats) -> list[Floats]:
        falls = np.cumsum(np.log(keep + 1e-6), dtype=np.float64)
        gaps = (abs(falls[own, None] - falls[own]) for own in self.passages.documents)
        return [np.exp(-np.minimum(gap, 20), dtype=np.float32) for gap in gaps]

    def spread(self, rows: Floats, blocks: Sequence[Floats] | None = None) -> Floats:
        """Each row plus those of its document, weighted by `blocks`, or else by `unbroken`."""
        pairs = zip(blocks or self.unbroken, self.passages.documents, strict=True)
        return np.concatenate([block @ rows[own] for block, own in pairs])

    def widened(self, similarity: Floats, blocks: Sequence[Floats] | None = None) -> Floats:
        """The cosines between passages, once each is `spread`."""
        weight = self.passages.words**0.25
        products = self.spread(self.spread(similarity * weight * weight[:, None], blocks).T, blocks)
        products[np.diag_indices_from(products)] += 1e-3
        return cosines(products)

    @cached_property
    def wide(self) -> Floats:
        return self.widened(self.similarity.topical)
