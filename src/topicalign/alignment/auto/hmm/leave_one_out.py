"""Scoring units against topics with their own document left out, so that none vouches for itself.

`own[u, k]` is what unit `u` gave to the totals of topic `k`: all zeros for a new document.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Floats, Ints

# As many words as a topic needs before its own counts weigh as much as the background's.
PRIOR_WORDS = 200.0
# What is left of a total once a document's part is taken out may be rounding error.
NOTHING = 1e-3


@dataclass(frozen=True)
class DocumentStems:
    """One document's `stems`. `uses` is its `units` by those stems, and `users` the transpose."""

    units: slice
    stems: Ints
    uses: sparse.csr_array
    users: sparse.csc_array


def stems_by_document(
    counts: sparse.csr_array, numbers: Ints, documents: Sequence[slice]
) -> list[DocumentStems]:
    """`numbers` renumbers the columns of `counts`, with -1 for a stem to leave out."""
    stems = numbers[counts.indices]
    offsets = np.append(0, np.cumsum(stems >= 0))[counts.indptr].astype(np.int32)
    stems, found = stems[stems >= 0], []
    for own in documents:
        rows = offsets[own.start : own.stop + 1]
        distinct, columns = np.unique(stems[rows[0] : rows[-1]], return_inverse=True)
        entries = np.ones(len(columns), np.float32), columns.astype(np.int32), rows - rows[0]
        uses = sparse.csr_array(entries, (len(rows) - 1, len(distinct)))
        found.append(DocumentStems(own, distinct, uses, uses.T))
    return found


def cosines_to_others(
    rows: Floats, totals: Floats, own: Floats, documents: Sequence[slice]
) -> Floats:
    """Between `rows`, of length 1, and each topic's sum of rows. O(units x topics x width)."""
    found = np.empty(own.shape, np.float32)
    for units in documents:
        rest = totals - own[units].T @ rows[units]
        squares = np.einsum("ij,ij->i", rest, rest)
        found[units] = rows[units] @ rest.T * ((squares > NOTHING) / np.sqrt(squares + 1e-12))
    return found


def word_ratios(
    documents: Sequence[DocumentStems], totals: Floats, weights: Floats, own: Floats
) -> Floats:
    """The weighted log likelihood ratio of each unit's distinct stems: topic against background.

    `totals` is stems by topics, and `weights` has one number a stem. O(uses x topics).
    """
    found, words = np.empty(own.shape, np.float32), totals.sum(axis=0)
    for document in documents:
        given = document.users @ own[document.units]
        counts = np.maximum(totals[document.stems] - given, 0)
        rest = np.maximum(words - given.sum(axis=0), 0)
        uses = counts.sum(axis=1, keepdims=True)
        ratios = (counts * (rest.sum() / (uses + 1e-9)) + PRIOR_WORDS) / (rest + PRIOR_WORDS)
        logs = np.log(ratios) * (weights[document.stems, None] * (uses > NOTHING))
        found[document.units] = document.uses @ logs
    return found
