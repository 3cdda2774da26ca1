"""Searching whole documents, sentence by sentence, for what they seem to lack."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.units import CENTRING, Sentences
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel
from topicalign.numeric.vectors import add_up, unit_length

# How much a topic's keywords count beside its meaning, in the choice of the nearest sentence.
KEYWORD_WEIGHT = 0.6
# Shorter sentences, in distinct words, are marked down: they match by accident.
FULL_SENTENCE = 6
BLOCK = 4096


@dataclass(frozen=True)
class Targets:
    """What is searched for, a row each. `keywords` holds a few stems a row, or -1 for none.

    `sizes` is how many sentences a document that has the target usually gives it.
    """

    directions: Floats
    subjects: Floats
    keywords: Ints
    sizes: Floats


@dataclass(frozen=True)
class Search:
    """What the search found, by document and target."""

    nearest: Ints  # the sentence that came nearest
    keywords: Floats  # the most weight of keywords in one sentence
    excess: Floats  # how much closer a sentence is to the target than to its own topic
    sibling: Floats  # the cosine of the document's closest topic or stray
    stray: Floats  # the same, of its strays alone
    subject: Floats  # the cosine of the document as a whole
    open_share: Floats  # of its sentences, those that are not accounted for elsewhere
    covered: Bools
    n_sentences: Ints


def keyword_weights(count: int) -> Floats:
    """They fall with rank, and sum to about 1."""
    return 0.6 / (np.arange(count, dtype=np.float32) + 2)


def search(
    sentences: Sentences, targets: Targets, homes: Ints, n_wanted: int, n_topics: int
) -> Search:
    """Look for the first `n_wanted` targets. The first `n_topics` are topics, the rest strays.

    `homes` gives the target that each sentence is in.
    """
    terms, bounds = sentences.terms, sentences.terms.bounds
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    covered = _table(owners, homes, len(bounds) - 1, n_wanted)
    copies, accounted = _accounted_for(sentences, owners, homes, covered)
    means = CENTRING * add_up(sentences.vectors, bounds) / np.diff(bounds).astype("f4")[:, None]
    lengths = np.minimum(np.diff(terms.counts.indptr) / FULL_SENTENCE, 1).astype(np.float32)
    trust = np.where(sentences.is_heading, sentences.vectors.any(axis=1), lengths)
    slots, weights = _keyword_table(targets.keywords[:n_wanted], len(terms.stems))
    offsets, stems = terms.counts.indptr.astype(np.int64), slots[terms.counts.indices]
    best = np.full((4, *covered.shape), -1, np.float32)
    nearest = np.zeros(covered.shape, np.int64)
    for start in range(0, len(owners), BLOCK):
        rows = slice(start, start + BLOCK)
        centred = unit_length(sentences.vectors[rows] - means[owners[rows]])
        meaning = centred @ targets.directions[:n_wanted].T
        at_home = np.einsum("ij,ij->i", centred, targets.directions[homes[rows]])
        hits = _keyword_hits(offsets[start : start + BLOCK + 1], stems, weights)
        open_to = ~accounted[copies[rows]]
        _keep_best(start, owners[rows], trust[rows], meaning, at_home, hits, open_to, best, nearest)
    alike = targets.directions @ targets.directions[:n_wanted].T
    held = [np.unique(own) for own in np.split(homes, bounds[1:-1])]
    sibling = np.array([alike[own].max(axis=0) for own in held])
    stray = np.array([alike[own[own >= n_topics]].max(axis=0, initial=0) for own in held])
    subject = unit_length(means) @ targets.subjects[:n_wanted].T
    open_share = (best[3] + 1) / np.diff(bounds)[:, None]
    return Search(
        nearest - bounds[:-1, None],
        best[1],
        best[2],
        sibling,
        stray,
        subject,
        open_share,
        covered,
        np.diff(bounds),
    )


def _table(rows: Ints, columns: Ints, n_rows: int, n_columns: int) -> Bools:
    table = np.zeros((n_rows, n_columns + 1), np.bool_)
    table[rows, np.minimum(columns, n_columns)] = True
    return table[:, :-1]


def _accounted_for(
    sentences: Sentences, owners: Ints, homes: Ints, covered: Bools
) -> tuple[Ints, Bools]:
    """A sentence is no sign of a target if a document that has both keeps them apart.

    Gives each sentence's row, 0 unless it is repeated, in a table of those targets.
    """
    nothing = np.zeros(len(owners), np.int64), np.zeros((1, covered.shape[1]), np.bool_)
    if len(covered) == 1:
        return nothing
    counts = sentences.terms.counts
    fingerprints = counts @ np.sqrt(np.arange(2, counts.shape[1] + 2) * np.pi)
    _, kind, repeats = np.unique(fingerprints, return_inverse=True, return_counts=True)
    rows = np.where(repeats > 1, np.cumsum(repeats > 1, dtype=np.int64), 0)[kind]
    at = np.flatnonzero(rows)
    if not len(at):
        return nothing
    shape = rows.max() + 1, len(covered)
    holders = sparse.csr_array((np.ones(len(at), np.float32), (rows[at], owners[at])), shape)
    inside = _table(rows[at], homes[at], shape[0], covered.shape[1])
    return rows, (holders @ covered.astype(np.float32) > 0) & ~inside


def _keyword_table(keywords: Ints, n_stems: int) -> tuple[Ints, Floats]:
    """Each stem's row, 0 unless it is a keyword, in a table of its weight for each target."""
    targets, ranks = np.nonzero(keywords >= 0)
    stems, rows = np.unique(keywords[targets, ranks], return_inverse=True)
    slots, weights = np.zeros(n_stems, np.int64), np.zeros((len(stems) + 1, len(keywords)), "f4")
    slots[stems] = np.arange(1, len(stems) + 1)
    weights[rows + 1, targets] = keyword_weights(keywords.shape[1])[ranks]
    return slots, weights


@kernel
def _keyword_hits(offsets: Ints, slots: Ints, weights: Floats) -> Floats:
    hits = np.zeros((len(offsets) - 1, weights.shape[1]), np.float32)
    for sentence in range(len(hits)):
        for slot in slots[offsets[sentence] : offsets[sentence + 1]]:
            for target in range(weights.shape[1] if slot else 0):
                hits[sentence, target] += weights[slot, target]
    return hits


@kernel
def _keep_best(
    start: int,
    owners: Ints,
    trust: Floats,
    meaning: Floats,
    at_home: Floats,
    hits: Floats,
    open_to: Bools,
    best: Floats,
    nearest: Ints,
) -> None:
    """`best`, from -1, has the overall score, keywords, excess and the number of open sentences."""
    for row in range(len(owners)):
        owner, weight = owners[row], trust[row]
        for target in range(meaning.shape[1]):
            close = weight * meaning[row, target]
            overall = close + KEYWORD_WEIGHT * hits[row, target] + weight + open_to[row, target] / 9
            if overall > best[0, owner, target]:
                best[0, owner, target], nearest[owner, target] = overall, start + row
            # A sentence that its own topic explains better is no sign of another.
            excess = close - weight * max(at_home[row], 0) - (1 - weight)
            counts = open_to[row, target]
            best[1, owner, target] = max(best[1, owner, target], hits[row, target] * counts)
            best[2, owner, target] = max(best[2, owner, target], excess if counts else -0.5, -0.5)
            best[3, owner, target] += counts
