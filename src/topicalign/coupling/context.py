"""Which words take the same place in two sentences that say much the same.

Each sentence is set beside its nearest sentences in the other text, wherever they stand.
Every pair of their terms is then scored, and each use of a word looks for one partner.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topicalign.coupling.lexicon import MAX_SENTENCE_WORDS, Lexicon
from topicalign.coupling.links import Links, joined, matched, nearest_pairs, weighed
from topicalign.numeric.arrays import Bools, Floats
from topicalign.numeric.weights import load_weights

# Fitted to people's word links by `python -m training.coupling`.
WEIGHTS = load_weights("topicalign.coupling")["context"]

# The odds that a word has no partner. In paraphrases nearly all have one, so no fit learns them.
_NO_PARTNER = 1000

_RIVAL_SENTENCES, _RIVAL_WORDS = 2, 4
# Sentences with the first cosine share a subject at most; from the second on, a statement.
_UNLIKE, _ALIKE = 0.2, 0.5
# The first rise of a word's cosine above chance says more than the rest of it.
_CHANCE_COSINE, _LOW_COSINE = 0.1, 0.3

# _BEFORE[i, k] is how much word k counts as context before word i: half as much with each step.
_STEPS = np.subtract.outer(np.arange(MAX_SENTENCE_WORDS), np.arange(MAX_SENTENCE_WORDS))
_BEFORE = np.where((_STEPS > 0) & (_STEPS < 12), 0.5 ** np.abs(_STEPS - 1), 0).astype(np.float32)


class _Pair(NamedTuple):
    left: slice
    right: slice
    likeness: float


def link_words(lexicon: Lexicon) -> Links:
    """Probable links between places in the two sides' `words`."""
    pairs = _near_sentences(lexicon)
    parts = [_likeliest(weighed(_compare(lexicon, pair), WEIGHTS)) for pair in pairs]
    odds = joined(parts)
    # The weights know only paraphrases, so they are trusted as far as the sentences are such.
    trust = np.interp([pair.likeness for pair in pairs], [_UNLIKE, _ALIKE], [0, 1])
    trust = np.repeat(trust, np.array([len(part.left) for part in parts], int))
    chances = matched(Links(odds.left, odds.right, odds.values / _NO_PARTNER))
    return Links(odds.left, odds.right, trust * chances)


def candidates(lexicon: Lexicon) -> Iterator[Links]:
    """For each pair of near sentences, their pairs of terms with the features of `WEIGHTS`."""
    return (_compare(lexicon, pair) for pair in _near_sentences(lexicon))


def _near_sentences(lexicon: Lexicon) -> list[_Pair]:
    left, right = lexicon.sentence_vectors(lexicon.left), lexicon.sentence_vectors(lexicon.right)
    near = nearest_pairs(left, right, _RIVAL_SENTENCES, _UNLIKE)
    return [
        _Pair(lexicon.left.sentence(a), lexicon.right.sentence(b), likeness)
        for a, b, likeness in zip(near.left, near.right, near.values.tolist(), strict=True)
    ]


def _compare(lexicon: Lexicon, pair: _Pair) -> Links:
    a, b, likeness = pair
    left, right = lexicon.left.words[a], lexicon.right.words[b]
    terms = (left[:, None] < lexicon.n_terms) & (right < lexicon.n_terms)
    cosines = lexicon.vectors[left] @ lexicon.vectors[right].T * terms
    same = left[:, None] == right
    i, j = np.nonzero(terms)
    features = np.empty((len(WEIGHTS), len(i)), np.float32)
    features[0] = 1
    features[1] = lexicon.doubting_spelling(left[i], right[j], cosines[terms])
    features[2] = np.minimum(np.maximum(features[1], 0), _LOW_COSINE)
    features[3] = same[terms]
    features[4] = lexicon.shared[left][i] * 1.0 + lexicon.shared[right][j]
    features[5] = likeness
    features[6] = _around(np.maximum(cosines - _CHANCE_COSINE, 0))[terms]
    features[7] = _around(same & ~terms)[terms]
    features[8] = np.abs((i + 0.5) / len(left) - (j + 0.5) / len(right))
    features[9] = lexicon.left.endings[a][i] == lexicon.right.endings[b][j]
    return Links((i + a.start).astype(np.int32), (j + b.start).astype(np.int32), features.T)


def _likeliest(odds: Links) -> Links:
    """Of all pairs of two sentences' terms, each term's few best. This keeps memory linear."""
    grid = odds.values.reshape(-1, np.count_nonzero(odds.left == odds.left[0]))
    row_floor = np.sort(grid, axis=1)[:, -_RIVAL_WORDS:][:, :1]
    column_floor = np.sort(grid, axis=0)[-_RIVAL_WORDS:][:1]
    kept = ((grid >= row_floor) | (grid >= column_floor)).ravel()
    return Links(odds.left[kept], odds.right[kept], odds.values[kept])


def _around(matches: Floats | Bools) -> Floats:
    """For each pair of words, how well the words before both, and after both, match."""
    m, n = matches.shape
    left, right = _BEFORE[:m, :m], _BEFORE[:n, :n]
    return np.sqrt(left @ matches @ right.T) + np.sqrt(left.T @ matches @ right)
