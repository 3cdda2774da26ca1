"""Each row's most telling stems: frequent in it, rare elsewhere, used by many documents."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Bools, Floats, Ints

KEYWORDS = 6


@dataclass(frozen=True)
class StemUse:
    """An entry for each stem of each row, in order: its uses there, and by how many documents.

    `documents` counts each row's documents, and `everywhere` each stem's uses in all the text.
    """

    rows: Ints
    stems: Ints
    uses: Floats
    users: Floats
    documents: Ints
    everywhere: Floats
    is_content: Bools

    @cached_property
    def lift(self) -> Floats:
        rate = self.uses / np.bincount(self.rows, self.uses)[self.rows]
        return np.asarray(rate * self.everywhere.sum() / (self.everywhere[self.stems] + 1))

    @cached_property
    def scores(self) -> Floats:
        return np.asarray(np.sqrt(self.uses) * np.maximum(np.log(self.lift), 0.01) * self.users)

    @cached_property
    def best_scores(self) -> Floats:
        best = np.full(len(self.documents), 0.01)
        np.maximum.at(best, self.rows, self.scores * self.is_content[self.stems])
        return best

    def find(self, rows: Ints, stems: Ints) -> Ints:
        """The entry of each stem in its row, or -1."""
        keys, wanted = np.append(self.rows << 32 | self.stems, 1 << 62), rows << 32 | stems
        at = np.searchsorted(keys, wanted)
        return np.where(keys[at] == wanted, at, -1)

    def ranked(self, banned: Bools | None = None) -> list[list[int]]:
        """Each row's keywords. They are shared by two documents, if any are."""
        rows, stems = self.rows, self.stems
        allowed = (self.is_content if banned is None else self.is_content & ~banned)[stems]
        shared = allowed & (self.users > 1)
        kept = np.flatnonzero(shared | allowed & (np.bincount(rows, shared) == 0)[rows])
        best = stems[kept[np.lexsort((-self.scores[kept], rows[kept]))]]
        edges = np.searchsorted(rows[kept], np.arange(len(self.documents) + 1)).tolist()
        return [best[first:end][:KEYWORDS].tolist() for first, end in pairwise(edges)]


def stem_use(terms: JointTerms, members: sparse.csr_array) -> StemUse:
    """`members` is rows by the sentences of `terms`. In O(n log n)."""
    counts, n_rows, (rows, sentences) = terms.counts, members.shape[0], entries_of(members)
    owners = np.searchsorted(terms.bounds, sentences, side="right")
    cells = np.flatnonzero(np.diff(rows << 32 | owners, prepend=-1))  # a row in one document
    by_cell = _picking(sentences, np.append(cells, len(rows)), counts.shape[0]) @ counts
    # One product sums the uses and, in the imaginary part, counts the documents.
    by_cell.data = by_cell.data + np.complex64(1j)
    edges = np.searchsorted(rows[cells], np.arange(n_rows + 1))
    uses = _picking(np.arange(len(cells)), edges, len(cells)) @ by_cell
    uses.sort_indices()
    return StemUse(
        np.repeat(np.arange(n_rows), np.diff(uses.indptr)),
        uses.indices,
        uses.data.real,
        uses.data.imag,
        np.diff(edges),
        counts.sum(axis=0, dtype=float),
        terms.is_content,
    )


def rank_stems(terms: JointTerms, members: sparse.csr_array) -> list[list[int]]:
    return stem_use(terms, members).ranked()


def members_of(topics: Ints, count: int) -> sparse.csr_array:
    """Topics by sentences, where `topics` gives each sentence a topic or a negative number."""
    rows = np.flatnonzero(topics >= 0)
    entries = np.ones(len(rows), np.float32), (topics[rows], rows)
    return sparse.csr_array(entries, (count, len(topics)))


def entries_of(members: sparse.csr_array) -> tuple[Ints, Ints]:
    """The row and the sentence of each member, in order."""
    ordered = members if members.has_sorted_indices else members.sorted_indices()
    return np.repeat(np.arange(members.shape[0]), np.diff(ordered.indptr)), ordered.indices


def _picking(columns: Ints, edges: Ints, width: int) -> sparse.csr_array:
    """Row `r` has ones in `columns[edges[r] : edges[r + 1]]`."""
    entries = np.ones(len(columns), np.float32), columns.astype(np.int32), edges.astype(np.int32)
    return sparse.csr_array(entries, (len(edges) - 1, width))
