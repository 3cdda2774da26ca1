"""Choosing the passages that are compared pair by pair, so that their number stays bounded."""

import numpy as np

from topicalign.alignment.auto.units import Units
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import add_up, logistic

# Documents are compared until they have this many passages. The rest learn from their topics.
PASSAGE_BUDGET = 600
ALWAYS_COMPARED = 12
# Time and memory grow with the square of this. Past it, neighbouring passages are joined.
MOST_PASSAGES = 1800
# A document is cut this many times as often as it is expected to change topic, but not where a
# change is as unlikely as this.
CUTS_PER_CHANGE, LEAST_CHANCE = 4, 0.03


def choose_passages(units: Units, boundaries: Floats) -> Units:
    """Runs of units, cut at the likeliest boundaries, for as many leading documents as fit."""
    chances = np.where(units.is_first, 2, logistic(boundaries))
    expected = add_up(np.minimum(chances, 1), units.bounds)
    possible = add_up(np.asarray(chances > LEAST_CHANCE, np.float32), units.bounds)
    wanted = np.minimum(CUTS_PER_CHANGE * expected, possible).astype(np.int64)
    affordable = int(np.searchsorted(np.cumsum(wanted), PASSAGE_BUDGET, side="right"))
    wanted = wanted[: max(affordable, ALWAYS_COMPARED)]
    wanted = np.minimum(wanted, _fair_share(wanted, MOST_PASSAGES))
    kept = [
        own.start + np.argsort(-chances[own], kind="stable")[:count]
        for own, count in zip(units.documents, wanted, strict=False)
    ]
    return units.joined(np.sort(np.concatenate(kept)), units.bounds[len(wanted)])


def _fair_share(wanted: Ints, total: int) -> int:
    """The highest cap on each document that keeps their sum within `total`."""
    rising = np.sort(wanted)
    left = total - np.append(0, np.cumsum(rising)[:-1])
    return max(1, int((left // np.arange(len(rising), 0, -1)).max()))
