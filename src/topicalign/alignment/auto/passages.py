"""Choosing the passages that are compared pair by pair, so that their number stays bounded."""

import numpy as np

from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import vector_kernel
from topicalign.numeric.vectors import unit_length

# Documents are compared until they have this many passages. The rest learn from their topics.
PASSAGE_BUDGET = 800
ALWAYS_COMPARED = 12
# Time and memory grow with the square of this. Past it, neighbouring passages are joined.
MOST_PASSAGES = 2500
# From this detail a long section is compared paragraph by paragraph, not as a whole.
DETAIL_INSIDE_SECTIONS = 2.0
# Bare sentences are joined into runs: short ones in a short text, longer in a long one.
SENTENCES_IN_RUN = 1.3
RUNS_PER_ROOT = 3.5
# How much each kind of break resists joining, against gains in cohesion of about 1.
RESISTANCE = np.array([0, 0, 2, 1, 4, 6], np.float32)


def choose_passages(units: Units, detail: float) -> Units:
    if detail < DETAIL_INSIDE_SECTIONS and Break.PARAGRAPH_IN_SECTION in units.breaks:
        units = units.joined(np.flatnonzero(units.breaks != Break.PARAGRAPH_IN_SECTION))
    bare = np.add.reduceat(units.breaks == Break.SENTENCE, units.bounds[:-1], dtype=np.int64)
    runs = np.minimum(bare / SENTENCES_IN_RUN, RUNS_PER_ROOT * np.sqrt(bare))
    wanted = np.diff(units.bounds) - bare + runs.astype(np.int64)
    affordable = int(np.searchsorted(np.cumsum(wanted), PASSAGE_BUDGET, side="right"))
    compared = min(units.n_documents, max(affordable, ALWAYS_COMPARED))
    wanted = np.minimum(wanted[:compared], _fair_share(wanted[:compared], MOST_PASSAGES))
    units = units.leading(compared)
    if wanted.sum() == len(units):
        return units
    directions = unit_length(units.centred)
    kept = [
        start + _joined(directions[start:end], RESISTANCE[units.breaks[start:end]], count)
        for start, end, count in zip(units.bounds, units.bounds[1:], wanted, strict=False)
    ]
    return units.joined(np.concatenate(kept))


def _fair_share(wanted: Ints, total: int) -> int:
    """The highest cap on each document that keeps their sum within `total`."""
    rising = np.sort(wanted)
    left = total - np.append(0, np.cumsum(rising)[:-1])
    return max(1, int((left // np.arange(len(rising), 0, -1)).max()))


def _joined(directions: Floats, resistance: Floats, count: int) -> Ints:
    """Where about `count` cohesive runs start, by bisecting the price of a run."""
    if count >= len(directions):
        return np.arange(len(directions))
    longest = 8 * len(directions) // count
    scores = _run_scores(directions, max(min(longest, 24), longest // 4), 1.5)
    low, high = -2.0, 40.0
    for _ in range(16):
        price = (low + high) / 2
        if len(_best_starts(scores, resistance - np.float32(price))) > count:
            low = price
        else:
            high = price
    return _best_starts(scores, resistance - np.float32(high))


@vector_kernel
def _run_scores(directions: Floats, longest: int, damping: float) -> Floats:
    """`scores[s, n - 1]` is the cohesion of the `n` rows from `s`."""
    scores = np.zeros((len(directions), longest), np.float32)
    total = np.zeros(directions.shape[1], np.float32)
    for start in range(len(directions)):
        total[:] = 0
        for length in range(1, min(longest, len(directions) - start) + 1):
            square = np.float32(0)
            for column in range(len(total)):
                total[column] += directions[start + length - 1, column]
                square += total[column] * total[column]
            scores[start, length - 1] = square / (length + damping)
    return scores


@vector_kernel
def _best_starts(scores: Floats, bonus: Floats) -> Ints:
    count = len(scores)
    best, ends = np.zeros(count + 1), np.zeros(count, np.int64)
    for start in range(count - 1, -1, -1):
        best[start] = -np.inf
        for length in range(1, min(scores.shape[1], count - start) + 1):
            value = bonus[start] + scores[start, length - 1] + best[start + length]
            if value > best[start]:
                best[start], ends[start] = value, start + length
    starts, found, start = np.zeros(count, np.int64), 0, 0
    while start < count:
        starts[found], found, start = start, found + 1, ends[start]
    return starts[:found]
