"""The states of a hidden Markov chain: their probabilities, and the best path in one order."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.numeric.arrays import Floats, Ints

# Scores are held within these bounds, so that no product leaves the range of a float32.
_LEAST_FIT, _MOST_ENTRY = -30.0, 14.0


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

    def factors(self) -> tuple[Floats, Floats, Floats]:
        """`fits`, `entries` and `moves` as factors of a path's probability."""
        fits = np.maximum(self.fits - self.fits.max(axis=1, keepdims=True), _LEAST_FIT)
        entries = np.clip(self.entries, -_MOST_ENTRY, _MOST_ENTRY)
        moves = np.exp(self.moves, dtype=np.float32)
        np.fill_diagonal(moves[:-1], 0)
        return np.exp(fits, dtype=np.float32), np.exp(entries, dtype=np.float32), moves


def forward_backward(chain: Chain) -> tuple[Floats, Floats]:
    """Units by topics: the probabilities given the units so far, and given the whole document.

    Takes O(units x topics^2). All documents take their n-th step together, the longest first.
    """
    lengths = np.diff(chain.bounds)
    steps = np.arange(chain.bounds[-1]) - np.repeat(chain.bounds[:-1], lengths)
    order = np.lexsort((-np.repeat(lengths, lengths), steps))
    edges = np.append(0, np.cumsum(np.bincount(steps))).tolist()
    links = [
        (slice(before, before + end - start), slice(start, end))
        for (before, start), end in zip(pairwise(edges), edges[2:], strict=False)
    ]
    fits, entries, moves = chain.factors()
    fits, entries = fits[order], entries[order]
    ahead, scales = fits.copy(), np.ones((len(fits), 1), np.float32)
    ahead[: edges[1]] /= ahead[: edges[1]].sum(axis=1, keepdims=True)
    ones = np.ones((len(moves), 1), np.float32)
    for before, now in links:
        last, here = ahead[before], ahead[now]
        here *= last.dot(moves) * entries[now] + last
        scales[now] = total = here.dot(ones)
        here /= total
    fits /= scales
    behind, back = np.ones_like(fits), moves.T.copy()
    for before, now in reversed(links):
        staying = behind[now] * fits[now]
        behind[before] = (staying * entries[now]).dot(back) + staying
    behind *= ahead
    in_place = np.argsort(order)
    return ahead[in_place], behind[in_place]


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
