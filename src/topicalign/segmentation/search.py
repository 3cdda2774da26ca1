"""The best partition for a table of segment scores, whatever they mean.

`table[s, l]` scores the `l + 1` sentences from `s` on, and `cuts[s]` is added for starting at `s`.
The search is exact among partitions whose segments the table holds.
"""

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel

# Past this many steps, a count is reached by pricing cuts, which costs the same for any count.
EXACT_STEPS = 30_000_000
_PRICE_PRECISION = 1e-4
_HIGHEST_PRICE = 1e12


def best_starts(table: Floats, cuts: Floats) -> Ints:
    """The first sentence of each segment. O(n longest)."""
    rest, ends = np.zeros(len(table) + 1), np.zeros(len(table), np.int32)
    _sweep(table, cuts, rest, rest, ends)
    starts = [0]
    while (end := ends.item(starts[-1])) < len(table):
        starts.append(end)
    return np.array(starts)


def best_starts_of_count(table: Floats, cuts: Floats, count: int) -> Ints:
    """The same with exactly `count` segments, which the table must allow."""
    if count * table.size > EXACT_STEPS:
        return _priced_starts(table, cuts, count)
    n = len(table)
    rest, ends = np.full((count + 1, n + 1), -np.inf), np.zeros((count, n), np.int32)
    rest[count, n] = 0
    for k in reversed(range(count)):
        _sweep(table, cuts, rest[k + 1], rest[k], ends[k])
    starts = [0]
    for k in range(count - 1):
        starts.append(ends.item(k, starts[-1]))
    return np.array(starts)


def _priced_starts(table: Floats, cuts: Floats, count: int) -> Ints:
    """Bisect on a price for each cut. A partition found at some price is the best of its count."""
    low, high = -np.arcsinh(_HIGHEST_PRICE), np.arcsinh(_HIGHEST_PRICE)
    many: Ints = np.arange(len(table))
    few = best_starts(table, cuts - _HIGHEST_PRICE)
    while high - low > _PRICE_PRECISION and len(few) < count < len(many):
        middle = (low + high) / 2
        starts = best_starts(table, cuts - np.sinh(middle))
        if len(starts) > count:
            low, many = middle, starts
        else:
            high, few = middle, starts
    return many if len(many) == count else _splice(many, few, count)


def _splice(many: Ints, few: Ints, count: int) -> Ints:
    """Follow `many`, then `few`. The segment between is part of one of `few`, so it fits."""
    next_of_few = np.searchsorted(few, many, side="right")
    counts = np.arange(1, len(many) + 1) + len(few) - next_of_few
    last = int(np.argmax(counts == count))
    return np.concatenate([many[: last + 1], few[next_of_few[last] :]])


@kernel
def _sweep(table: Floats, cuts: Floats, following: Floats, rest: Floats, ends: Ints) -> None:
    """For each start, the best end, and in `rest` its score with what `following` gives there."""
    for s in range(len(table) - 1, -1, -1):
        after, best, length = following[s + 1 : s + 1 + table.shape[1]], -np.inf, 0
        for i in range(len(after)):
            if table[s, i] + after[i] >= best:
                best, length = table[s, i] + after[i], i
        rest[s], ends[s] = cuts[s] + best, s + 1 + length
