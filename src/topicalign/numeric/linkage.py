"""Agglomerative clustering by average link."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topicalign.numeric.arrays import Floats, Ints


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
    """By the nearest-neighbour chain, in O(n^2). SciPy's average link cannot weigh its points."""
    between, sizes = affinity.astype(np.float32), weights.tolist()
    np.fill_diagonal(between, -np.inf)
    formed = [np.inf] * len(sizes)
    chain: list[int] = []
    merges: list[tuple[Any, ...]] = []
    while len(merges) < len(sizes) - 1:
        chain = chain or [0]  # point 0 is never absorbed
        row = between[chain[-1]]
        nearest = int(row.argmax())
        if len(chain) < 2 or row[nearest] > row[chain[-2]]:
            chain.append(nearest)
            continue
        kept, absorbed = sorted((chain.pop(), chain.pop()))
        # Rounding must not lift a merge above those that made its parts.
        formed[kept] = min(float(between[kept, absorbed]), formed[kept], formed[absorbed])
        merges.append((kept, absorbed, formed[kept]))
        sizes[kept] += sizes[absorbed]
        share = sizes[absorbed] / sizes[kept]
        between[kept] = between[:, kept] = (1 - share) * between[kept] + share * between[absorbed]
        between[:, absorbed] = -np.inf
    ranked = np.array(sorted(merges, key=lambda merge: -merge[2])).reshape(-1, 3)
    return Tree(ranked[:, 0].astype(np.int64), ranked[:, 1].astype(np.int64), ranked[:, 2])
