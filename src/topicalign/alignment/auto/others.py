"""Scoring units against topics with their own document left out, so that none vouches for itself.

`own[u, k]` is what unit `u` gave to the totals of topic `k`: all zeros for a new document.
"""

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import vector_kernel

# As many words as a topic needs before its own counts weigh as much as the background's.
PRIOR_WORDS = 200.0
# What is left of a total once a document's part is taken out may be rounding error.
NOTHING = 1e-3


def cosines_to_others(rows: Floats, totals: Floats, own: Floats, bounds: Ints) -> Floats:
    """Between `rows`, of length 1, and each topic's sum of rows."""
    found = np.zeros(own.shape, np.float32)
    _cosines(rows, totals, own, bounds, found)
    return found


@vector_kernel
def _cosines(rows: Floats, totals: Floats, own: Floats, bounds: Ints, found: Floats) -> None:
    rest = np.zeros(rows.shape[1], np.float32)
    for document in range(len(bounds) - 1):
        for topic in range(len(totals)):
            for column in range(len(rest)):
                rest[column] = totals[topic, column]
            for unit in range(bounds[document], bounds[document + 1]):
                if own[unit, topic] > 0:
                    for column in range(len(rest)):
                        rest[column] -= own[unit, topic] * rows[unit, column]
            square = np.float32(0)
            for column in range(len(rest)):
                square += rest[column] * rest[column]
            if square < NOTHING:
                continue
            for unit in range(bounds[document], bounds[document + 1]):
                product = np.float32(0)
                for column in range(len(rest)):
                    product += rest[column] * rows[unit, column]
                found[unit, topic] = product / np.sqrt(square)


def word_ratios(
    uses: sparse.csr_array, totals: Floats, weights: Floats, own: Floats, bounds: Ints
) -> Floats:
    """The weighted log likelihood ratio of each unit's distinct stems: topic against background.

    `uses` is units by stems, `totals` stems by topics, and `weights` has one number a stem.
    """
    found = np.zeros(own.shape, np.float32)
    offsets, stems = uses.indptr.astype(np.int64), uses.indices.astype(np.int64)
    _word_ratios(offsets, stems, totals, weights, weights.astype(bool) @ totals, own, bounds, found)
    return found


@vector_kernel
def _word_ratios(
    offsets: Ints,
    stems: Ints,
    totals: Floats,
    weights: Floats,
    words: Floats,
    own: Floats,
    bounds: Ints,
    found: Floats,
) -> None:
    n_topics = len(words)
    slots, rest_words = np.full(len(totals), -1), np.zeros(n_topics, np.float32)
    for document in range(len(bounds) - 1):
        first, end = bounds[document], bounds[document + 1]
        met = np.zeros(min(offsets[end] - offsets[first], len(totals)), np.int64)
        rest, n_met = np.zeros((len(met), n_topics), np.float32), 0
        for topic in range(n_topics):
            rest_words[topic] = words[topic]
        for unit in range(first, end):
            for stem in stems[offsets[unit] : offsets[unit + 1]]:
                if weights[stem] > 0:
                    if slots[stem] < 0:
                        slots[stem], met[n_met], n_met = n_met, stem, n_met + 1
                        for topic in range(n_topics):
                            rest[slots[stem], topic] = totals[stem, topic]
                    for topic in range(n_topics):
                        rest[slots[stem], topic] -= own[unit, topic]
                        rest_words[topic] -= own[unit, topic]
        for slot in range(n_met):
            _to_log_ratios(rest[slot], rest_words, weights[met[slot]])
        for unit in range(first, end):
            for stem in stems[offsets[unit] : offsets[unit + 1]]:
                for topic in range(n_topics if slots[stem] >= 0 else 0):
                    found[unit, topic] += rest[slots[stem], topic]
        for slot in range(n_met):
            slots[met[slot]] = -1


@vector_kernel
def _to_log_ratios(counts: Floats, words: Floats, weight: float) -> None:
    uses, all_words = 0.0, 0.0
    for topic in range(len(counts)):
        uses += counts[topic]
        all_words += words[topic]
    for topic in range(len(counts)):
        scaled = max(counts[topic], 0) * all_words / max(uses, NOTHING)
        ratio = np.float32((scaled + PRIOR_WORDS) / (max(words[topic], 0) + PRIOR_WORDS))
        counts[topic] = weight * np.log(ratio) if uses > NOTHING else 0
