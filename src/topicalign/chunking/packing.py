"""The search for the best chunks within the limits, by dynamic programming."""

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel
from topicalign.segmentation.limits import Limits

# A chunk of size `r` times the ideal costs CHUNK_COST + UNEVENNESS * (r + 1 / r - 2).
# Retrieval is best well short of the maximum, where there is slack to cut at a good place.
IDEAL_SHARE = 0.35
UNEVENNESS = 6.0
CHUNK_COST = 2.0
# Caps the cost of a tiny chunk, which a short topic may rightly be.
SMALLEST_RATIO = 0.02
# Outweighs every bonus, so that the minimum is kept wherever it can be.
TOO_SHORT = 1e6


def pack(totals: Floats, maximum: float, limits: Limits) -> Ints:
    """The first unit of each chunk. `totals[i]` is the size of the text before unit `i`."""
    scaled = totals / (IDEAL_SHARE * maximum)
    previous = np.zeros(len(totals), np.int64)
    _search(scaled, limits.earliest, limits.latest, limits.cut_bonus, previous)
    starts = [previous.item(-1)]
    while starts[-1]:
        starts.append(previous.item(starts[-1]))
    return np.array(starts[::-1])


@kernel
def _search(totals: Floats, earliest: Ints, latest: Ints, bonus: Floats, previous: Ints) -> None:
    """Fill `previous[e]` with the start of the best last chunk that ends before unit `e`.

    Costs the number of units times the number that one chunk can hold.
    """
    best = np.zeros(len(totals))
    for end in range(1, len(totals)):
        best[end] = -np.inf
        for start in range(earliest[end], end):
            ratio = max(totals[end] - totals[start], SMALLEST_RATIO)
            score = best[start] + bonus[start] - CHUNK_COST - UNEVENNESS * (ratio + 1 / ratio - 2)
            if start > latest[end]:
                score -= TOO_SHORT
            if score > best[end]:
                best[end], previous[end] = score, start
