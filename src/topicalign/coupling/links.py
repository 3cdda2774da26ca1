"""Candidate links across two texts: the nearest pairs, and how they compete for their ends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel

_ROUNDS = 3

_BLOCK_ROWS = 512


@dataclass(frozen=True)
class Links:
    """Link `k` joins `left[k]` and `right[k]`, and has a value or a row of features."""

    left: Ints
    right: Ints
    values: Floats


def joined(parts: Iterable[Links]) -> Links:
    columns = list(zip(*((part.left, part.right, part.values) for part in parts), strict=True))
    if not columns:
        return Links(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))
    return Links(*map(np.concatenate, columns))


def weighed(candidates: Links, weights: Mapping[str, float]) -> Links:
    """Each link's odds, whose logarithm is its features times these weights."""
    vector = np.array(list(weights.values()), np.float32)
    return Links(candidates.left, candidates.right, np.exp(candidates.values @ vector))


def competing_odds(odds: Links) -> Floats:
    """For each link, the odds of all the links that share an end with it, and 1 for no link."""
    left, right = (np.bincount(ends, odds.values)[ends] for ends in (odds.left, odds.right))
    total: Floats = 1 + left + right - odds.values
    return total


def matched(odds: Links) -> Floats:
    """Each link's probability when an end takes one link at most, by belief propagation.

    Unlike in `competing_odds`, a rival hardly counts once its own far end is taken.
    """

    def freedom(ends: Ints, claims: Floats) -> Floats:
        free: Floats = 1 / (1 + np.maximum(np.bincount(ends, claims)[ends] - claims, 0))
        return free

    values = odds.values.astype(np.float64)
    claims = values
    for _ in range(_ROUNDS):
        claims = values * freedom(odds.right, values * freedom(odds.left, claims))
    claims = claims * freedom(odds.left, claims)
    return claims / (1 + claims)


def summed(links: Links) -> Links:
    """One link for each pair of ends, in order, with the sum of their values."""
    width = int(links.right.max(initial=0)) + 1
    cells, cell = np.unique(links.left.astype(np.int64) * width + links.right, return_inverse=True)
    sums = np.bincount(cell, links.values, len(cells)).astype(np.float64)
    return Links(cells // width, cells % width, sums)


def nearest_pairs(left: Floats, right: Floats, count: int, floor: float) -> Links:
    """The pairs of rows, with their product, where either is among the other's `count` nearest.

    Only products above `floor` count. Of equal ones, the earlier wins. They are never all held.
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
