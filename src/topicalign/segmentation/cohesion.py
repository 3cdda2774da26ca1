"""What the few sentences around a place say for a cut there."""

import numpy as np

from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel
from topicalign.segmentation.similarity import Sharing

# "Before" is the sentence before the cut, "after" the one after it.
COHESION = (
    "like_before",
    "like_earlier",
    "like_next",
    "before_like_later",
    "most_alike_across",
    "like_first_sentence",
    "shares_with_before",
    "shares_with_earlier",
    "before_shares_with_next",
    "opens_words",
    "before_closes_words",
)


def cohesion_cues(band: Floats, sharing: Sharing) -> Floats:
    """A row for the cut before each sentence, and a column for each name in `COHESION`."""
    cues = np.zeros((len(band), len(COHESION)))
    _fill(band, *sharing, cues)
    return cues


def find_repeats(terms: Terms) -> Bools:
    """Whether each sentence has just the words of the one before it. Numbers may differ."""
    repeats = np.zeros(len(terms.offsets) - 1, np.bool_)
    _mark_repeats(terms.offsets, terms.ids, repeats)
    return repeats


@kernel
def _at(band: Floats, s: int, t: int) -> float:
    return float(band[s, t - s]) if s >= 0 and t - s < band.shape[1] else 0.0


@kernel
def _fill(alike: Floats, shared: Floats, opened: Floats, closed: Floats, cues: Floats) -> None:
    for s in range(1, len(cues)):
        most = -np.inf
        for before in range(s - 3, s):
            for after in range(s, s + 3):
                most = max(most, _at(alike, before, after))
        cues[s, 0] = _at(alike, s - 1, s)
        cues[s, 1] = (_at(alike, s - 2, s) + _at(alike, s - 3, s)) / 2
        cues[s, 2] = _at(alike, s, s + 1)
        cues[s, 3] = (_at(alike, s - 1, s + 1) + _at(alike, s - 1, s + 2)) / 2
        cues[s, 4] = most
        cues[s, 5] = alike[0, s] if s < alike.shape[1] else 0.0
        cues[s, 6] = np.log1p(_at(shared, s - 1, s))
        cues[s, 7] = np.log1p(_at(shared, s - 2, s))
        cues[s, 8] = np.log1p(_at(shared, s - 1, s + 1))
        cues[s, 9] = np.log1p(opened[s])
        cues[s, 10] = np.log1p(closed[s - 1])


@kernel
def _mark_repeats(offsets: Ints, ids: Ints, repeats: Bools) -> None:
    for s in range(1, len(repeats)):
        length = offsets[s + 1] - offsets[s]
        if length == offsets[s] - offsets[s - 1]:
            j = offsets[s]
            while j < offsets[s + 1] and ids[j] == ids[j - length]:
                j += 1
            repeats[s] = j == offsets[s + 1]
