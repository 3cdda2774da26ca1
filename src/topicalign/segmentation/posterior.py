"""From scores to probabilities over all partitions, and from those to what a segment is worth.

The likeliest partition is often a poor summary: a cut that could go in any of five places loses to
a weaker one that has only one. So we seek the partition that agrees most with all of them.
"""

import math
from typing import NamedTuple

import numpy as np

from topicalign.numeric.arrays import Floats
from topicalign.numeric.compiled import vector_kernel

# Pairs of sentences count most at about twice this share of the mean segment's length.
PAIR_DISTANCE = 0.17
_NEGLIGIBLE = -25.0
_MOST_TILTS, _CLOSE_ENOUGH = 12, 0.05


class Posterior(NamedTuple):
    """The probability of each segment of a table, and of a start at each sentence."""

    segments: Floats
    starts: Floats
    log_total: float


def posterior(table: Floats, cuts: Floats) -> Posterior:
    """A partition's log odds are its segments' scores plus `cuts` at their starts."""
    segments, starts = np.zeros(table.shape, np.float32), np.zeros(len(table) + 1)
    log_total = _sum_partitions(table, cuts, np.zeros((2, len(starts))), segments, starts)
    return Posterior(segments, starts[:-1], log_total)


def posterior_of_count(table: Floats, cuts: Floats, count: int) -> Posterior:
    """Make all cuts cheaper or dearer until about `count` segments are expected."""
    low, high, tilt, stride = -math.inf, math.inf, 0.0, 2.0
    for _ in range(_MOST_TILTS):
        likely = posterior(table, cuts + tilt)
        shortfall = math.log(count / likely.starts.sum())
        if abs(shortfall) < _CLOSE_ENOUGH:
            break
        low, high = (tilt, high) if shortfall > 0 else (low, tilt)
        tilt = tilt + stride * shortfall if math.isinf(high - low) else (low + high) / 2
        stride *= 2
    return likely


def agreement_table(likely: Posterior) -> Floats:
    """Turn the probabilities, in place, into each segment's gain: at most about 1/2 a usual one.

    A pair of sentences in a segment gains the probability that they belong together, less 1/2.
    """
    _agree(likely.segments, likely.starts, np.zeros((3, max(likely.segments.shape))))
    return likely.segments


@vector_kernel
def _exp(x: np.float32) -> np.float32:
    """exp(x) for x up to 0, within 0.01% where it matters. Unlike the library's, it vectorises."""
    one, t = np.float32(1), x * np.float32(1 / 64)
    y = one + t * (one + t * (np.float32(1 / 2) + t * np.float32(1 / 6)))
    for _ in range(6):
        y *= y
    return y if x > np.float32(_NEGLIGIBLE) else np.float32(0)


@vector_kernel
def _sum_partitions(
    table: Floats, cuts: Floats, room: Floats, segments: Floats, starts: Floats
) -> float:
    """Backwards, the odds of each length given a start; forwards, the odds of each start."""
    n, longest = table.shape
    rest, totals = room[0], room[1]
    for s in range(n - 1, -1, -1):
        after, most, total = rest[s + 1 : s + 1 + longest], -np.inf, np.float32(0)
        for i in range(len(after)):
            most = max(most, table[s, i] + after[i])
        for i in range(len(after)):
            segments[s, i] = _exp(np.float32(table[s, i] + after[i] - most))
            total += segments[s, i]
        rest[s], totals[s] = cuts[s] + most + np.log(total), total
    starts[0] = 1
    for s in range(n):
        after, scale = starts[s + 1 : s + 1 + longest], np.float32(starts[s] / totals[s])
        # Products below the range of float32 are many times slower.
        scale = scale if scale > 1e-20 else np.float32(0)
        for i in range(len(after)):
            segments[s, i] *= scale
            after[i] += segments[s, i]
    return float(rest[0])


@vector_kernel
def _agree(table: Floats, starts: Floats, room: Floats) -> None:
    n, longest = table.shape
    pair_weights, together, gains = room[0], room[1, :n], room[2, :n]
    expected, total = 0.0, 1e-9
    for s in range(n):
        expected += starts[s]
    for i in range(longest):
        distance = i * expected / (PAIR_DISTANCE * n)
        pair_weights[i] = distance * distance * np.exp(-distance)
        total += pair_weights[i]
    for i in range(longest):
        pair_weights[i] *= expected / (n * total)
    # By the later sentence of a pair: the probability that it is in one segment with s.
    for s in range(n):
        later, reaching = together[s : s + longest], 0.0
        for i in range(len(later) - 1, -1, -1):
            reaching += table[s, i]
            later[i] += reaching
            table[s, i] = pair_weights[i] * (later[i] - 0.5)
    for s in range(n - 1, -1, -1):
        later, row = gains[s : s + longest], 0.0
        for i in range(len(later)):
            row += table[s, i]
            later[i] += row
            table[s, i] = later[i]
