"""Limits on the size of segments, in the form that the search takes."""

from dataclasses import dataclass

import numpy as np

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel


@dataclass(frozen=True)
class Limits:
    """Where a segment may start, for each place `e` from 0 to n at which it can end.

    A segment that ends before sentence `e` never starts before `earliest[e]`, which is below `e`.
    If it starts after `latest[e]` it is too short, and the search makes as few such segments as
    it can; -1 means that every start is too late. Both have n + 1 entries, and never fall.
    `cut_bonus[s]` is added for a cut before sentence `s`, in units of log odds.
    """

    earliest: Ints
    latest: Ints
    cut_bonus: Floats

    def between(self, bounds: Ints) -> "Limits":
        """The same limits on the stretches between `bounds`, which run from 0 to n."""
        earliest = np.searchsorted(bounds, self.earliest[bounds])
        latest = np.searchsorted(bounds, self.latest[bounds], side="right") - 1
        return Limits(earliest, latest, self.cut_bonus[bounds[:-1]])

    def impose(self, table: Floats, short_cost: float) -> None:
        """Forbid the table's segments that are too long, and charge those that are too short."""
        _impose(table, self.earliest.astype(np.int64), self.latest.astype(np.int64), short_cost)

    def fewest_starts(self) -> Ints:
        """A partition into as few segments as `earliest` allows."""
        starts = [len(self.earliest) - 1]
        while starts[-1] > 0:
            starts.append(min(self.earliest.item(starts[-1]), starts[-1] - 1))
        return np.array(starts[:0:-1], np.int64)

    def most_segments(self, allowed: Bools) -> int:
        """How many segments there can be, none too short, with cuts only where `allowed`."""
        count = start = 0
        for end in [*np.flatnonzero(allowed[1:]) + 1, len(allowed)]:
            if start <= self.latest[end]:
                count, start = count + 1, end
        return count


@kernel
def _impose(table: Floats, earliest: Ints, latest: Ints, short_cost: float) -> None:
    for s in range(len(table)):
        for i in range(min(table.shape[1], len(table) - s)):
            if i > 0 and s < earliest[s + i + 1]:
                table[s, i] = -np.inf
            elif s > latest[s + i + 1]:
                table[s, i] -= short_cost
