"""The size of any run of units, foretold without measuring the run."""

from collections.abc import Sequence

import numpy as np

from topicalign.chunking.budget import Budget, Size
from topicalign.chunking.units import Unit
from topicalign.numeric.arrays import Ints

# Token counts do not add up, since tokens merge across a seam. So a unit's share of a run is
# what it adds to this many characters before it, which is more than a merge reaches.
SEAM_REACH = 16


class Ruler:
    """A run's size is its first unit's, measured alone, plus what each later unit adds."""

    def __init__(self, text: str, units: Sequence[Unit], budget: Budget) -> None:
        size, bounds = budget.size, np.array([*(unit.start for unit in units), len(text)])
        starts, ends = bounds[:-1], bounds[1:]
        backs = np.maximum(starts - SEAM_REACH, 0)
        added = _sizes(size, text, backs, ends) - _sizes(size, text, backs, starts)
        self.totals = np.append(0, np.maximum(added, 0).cumsum())
        self._dressed = np.array([unit.size for unit in units])
        self._bare = _sizes(size, text, starts, ends) if budget.minimum else np.zeros_like(starts)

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


def _sizes(size: Size, text: str, starts: Ints, ends: Ints) -> Ints:
    if size is len:
        return ends - starts
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    return np.array([size(text[start:end]) for start, end in spans])
