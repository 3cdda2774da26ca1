"""What a segment scores: how alike its sentences are, and how usual its length is.

A table is an array (n, longest): `table[s, l]` is about the `l + 1` sentences from `s` on.
"""

import math
from functools import cache, lru_cache

import numpy as np

from topicalign.numeric.arrays import Floats
from topicalign.numeric.compiled import kernel, vector_kernel
from topicalign.numeric.weights import load_weights

SEGMENT = (
    "vectors_agree",
    "vectors_agree_if_short",
    "words_agree",
    "segment",
    "log_usual_length",
    "log_usual_count",
    "log_length",
    "log_length_squared",
    "one_sentence",
    "whole_document",
)


@cache
def weights_of(group: str, names: tuple[str, ...]) -> Floats:
    """The fitted log odds for each name; 0 for a name that the group leaves out."""
    fitted = load_weights("topicalign.segmentation")[group]
    return np.array([fitted.get(name, 0.0) for name in names])


def usual_length(n: int, count: int | None) -> float:
    """In sentences. People cut longer texts into longer sections, up to a chapter's length."""
    return n / count if count else max(0.55 * math.pow(min(n, 400), 0.7), 5.0)


@lru_cache(maxsize=4)
def segment_weights(count_given: bool, paragraphing: float) -> Floats:
    return (
        weights_of("segment", SEGMENT)
        + count_given * weights_of("segment_if_count_given", SEGMENT)
        + paragraphing * weights_of("segment_if_paragraphs", SEGMENT)
    )


def segment_table(
    vectors: Floats, words: Floats, usual: float, longest: int, weights: Floats
) -> Floats:
    """Score each segment, given two centred bands and the usual length of a segment.

    The table is linear in `weights`, which has one number for each name in `SEGMENT`.
    """
    n = len(vectors)
    by_length, table = np.empty((3, longest)), np.full((n, longest), -np.inf, np.float32)
    _weigh_lengths(n, usual, weights, by_length)
    _fill(vectors, words, by_length, np.zeros((2, n)), table)
    return table


@kernel
def _weigh_lengths(n: int, usual: float, w: Floats, by_length: Floats) -> None:
    """For each length: the weight of the vectors' sum, that of the words' sum, and the prior."""
    # Sentences are not independent, so each of a long segment's says less.
    damping, base = 1 / np.sqrt(usual), w[3] + w[4] * np.log(usual) + w[5] * np.log(n / usual)
    for i in range(by_length.shape[1]):
        ratio = np.log((i + 1) / usual)
        by_length[0, i] = w[0] / (i + 4) + w[1] * damping / (i + 1)
        by_length[1, i] = w[2] * damping / (i + 4)
        by_length[2, i] = (
            base + (w[6] + w[7] * ratio) * ratio + w[8] * (i == 0) + w[9] * (i == n - 1)
        )


@vector_kernel
def _fill(vectors: Floats, words: Floats, by_length: Floats, sums: Floats, table: Floats) -> None:
    """A segment's pairs are those of its first sentence and those of the rest: O(n longest).

    `sums` holds those of the vectors and of the words, by the segment's last sentence.
    """
    (n, longest), reach = table.shape, vectors.shape[1]
    for s in range(n - 1, -1, -1):
        by_vector, by_word = sums[0, s : s + longest], sums[1, s : s + longest]
        vector_row = word_row = 0.0
        for i in range(len(by_vector)):
            if i < reach:
                vector_row += vectors[s, i]
                word_row += words[s, i]
            by_vector[i] += vector_row
            by_word[i] += word_row
            agreement = by_length[0, i] * by_vector[i] + by_length[1, i] * by_word[i]
            table[s, i] = agreement + by_length[2, i]
