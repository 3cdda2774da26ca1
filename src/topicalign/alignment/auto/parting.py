"""Parting a topic whose passages turn from one subject to another, alike in many documents."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.alignment.auto.profiles import View
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Ints
from topicalign.numeric.vectors import add_up, unit_length

# How much the odds of a change of topic count in placing each document's turn.
LAYOUT_WEIGHT = 0.03


@dataclass(frozen=True)
class Parting:
    """`later` are the units after the turn. `gain` is how alike it is across the documents."""

    topic: int
    later: Ints
    gain: float


def best_parting(seen: View, topics: Ints, topic: int) -> Parting:
    """Place a turn in each document, by turns, where it is most like the other documents' turns."""
    units, rows = seen.units, np.flatnonzero(topics == topic)
    bounds = np.flatnonzero(np.diff(units.owners[rows], prepend=-1, append=units.n_documents))
    if len(rows) < len(bounds) + 1:
        return Parting(topic, rows[:0], 0.0)
    holder = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    weights = np.sqrt(units.sizes[rows])
    totals = add_up(weights, bounds)
    vectors = seen.directions[rows] * weights[:, None]
    vectors -= weights[:, None] * (add_up(vectors, bounds) / totals[:, None])[holder]
    before = np.cumsum(weights) - (np.cumsum(totals) - totals)[holder]
    # Each document's vectors sum to 0, so the running sum is its earlier part less its later.
    turns = np.cumsum(vectors, axis=0)
    turns /= np.sqrt(np.maximum(before * (1 - before / totals[holder]), 0.1))[:, None]
    following = np.roll(rows, -1)
    possible = units.breaks[following] != Break.PARAGRAPH_IN_SECTION
    possible[bounds[1:] - 1] = False
    gains, preference = np.zeros(len(rows)), -abs(before / totals[holder] - 0.5)
    for _ in range(4):
        ranking = np.where(possible, preference, -np.inf)
        cuts = np.array([a + ranking[a:b].argmax() for a, b in pairwise(bounds.tolist())])
        gain = float(gains[cuts] @ possible[cuts]) / units.n_documents
        own = turns[cuts] * possible[cuts, None]
        gains = np.einsum("ij,ij->i", turns, unit_length(own.sum(axis=0) - own)[holder])
        preference = gains + LAYOUT_WEIGHT * seen.change[following]
    is_later = (np.arange(len(rows)) > cuts[holder]) & possible[cuts][holder]
    return Parting(topic, rows[is_later], gain)
