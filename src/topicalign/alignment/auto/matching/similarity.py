"""How alike every two passages are, by their vectors and by their words."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.units import CENTRING, Units
from topicalign.numeric.arrays import Bools, Floats
from topicalign.numeric.vectors import add_up, cosines

# A stem in more than this share of the passages is multiplied faster as a dense column.
_FREQUENT = 0.03


@dataclass(frozen=True)
class Similarity:
    """Cosines, passages by passages. `across` marks the pairs from two documents.

    `meaning` is of vectors, `phrasing` of tf-idf over all the stems that documents share, and
    `content` of tf-idf over content stems. These three have each document's own subject taken
    out, and `topical` is their mean. `plain` and `wording` are `meaning` and `content` with it in.
    `everyday` is `meaning` by a second kind of vectors.
    """

    meaning: Floats
    everyday: Floats
    phrasing: Floats
    content: Floats
    topical: Floats
    plain: Floats
    wording: Floats
    across: Bools


def compare(passages: Units) -> Similarity:
    """Takes O(passages^2) time and memory."""
    vectors, known = (rows @ rows.T for rows in (passages.sums, passages.everyday))
    shared, content = _word_products(passages)
    centred = [cosines(_centred(each, passages)) for each in (vectors, known, shared, content)]
    meaning, everyday, phrasing, words = centred
    topical = (meaning + phrasing + words) / 3
    plain, wording = cosines(vectors), cosines(content)
    across = passages.owners[:, None] != passages.owners
    return Similarity(meaning, everyday, phrasing, words, topical, plain, wording, across)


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
    by_stem: sparse.csr_array = passages.counts.T.tocsr()
    uses = np.diff(by_stem.indptr)
    rarity = np.log((len(passages) + 1) / (uses + 0.5), dtype=np.float32)
    by_stem.data = (1 + np.log(by_stem.data)) * np.repeat(rarity, uses)
    users, used = passages.owners[by_stem.indices], uses > 0
    is_shared = np.zeros(len(uses), np.bool_)
    is_shared[used] = users[by_stem.indptr[:-1][used]] != users[by_stem.indptr[1:][used] - 1]
    is_frequent = uses > max(_FREQUENT * len(passages), 1)

    def products(chosen: Bools) -> Floats:
        dense, rare = by_stem[chosen & is_frequent].toarray(), by_stem[chosen & ~is_frequent]
        return np.asarray(dense.T @ dense + (rare.T @ rare).toarray())

    return products(is_shared), products(passages.sentences.terms.is_content)


def best_by_document(values: Floats, passages: Units) -> Floats:
    """For a symmetric matrix: documents by passages, each passage's best value in that document."""
    return np.array([values[own].max(axis=0) for own in passages.documents])
