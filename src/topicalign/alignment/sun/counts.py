"""The paper's joint distribution P(D, S, T), as counts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Ints


class Entries(NamedTuple):
    """One document's counts: an entry for each distinct term of each sentence.

    Sentence `s` owns entries `offsets[s]` to `offsets[s + 1]`.
    `previous` is the same term's entry in the nearest earlier sentence that has it, or -1.
    """

    offsets: Ints
    terms: Ints
    counts: Ints
    sentences: Ints
    previous: Ints


@dataclass(frozen=True)
class Counts:
    """`matrix` has a row a sentence; document `d` owns rows `bounds[d]` to `bounds[d + 1]`."""

    matrix: sparse.csr_array
    bounds: Ints

    @property
    def n_documents(self) -> int:
        return len(self.bounds) - 1

    @property
    def n_terms(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def commonest(self) -> int:
        """How often the commonest term occurs."""
        return int(np.bincount(self.matrix.indices, self.matrix.data).max(initial=0))

    @cached_property
    def owners(self) -> Ints:
        """The document of each sentence."""
        return np.repeat(np.arange(self.n_documents), np.diff(self.bounds))

    @cached_property
    def by_document(self) -> sparse.csr_array:
        return self.by_label(self.owners, self.n_documents)

    @cached_property
    def entries(self) -> list[Entries]:
        return [self._entries(first, end) for first, end in pairwise(self.bounds.tolist())]

    def by_label(self, labels: Ints, n_labels: int) -> sparse.csr_array:
        """Labels by terms, given a label for each sentence."""
        return sparse.csr_array(membership(labels, n_labels).T) @ self.matrix

    def clustered(self, clusters: Ints, n_clusters: int) -> "Counts":
        """The same counts, with each cluster of terms as one term."""
        return Counts(self.matrix @ membership(clusters, n_clusters), self.bounds)

    def _entries(self, first: int, end: int) -> Entries:
        offsets = self.matrix.indptr[first : end + 1].astype(np.int64)
        own = slice(offsets[0], offsets[-1])
        terms = self.matrix.indices[own].astype(np.int64)
        by_term = np.argsort(terms, kind="stable")
        repeats = np.diff(terms[by_term]) == 0
        previous = np.full(len(terms), -1, dtype=np.int64)
        previous[by_term[1:][repeats]] = by_term[:-1][repeats]
        sentences = np.repeat(np.arange(end - first), np.diff(offsets))
        return Entries(offsets - offsets[0], terms, self.matrix.data[own], sentences, previous)


def membership(labels: Ints, n_labels: int) -> sparse.csr_array:
    """Items by labels, with a 1 at each item's label."""
    size = len(labels)
    return sparse.csr_array(
        (np.ones(size, dtype=np.int64), labels, np.arange(size + 1)), shape=(size, n_labels)
    )
