"""Weighted mutual information (equations 4 and 5), whole and a segment at a time.

With f(x) = x log x, counts n[k, t] of term t in topic k and fixed weights w, it is a constant plus
a positive multiple of

    sum over k of ( sum over t of w[t] f(n[k, t]) - f(sum over t of w[t] n[k, t]) )

A segment's gain is what it adds to that sum by joining a topic. Gains of different topics add up.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import entr, xlogy

from topicalign.alignment.sun.counts import Entries
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel

# Gains are made this many at a time, which bounds memory and keeps them in the processor's cache.
_BLOCK_CELLS = 1 << 19
# With fewer ends in a block, the search's inner loop is too short for the vector units.
_LEAST_BLOCK_ENDS = 32

# Added to the gain of staying put, so that neither a tie nor rounding counts as a change.
STAY = 1e-7


class Tally(NamedTuple):
    """What the topics hold: `counts[topic, term]`, and each topic's weighted sum in `masses`."""

    counts: Ints
    masses: Floats
    weights: Floats
    n_log_n: Floats


class Gains(NamedTuple):
    """`table[topic, start, end - first_end]` is the gain of sentences `start` to `end`."""

    first_end: int
    table: Floats


def mutual_information(by_topic: sparse.csr_array, weights: Floats) -> float:
    """Equation 5, in nats."""
    cells = by_topic.tocoo()
    joint = cells.data * weights[cells.col]
    if not joint.any():
        return 0.0
    joint /= joint.sum()
    margins = sum(entr(np.bincount(axis, joint)).sum() for axis in cells.coords)
    return max(0.0, float(margins - entr(joint).sum()))


def tally_of(held: Ints, weights: Floats, most: int) -> Tally:
    """A tally that starts with the counts `held`, and in which no count will pass `most`."""
    scaled = weights / (weights.max(initial=0) or 1)
    whole = np.arange(most + 1, dtype=np.float64)
    counts = np.ascontiguousarray(held, dtype=np.int64)
    return Tally(counts, (counts * scaled).sum(axis=1), scaled, xlogy(whole, whole))


def add_document(tally: Tally, entries: Entries, labels: Ints, sign: int) -> None:
    """Put a document's sentences into their topics, or with a sign of -1 take them out."""
    topics, counts = labels[entries.sentences], sign * entries.counts
    np.add.at(tally.counts.reshape(-1), topics * len(tally.weights) + entries.terms, counts)
    np.add.at(tally.masses, topics, counts * tally.weights[entries.terms])


def segment_gains(tally: Tally, entries: Entries) -> Iterator[Gains]:
    """The gain of every segment of a document in every topic, for ends from 0 upwards."""
    n_topics, n_places = len(tally.masses), len(entries.offsets)
    weighted = entries.counts * tally.weights[entries.terms]
    mass_before = np.concatenate([[0.0], np.cumsum(weighted)])[entries.offsets]
    steps = np.zeros((n_topics, n_places))
    width = max(_LEAST_BLOCK_ENDS, _BLOCK_CELLS // (n_topics * n_places))
    for first_end in range(0, n_places, width):
        stop = min(first_end + width, n_places)
        table = np.zeros((n_topics, stop, stop - first_end))
        _fill_gains(tally, entries, mass_before, steps, first_end, table)
        yield Gains(first_end, table)


@kernel
def _fill_gains(
    tally: Tally,
    entries: Entries,
    mass_before: Floats,
    steps: Floats,
    first_end: int,
    table: Floats,
) -> None:
    """Fill one block of `Gains`, in O(topics x starts) an end.

    The terms' part of a segment's gain is the sum of `steps[topic, start:end]`.
    """
    for topic in range(table.shape[0]):
        mass = tally.masses[topic]
        without = _x_log_x(mass)
        for end in range(max(first_end, 1), table.shape[1]):
            _add_sentence(tally, entries, end - 1, topic, steps)
            from_terms = 0.0
            for start in range(end - 1, -1, -1):
                from_terms += steps[topic, start]
                added = mass_before[end] - mass_before[start]
                table[topic, start, end - first_end] = from_terms - _x_log_x(mass + added) + without


@kernel
def _add_sentence(tally: Tally, entries: Entries, sentence: int, topic: int, steps: Floats) -> None:
    """Lengthen every segment by one sentence.

    What a term adds depends on how often the segment already has it, and that changes only at the
    starts where the term occurs. So only those are visited.
    """
    for entry in range(entries.offsets[sentence], entries.offsets[sentence + 1]):
        term, count = entries.terms[entry], entries.counts[entry]
        weight = tally.weights[term]
        held = tally.counts[topic, term] - count
        from_later_start = 0.0
        earlier = entry
        while earlier >= 0 and weight > 0:
            held += entries.counts[earlier]
            gain = weight * (tally.n_log_n[held + count] - tally.n_log_n[held])
            steps[topic, entries.sentences[earlier]] += gain - from_later_start
            from_later_start = gain
            earlier = entries.previous[earlier]


@kernel
def move_rows(tally: Tally, offsets: Ints, columns: Ints, counts: Ints, groups: Ints) -> int:
    """Move each row of a sparse matrix in turn to the group where it gains most; count the moves.

    Mutual information is symmetric, so this moves terms between clusters (step 2.1) as well as
    whole documents between topics. It costs O(groups x entries).
    """
    moves = 0
    for row in range(len(groups)):
        old, added = groups[row], 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            tally.counts[old, columns[entry]] -= counts[entry]
            added += tally.weights[columns[entry]] * counts[entry]
        tally.masses[old] -= added
        best = -math.inf
        for group in range(len(tally.masses)):
            gain = _x_log_x(tally.masses[group]) - _x_log_x(tally.masses[group] + added)
            for entry in range(offsets[row], offsets[row + 1]):
                held = tally.counts[group, columns[entry]]
                rise = tally.n_log_n[held + counts[entry]] - tally.n_log_n[held]
                gain += tally.weights[columns[entry]] * rise
            if group == old:
                gain += STAY
            if gain > best:
                best, groups[row] = gain, group
        for entry in range(offsets[row], offsets[row + 1]):
            tally.counts[groups[row], columns[entry]] += counts[entry]
        tally.masses[groups[row]] += added
        moves += groups[row] != old
    return moves


@kernel
def _x_log_x(x: float) -> float:
    return x * math.log(x) if x > 0 else 0.0
