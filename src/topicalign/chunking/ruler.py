"""The size of any run of units, foretold without measuring the run."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from topicalign.arrays import Ints
from topicalign.chunking.budget import Budget
from topicalign.chunking.sizes import Size
from topicalign.chunking.units import Unit

# Token counts do not add up, since tokens merge across a seam. So a unit's share of a run is
# what it adds to this many characters before it, which is more than a merge reaches.
SEAM_REACH = 16


class Ruler:
    """A run's size is its first unit's, measured alone, plus what each later unit adds."""

    def __init__(self, text: str, units: Sequence[Unit], budget: Budget) -> None:
        size = budget.size
        spans = list(pairwise([*(unit.start for unit in units), len(text)]))
        added = [_added(size, text, start, end) for start, end in spans]
        self.totals = np.cumsum([0, *np.maximum(added, 0)])
        self._dressed = np.array([unit.size for unit in units])
        self._bare = np.zeros(len(units))
        if budget.minimum:
            self._bare[:] = [size(text[start:end]) for start, end in spans]

    def earliest(self, maximum: float) -> Ints:
        """For each end, the first start from which a chunk fits, with its context."""
        count = len(self._dressed)
        reach = self.totals[1:] + np.maximum(maximum - self._dressed, 0)
        last_end = np.searchsorted(self.totals, reach, side="right") - 1
        # Contexts differ, so one start can fit where the next does not. The search needs a range.
        last_end = np.minimum.accumulate(last_end[::-1])[::-1]
        return np.searchsorted(last_end, np.arange(count + 1))

    def latest(self, minimum: float) -> Ints:
        """For each end, the last start from which a chunk's own text is long enough, or -1."""
        count = len(self._bare)
        first_end = np.searchsorted(self.totals, self.totals[1:] + minimum - self._bare)
        first_end = np.maximum.accumulate(np.maximum(first_end, np.arange(1, count + 1)))
        return np.searchsorted(first_end, np.arange(count + 1), side="right") - 1


def _added(size: Size, text: str, start: int, end: int) -> int:
    if size is len:
        return end - start
    back = max(start - SEAM_REACH, 0)
    return size(text[back:end]) - size(text[back:start])
