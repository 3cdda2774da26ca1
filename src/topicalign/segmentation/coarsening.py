"""Joining sentences into groups, where segments must be longer than the search allows."""

from dataclasses import replace

import numpy as np

from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.segmentation.choice import LONGEST_BOUNDS
from topicalign.segmentation.limits import Limits

# A length that is asked for is brought down to this many groups.
GROUPS_A_SEGMENT = 64
# In log odds. A stretch with no cheaper cut must be able to stay whole.
_COSTLY_CUT = -50.0


def group_bounds(cuts: Floats, count: int | None, limits: Limits | None) -> Ints | None:
    """Where the groups start, at the likeliest cuts, and n. None if sentences will do."""
    n = len(cuts)
    if n <= GROUPS_A_SEGMENT or (limits is None and n <= GROUPS_A_SEGMENT * (count or n)):
        return None
    needed = np.full(n, n / (count or n))
    if limits is not None:
        needed = np.maximum(needed, _needed_lengths(limits, count))
    if needed.max() <= GROUPS_A_SEGMENT:
        return None
    window = np.cumsum(np.minimum(GROUPS_A_SEGMENT / needed, 1)).astype(np.int64)
    by_window = np.lexsort((-cuts, window))
    evenly = np.arange((count or 1) + 1) * n // (count or 1)
    kept: list[Ints] = [evenly, by_window[np.unique(window[by_window], return_index=True)[1]]]
    if limits is not None:
        kept.append(limits.fewest_starts())
    return np.unique(np.concatenate(kept))


def _needed_lengths(limits: Limits, count: int | None) -> Ints:
    """At each sentence, how long a segment may have to be."""
    n = len(limits.earliest) - 1
    ends = np.arange(1, n + 1)
    cheap = np.flatnonzero(limits.cut_bonus[1:n] > _COSTLY_CUT) + 1
    stretches = np.diff(cheap, prepend=0, append=n)
    unbroken = np.minimum(np.repeat(stretches, stretches), ends - limits.earliest[1:])
    # Until the first segment is long enough, `latest` does not say how long that is.
    first_long_enough = np.searchsorted(limits.latest, 0)
    shortest = np.maximum(ends, first_long_enough) - np.maximum(limits.latest[1:], 0)
    fullest = np.diff(limits.fewest_starts(), append=n)
    if count is not None and np.ceil(fullest / LONGEST_BOUNDS[1]).sum() > count:
        shortest = np.maximum(shortest, np.repeat(fullest, fullest) // 2)
    return np.asarray(np.maximum(unbroken, shortest))


def group_rows(vectors: Floats, terms: Terms, bounds: Ints) -> tuple[Floats, Terms]:
    """A row a group. A stem may then stand in a row more than once."""
    sums = unit_length(np.add.reduceat(vectors, bounds[:-1]))
    return sums, replace(terms, offsets=terms.offsets[bounds])
