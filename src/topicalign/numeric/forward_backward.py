"""The topics of a chain of units: their probabilities, and the best path."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import vector_kernel

NEGLIGIBLE = 1e-3


@dataclass(frozen=True)
class Chain:
    """Log scores of paths through the units of documents that start at `bounds`.

    A path earns `fits[u, k]` for giving unit `u` topic `k`. If the unit before had another topic
    `j`, it also earns `entries[u, k] + moves[j, k]`. The last column is for no topic. One
    passage with no topic may follow another, so a path may also enter it from itself.
    """

    fits: Floats
    entries: Floats
    moves: Floats
    bounds: Ints


def beliefs(chain: Chain) -> Floats:
    """The probability of each topic at each unit, by forward-backward in O(units x topics^2)."""
    peaks = chain.fits.max(axis=1, keepdims=True)
    fits = np.exp(np.maximum(chain.fits - peaks, -100), dtype=np.float64)
    entries = np.exp(np.clip(chain.entries, -40, 40), dtype=np.float64)
    moves = np.exp(chain.moves, dtype=np.float64)
    np.fill_diagonal(moves[:-1], 0)
    found, scales = np.zeros_like(fits), np.ones(len(fits))
    for start, end in pairwise(chain.bounds.tolist()):
        rows = slice(start, end)
        _forward(fits[rows], entries[rows], moves, found[rows], scales[rows])
        _backward(fits[rows], entries[rows], moves, found[rows], scales[rows])
    return np.where(found > NEGLIGIBLE, found, 0).astype(np.float32)


@vector_kernel
def _forward(fits: Floats, entries: Floats, moves: Floats, ahead: Floats, scales: Floats) -> None:
    n_topics = len(moves)
    for unit in range(len(fits)):
        for last in range(n_topics if unit else 0):
            for topic in range(n_topics):
                ahead[unit, topic] += ahead[unit - 1, last] * moves[last, topic]
        total = 0.0
        for topic in range(n_topics):
            arriving = ahead[unit, topic] * entries[unit, topic] + ahead[unit - 1, topic]
            ahead[unit, topic] = (arriving if unit else 1.0) * fits[unit, topic]
            total += ahead[unit, topic]
        scales[unit] = total
        for topic in range(n_topics):
            ahead[unit, topic] /= total


@vector_kernel
def _backward(fits: Floats, entries: Floats, moves: Floats, ahead: Floats, scales: Floats) -> None:
    """Turn `ahead` into the probabilities given the whole document."""
    n_topics = len(moves)
    behind, entering = np.ones(n_topics), np.zeros(n_topics)
    for unit in range(len(fits) - 1, -1, -1):
        for topic in range(n_topics):
            ahead[unit, topic] *= behind[topic]
            behind[topic] *= fits[unit, topic] / scales[unit]
            entering[topic] = behind[topic] * entries[unit, topic]
        for last in range(n_topics):
            leaving = 0.0
            for topic in range(n_topics):
                leaving += moves[last, topic] * entering[topic]
            behind[last] += leaving


def best_in_order(gains: Floats) -> Ints:
    """The path of most gain whose topics never go back. No topic, the last, fits anywhere."""
    none = gains.shape[1] - 1
    either = np.maximum(gains[:, :none], gains[:, none:])
    best = np.zeros(either.shape)
    for unit, row in enumerate(either):
        best[unit] = row + (np.maximum.accumulate(best[unit - 1]) if unit else 0)
    path, latest = np.zeros(len(gains), np.int64), none - 1
    for unit in range(len(gains) - 1, -1, -1):
        latest = int(best[unit, : latest + 1].argmax())
        path[unit] = latest if gains[unit, latest] > gains[unit, none] else none
    return path
