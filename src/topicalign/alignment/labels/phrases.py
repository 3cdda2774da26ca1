"""The runs of words that could be noun phrases, and how well formed each is."""

import numpy as np

from topicalign.alignment.labels.lexicon import Chunker
from topicalign.alignment.labels.words import ARTICLE, CONTENT, LINK, Words
from topicalign.numeric.arrays import Bools, Floats, Ints

MOST_WORDS = 5
OPENS, CLOSES, ALONE, JOINS = range(4)


def find_phrases(words: Words, allowed: Bools) -> tuple[Ints, Ints]:
    """The first word and the end of each run of `allowed` words that has a phrase's shape."""
    kinds = np.where(allowed, words.kinds, 0)
    follows = np.append(False, kinds[:-1] == LINK)
    continues = (kinds == CONTENT) | np.where(follows, kinds == ARTICLE, kinds == LINK)
    open_runs = np.flatnonzero(kinds == CONTENT)
    firsts, ends = [open_runs], [open_runs + 1]
    for step in range(1, MOST_WORDS):
        open_runs = open_runs[continues[open_runs + step]]  # an edge ends the last text
        firsts.append(open_runs[kinds[open_runs + step] == CONTENT])
        ends.append(firsts[-1] + step + 1)
    return np.concatenate(firsts), np.concatenate(ends)


def word_scores(words: Words, chunker: Chunker) -> Floats:
    """A row for each of a word's four parts in a phrase."""
    profiles, (before, own, after) = words.profiles, chunker.hidden
    active = profiles @ own + chunker.bias
    active[1:] += profiles[:-1] @ before
    active[:-1] += profiles[1:] @ after
    return np.asarray(chunker.output @ np.maximum(active, 0, out=active).T)


def form_scores(scores: Floats, firsts: Ints, ends: Ints) -> Floats:
    joins, lasts = np.cumsum(scores[JOINS], dtype=float) - scores[JOINS], ends - 1
    within = np.where(firsts == lasts, scores[ALONE][firsts], joins[lasts] - joins[firsts])
    return np.asarray(scores[OPENS][firsts] + scores[CLOSES][lasts] + within)
