"""The pairs of documents that share topics, and the groups that they form."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicalign.errors import TopicAlignError
from topicalign.numeric.arrays import Ints

# Each pair is an object in the result, so this bounds its memory at about 1 GB.
MOST_PAIRS = 5_000_000


def topic_counts(topics: Ints, bounds: Ints) -> sparse.csr_array:
    """Documents by topics, in sentences."""
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    return sparse.csr_array((np.ones(len(topics)), (owners, topics)))


def sharing_pairs(counts: sparse.csr_array, threshold: float) -> Iterator[tuple[int, int, float]]:
    """Each two documents whose overlap exceeds `threshold`, as Sun et al. define it.

    Only documents with a topic in common are looked at, one document's partners at a time.
    """
    by_topic, lengths, found = counts.tocsc(), counts.sum(axis=1), 0
    for document in range(len(lengths)):
        own = slice(*counts.indptr[document : document + 2])
        columns = [slice(*by_topic.indptr[topic : topic + 2]) for topic in counts.indices[own]]
        if not columns:
            continue
        others = np.concatenate([by_topic.indices[column] for column in columns])
        common = np.concatenate(
            [
                np.minimum(by_topic.data[c], n)
                for c, n in zip(columns, counts.data[own], strict=True)
            ]
        )
        partners, partner_of = np.unique(others, return_inverse=True)
        overlap = np.bincount(partner_of, common) / np.minimum(lengths[partners], lengths[document])
        shares = (overlap > threshold) & (partners > document)
        if (found := found + int(shares.sum())) > MOST_PAIRS:
            raise TopicAlignError(
                f"More than {MOST_PAIRS:,} pairs of documents share topics. "
                "Raise n_topics or threshold, or use align for a collection of one kind."
            )
        for partner, share in zip(partners[shares].tolist(), overlap[shares].tolist(), strict=True):
            yield document, partner, share


def connected_groups(n_documents: int, pairs: list[tuple[int, int, float]]) -> Ints:
    """Each document's group, numbered by first member."""
    left, right = (np.array([pair[side] for pair in pairs], np.int64) for side in (0, 1))
    links = sparse.coo_array((np.ones(len(pairs)), (left, right)), (n_documents, n_documents))
    return np.asarray(connected_components(links, directed=False)[1])
