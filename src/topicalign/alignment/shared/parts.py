"""Each document as its parts, one for each subject that it has, and how alike parts are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.features.extract import Features
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.linkage import average_link
from topicalign.numeric.vectors import add_up, unit_length
from topicalign.segmentation.auto import find_starts

# Segments of one document are on one subject from this cosine.
ONE_SUBJECT = 0.32
MOST_SEGMENTS_JOINED = 2000
# The share of words, against vectors, in a similarity.
WORD_SHARE = 0.7
# A subject's words are repeated, so counts are stretched rather than damped.
BURST, RARITY, UNSHARED = 1.2, 0.75, 0.5
# Similarity is measured from a part's mean similarity to all the rest, which starts at USUAL in
# a small collection. Past HIGHEST_USUAL the whole collection is on one subject.
USUAL, USUAL_WEIGHT, HIGHEST_USUAL = 0.11, 6, 0.22
# Parts that are unlike all the rest are not for that reason like each other.
LOWEST_BASELINE = 0.04


@dataclass(frozen=True)
class Parts:
    """A row a part or a group of parts. The mean of some rows has their mean similarity."""

    vectors: Floats
    words: sparse.csr_array
    baseline: Floats

    def __len__(self) -> int:
        return len(self.baseline)

    def __getitem__(self, rows: Ints) -> "Parts":
        return Parts(self.vectors[rows], self.words[rows], self.baseline[rows])

    def similarity(self, others: "Parts") -> Floats:
        """Above 0 where two parts are more alike than is usual for them."""
        products = self.vectors @ others.vectors.T + (self.words @ others.words.T).toarray()
        return np.asarray(products - self.baseline[:, None] - others.baseline)

    def means(self, groups: Ints) -> "Parts":
        """Of each group, numbered from 0."""
        shares = (1 / np.bincount(groups)[groups]).astype(np.float32)
        mean = sparse.csr_array((shares, (groups, np.arange(len(groups)))))
        return Parts(mean @ self.vectors, mean @ self.words, mean @ self.baseline)


def subjects_of(features: Features) -> Ints:
    """For each sentence, the number of its part."""
    starts = find_starts(features)
    bounds = np.append(starts, len(features.vectors))
    groups = np.arange(len(starts))
    if 1 < len(starts) <= MOST_SEGMENTS_JOINED:
        directions = unit_length(add_up(features.vectors, bounds))
        tree = average_link(directions @ directions.T, np.diff(bounds).astype(np.float32))
        groups = np.unique(tree.groups(tree.merges_above(ONE_SUBJECT)), return_inverse=True)[1]
    return np.repeat(groups, np.diff(bounds))


def make_parts(vectors: Sequence[Floats], terms: JointTerms, part_of: Ints) -> Parts:
    """`part_of` numbers the part of each row of `terms`, across all the documents."""
    rows = np.arange(len(part_of))
    pool = sparse.csr_array((np.ones(len(rows), np.float32), (part_of, rows)))
    directions = unit_length(pool @ np.concatenate(vectors)) * np.float32(np.sqrt(1 - WORD_SHARE))
    words = _weighted_words(pool @ terms.counts, terms)
    count = len(directions)
    own = np.einsum("ij,ij->i", directions, directions) + (words * words).sum(axis=1)
    others = directions @ directions.sum(axis=0) + words @ words.sum(axis=0) - own
    usual = np.minimum((others + USUAL * USUAL_WEIGHT) / (count - 1 + USUAL_WEIGHT), HIGHEST_USUAL)
    return Parts(directions, words, np.maximum(usual - usual.mean() / 2, LOWEST_BASELINE))


def _weighted_words(counts: sparse.csr_array, terms: JointTerms) -> sparse.csr_array:
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((counts.shape[0] + 2) / (users + 0.5)) ** RARITY
    weights = rarity * terms.is_content * np.where(users > 1, 1, UNSHARED)
    counts.data = (counts.data**BURST * weights[counts.indices]).astype(np.float32)
    counts.eliminate_zeros()
    lengths = np.sqrt((counts * counts).sum(axis=1) / WORD_SHARE)
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
