"""Each topic's most telling stems: frequent in it, rare elsewhere, used by many documents."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Bools, Ints

KEYWORDS = 6


def rank_stems(
    terms: JointTerms, members: sparse.csr_array, banned: Bools | None = None
) -> list[list[int]]:
    """`members` has a row a topic, and a column for each row of `terms`. In O(n log n)."""
    counts, n_documents, n_topics = terms.counts, len(terms.bounds) - 1, members.shape[0]
    topics, rows = members.nonzero()
    if not len(rows):
        return [[] for _ in range(n_topics)]
    owners = np.searchsorted(terms.bounds, rows, side="right") - 1
    cells, cell_of = np.unique(topics.astype(int) * n_documents + owners, return_inverse=True)
    by_cell = _pooling(cell_of, rows, (len(cells), counts.shape[0])) @ counts
    pool = _pooling(cells // n_documents, np.arange(len(cells)), (n_topics, len(cells)))
    uses, users = (pool @ by_cell).sorted_indices(), (pool @ by_cell.sign()).sorted_indices()
    stems, topic_of = uses.indices, np.repeat(np.arange(n_topics), np.diff(uses.indptr))
    everywhere = np.bincount(counts.indices, counts.data, counts.shape[1])
    lift = uses.data / uses.sum(axis=1)[topic_of] * everywhere.sum() / (everywhere[stems] + 1)
    scores = np.sqrt(uses.data) * np.maximum(np.log(lift), 0.01) * users.data
    allowed = (terms.is_content if banned is None else terms.is_content & ~banned)[stems]
    shared = allowed & (users.data > 1)
    kept = np.flatnonzero(shared | allowed & (np.bincount(topic_of, shared) == 0)[topic_of])
    best = stems[kept[np.lexsort((-scores[kept], topic_of[kept]))]]
    edges = np.searchsorted(topic_of[kept], np.arange(n_topics + 1)).tolist()
    return [best[first:end][:KEYWORDS].tolist() for first, end in pairwise(edges)]


def members_of(topics: Ints, count: int) -> sparse.csr_array:
    """Topics by sentences, where `topics` gives each sentence a topic or a negative number."""
    rows = np.flatnonzero(topics >= 0)
    return _pooling(topics[rows], rows, (count, len(topics)))


def _pooling(groups: Ints, rows: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (groups, rows)), shape)
