"""Each vector's nearest vectors on the other side, without holding all their cosines at once."""

import numpy as np

from topicalign.coupling.links import Links
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel

_BLOCK_ROWS = 512


def nearest_pairs(left: Floats, right: Floats, count: int, floor: float) -> Links:
    """The pairs of rows, with their product, where either is among the other's `count` nearest.

    Only products above `floor` count. Of equal ones, the earlier wins.
    """
    n = len(left)
    best = np.full((n + len(right), count), floor, np.float32)
    partners = np.full(best.shape, -1)
    for first in range(0, n, _BLOCK_ROWS):
        _keep_best(left[first : first + _BLOCK_ROWS] @ right.T, first, n, floor, best, partners)
    nodes, rank = np.nonzero(partners >= 0)
    others = partners[nodes, rank]
    cells = np.minimum(nodes, others) * len(right) + np.maximum(nodes, others) - n
    cells, first_seen = np.unique(cells, return_index=True)
    return Links(cells // len(right), cells % len(right), best[nodes, rank][first_seen])


@kernel
def _keep_best(
    block: Floats, first: int, n_left: int, floor: float, best: Floats, partners: Ints
) -> None:
    """Insert a block of rows into the descending lists of both its rows and its columns."""
    last = best.shape[1] - 1
    for i in range(block.shape[0]):
        for j in range(block.shape[1]):
            value = block[i, j]
            if value <= floor:
                continue
            for node, other in ((first + i, n_left + j), (n_left + j, first + i)):
                if value > best[node, last]:
                    at = last
                    while at and value > best[node, at - 1]:
                        best[node, at] = best[node, at - 1]
                        partners[node, at] = partners[node, at - 1]
                        at -= 1
                    best[node, at], partners[node, at] = value, other
