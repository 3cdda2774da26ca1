"""Limits on the size of segments, in the form that the search takes."""

from dataclasses import dataclass

from topicalign.arrays import Floats, Ints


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
