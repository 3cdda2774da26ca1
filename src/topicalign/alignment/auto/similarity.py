"""How alike every two passages are, by their vectors and by their words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.units import CENTRING, Units
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel
from topicalign.numeric.vectors import add_up, cosines, ramp

# The weights of meaning, of the words that documents share, and of content words.
BLEND = (0.26, 0.5, 0.42)
# The mean of two cosines, of words and of vectors, between which passages become near-identical.
TWIN_RANGE = (0.7, 0.85)
SHORTEST_TWIN = 6
# The same mean, between which a passage goes from new to reworded.
REWORDED_RANGE = (0.35, 0.5)
# The share of near-identical passages over which two documents become versions of one text.
VERSION_RANGE = (0.6, 0.75)


@dataclass(frozen=True)
class Similarity:
    """How alike each two passages are.

    `topical` has each document's own subject taken out and `plain` has not. `twins` runs from 0
    to 1 as wording becomes near-identical, and `across` marks pairs from two documents.
    Also from 0 to 1: the share that two documents have `copied` from each other, and whether a
    passage is `added`, in that another version of its document has nothing like it.
    """

    topical: Floats
    plain: Floats
    twins: Floats
    across: Bools
    copied: Floats
    added: Floats


def compare(passages: Units) -> Similarity:
    across = passages.owners[:, None] != passages.owners
    meaning = passages.sums @ passages.sums.T
    shared, content = _word_products(passages)
    topical = np.zeros_like(meaning)
    for weight, products in zip(BLEND, (meaning, shared, content), strict=True):
        topical += weight * cosines(_centred(products, passages))
    plain = cosines(meaning)
    wording = (plain + cosines(content)) * across / 2
    best = best_by_document(wording, passages)
    # Of two clauses that mirror each other, only the closer is the twin.
    is_best = (wording >= best[passages.owners] - 0.02) & (passages.words > SHORTEST_TWIN)
    twins = ramp(wording, *TWIN_RANGE) * (is_best & is_best.T)
    return Similarity(topical, plain, twins, across, *_revisions(best, passages))


def _revisions(best: Floats, passages: Units) -> tuple[Floats, Floats]:
    repeated = add_up((ramp(best, *TWIN_RANGE) * passages.shares).T, passages.bounds)
    copied = np.maximum(repeated, repeated.T)
    versions = ramp(copied, *VERSION_RANGE)
    added = (versions[:, passages.owners] * (1 - ramp(best, *REWORDED_RANGE))).max(axis=0)
    return np.maximum(copied, np.eye(len(copied), dtype=np.float32)), added


def _centred(products: Floats, passages: Units) -> Floats:
    """The inner products after `Units.centred` is done to the rows behind `products`."""
    lengths = np.sqrt(products.diagonal()) + 1e-6
    parts = CENTRING * lengths / passages.by_document(lengths)
    means = np.zeros((len(parts), passages.n_documents), np.float32)
    means[np.arange(len(parts)), passages.owners] = parts
    sums = add_up(products, passages.bounds)
    sums -= add_up(sums.T, passages.bounds) @ means.T / 2
    return np.asarray(products - np.hstack([means, sums.T]) @ np.vstack([sums, means.T]))


def _word_products(passages: Units) -> tuple[Floats, Floats]:
    """Of tf-idf rows: over the stems of two documents or more, and over content stems."""
    by_stem: sparse.csc_array = passages.counts.tocsc()
    uses = np.diff(by_stem.indptr)
    rarity = np.log((len(passages) + 1) / (uses + 0.5))
    users = passages.owners[by_stem.indices]
    used = uses > 0
    is_shared = np.zeros(len(uses), np.bool_)
    is_shared[used] = users[by_stem.indptr[:-1][used]] != users[by_stem.indptr[1:][used] - 1]
    weights = np.column_stack([is_shared, passages.sentences.terms.is_content]) * rarity[:, None]
    halves = np.zeros((len(passages), len(passages), 2), np.float32)
    _add_products(
        by_stem.indptr.astype(np.int64),
        by_stem.indices.astype(np.int64),
        1 + np.log(by_stem.data),
        (weights**2).astype(np.float32),
        halves,
    )
    shared, content = halves[:, :, 0], halves[:, :, 1]
    return shared + shared.T, content + content.T


@kernel
def _add_products(offsets: Ints, rows: Ints, values: Floats, weights: Floats, out: Floats) -> None:
    """Half of each of two weighted products of a CSC matrix with itself: add the transpose."""
    for stem in range(len(weights)):
        for i in range(offsets[stem], offsets[stem + 1]):
            row = out[rows[i]]
            first, second = values[i] * weights[stem, 0], values[i] * weights[stem, 1]
            row[rows[i], 0] += first * values[i] / 2
            row[rows[i], 1] += second * values[i] / 2
            for j in range(offsets[stem], i):
                row[rows[j], 0] += first * values[j]
                row[rows[j], 1] += second * values[j]


def best_by_document(values: Floats, passages: Units) -> Floats:
    """For a symmetric matrix: documents by passages, each passage's best value in that document."""
    return np.array([values[a:b].max(axis=0) for a, b in pairwise(passages.bounds.tolist())])
