"""Agglomerative clustering by average link."""

from dataclasses import dataclass

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import vector_kernel


@dataclass(frozen=True)
class Tree:
    """Merges, strongest first: group `absorbed[i]` joins `kept[i]` at mean affinity `heights[i]`.

    A group is known by one of its passages.
    """

    kept: Ints
    absorbed: Ints
    heights: Floats

    def groups(self, n_merges: int) -> Ints:
        """Each passage's group after the first merges."""
        groups = np.arange(len(self.heights) + 1)
        for merge in range(n_merges - 1, -1, -1):
            groups[self.absorbed[merge]] = groups[self.kept[merge]]
        return groups

    def merges_above(self, height: float) -> int:
        return int((self.heights >= height).sum())


def average_link(affinity: Floats, weights: Floats) -> Tree:
    """SciPy's average link cannot weigh its points, and a long passage must count for more."""
    count = len(weights)
    pairs, heights = np.zeros((count - 1, 2), np.int64), np.zeros(count - 1)
    _merge_all(affinity.astype(np.float32), weights.astype(np.float64), pairs, heights)
    order = np.argsort(-heights, kind="stable")
    return Tree(pairs[order, 0], pairs[order, 1], heights[order])


@vector_kernel
def _merge_all(affinity: Floats, weights: Floats, pairs: Ints, heights: Floats) -> None:
    """The nearest-neighbour chain, in O(n^2). It uses up `affinity` and `weights`."""
    count = len(weights)
    chain, length = np.zeros(count, np.int64), 0
    formed = np.full(count, np.inf)
    for merge in range(count - 1):
        length = max(length, 1)  # passage 0 is never absorbed, so a chain can start there
        while True:
            tip = chain[length - 1]
            nearest = chain[length - 2] if length > 1 else -1
            best = affinity[tip, nearest] if length > 1 else -np.inf
            for other in range(count):
                if affinity[tip, other] > best and weights[other] > 0 and other != tip:
                    nearest, best = other, affinity[tip, other]
            if length > 1 and nearest == chain[length - 2]:
                break
            chain[length], length = nearest, length + 1
        length -= 2
        kept, absorbed = min(tip, nearest), max(tip, nearest)
        # Rounding must not lift a merge above those that made its parts.
        formed[kept] = heights[merge] = min(best, formed[kept], formed[absorbed])
        pairs[merge, 0], pairs[merge, 1] = kept, absorbed
        share = weights[kept] / (weights[kept] + weights[absorbed])
        for other in range(count):
            value = share * affinity[kept, other] + (1 - share) * affinity[absorbed, other]
            affinity[kept, other] = affinity[other, kept] = value
        weights[kept], weights[absorbed] = weights[kept] + weights[absorbed], 0
