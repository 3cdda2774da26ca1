"""Candidate links across two texts, which compete for the words at their ends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from topicalign.numeric.arrays import Floats, Ints

_ROUNDS = 3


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
