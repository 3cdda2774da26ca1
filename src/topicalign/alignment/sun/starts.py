"""Step 0: the first topic of each sentence, and the first cluster of each term."""

import numpy as np
from scipy import sparse

from topicalign.alignment.sun.counts import Counts, membership
from topicalign.alignment.sun.information import move_rows, mutual_information, tally_of
from topicalign.alignment.sun.search import best_split
from topicalign.alignment.sun.settings import PaperSettings
from topicalign.numeric.arrays import Floats, Ints
from topicalign.progress import track

# Whole-document starts are cheap and their local optima are many.
WHOLE_DOCUMENT_STARTS = 30


def equal_segments(counts: Counts, n_topics: int) -> Ints:
    """Equal numbers of sentences, in the same order everywhere."""
    lengths = np.diff(counts.bounds)[counts.owners]
    places = np.arange(len(lengths)) - counts.bounds[counts.owners]
    return np.asarray(places * np.minimum(n_topics, lengths) // lengths)


def own_best_segments(counts: Counts, n_topics: int, weights: Floats) -> Ints:
    """Each document's own optimum, in the same order everywhere."""
    alone = tally_of(np.zeros((1, counts.n_terms), dtype=np.int64), weights, counts.commonest)
    splits = [
        best_split(alone, entries, min(n_topics, len(entries.offsets) - 1))
        for entries in counts.entries
    ]
    return np.concatenate(splits)


def whole_documents(
    counts: Counts, n_topics: int, weights: Floats, settings: PaperSettings
) -> Ints:
    """One topic a document: the best of several random deals, each improved by single moves."""
    random = np.random.default_rng(settings.seed)
    rows = counts.by_document

    def attempt() -> tuple[float, Ints]:
        dealt = random_groups(counts.n_documents, n_topics, random)
        topics = regrouped(rows, dealt, n_topics, weights, passes=settings.max_rounds)
        return mutual_information(membership(topics, n_topics).T @ rows, weights), topics

    starts = track(range(WHOLE_DOCUMENT_STARTS), "Grouping documents", WHOLE_DOCUMENT_STARTS)
    _, topics = max((attempt() for _ in starts), key=lambda scored: scored[0])
    return topics[counts.owners]


def random_groups(n_items: int, n_groups: int, random: np.random.Generator) -> Ints:
    """Groups of equal size."""
    return random.permutation(n_items) % n_groups


def regrouped(
    rows: sparse.csr_array, groups: Ints, n_groups: int, weights: Floats, *, passes: int
) -> Ints:
    """Move each row to its best group, until none moves or the passes are spent."""
    held = (membership(groups, n_groups).T @ rows).toarray()
    tally = tally_of(held, weights, int(held.sum(axis=0).max(initial=0)))
    offsets, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
    groups = groups.copy()
    for _ in range(passes):
        if not move_rows(tally, offsets, columns, rows.data, groups):
            break
    return groups
