"""The words that tell each segment from its neighbours."""

import numpy as np

from topicalign.arrays import Bools, Floats, Ints
from topicalign.compiled import kernel
from topicalign.features.terms import Terms

KEYWORDS = 5
# A use in the next or previous segment counts this much against a word, at equal lengths.
NEIGHBOUR_WEIGHT = 1.0


def segment_keywords(terms: Terms, starts: Ints) -> list[tuple[str, ...]]:
    """The keywords, best first, of each segment, given the sentences that open them.

    A segment that starts where the next one does lies within that sentence, and gets its words.
    """
    n = len(terms.offsets) - 1
    first = np.minimum(np.asarray(starts, np.int64), n)
    last = np.minimum(np.maximum(np.append(first[1:], n), first + 1), n)
    entries = np.column_stack([terms.offsets[first], terms.offsets[last[: len(first)]]])
    best = np.full((len(first), KEYWORDS), -1, np.int64)
    _choose(entries, terms.ids, _rarity(terms), terms.is_content, best)
    return [tuple(terms.forms[i] for i in row if i >= 0) for row in best.tolist()]


def _rarity(terms: Terms) -> Floats:
    sentences = np.bincount(terms.ids, minlength=len(terms.stems))
    return np.log1p(len(terms.offsets) / np.maximum(sentences, 1))


@kernel
def _choose(entries: Ints, ids: Ints, rarity: Floats, is_content: Bools, best: Ints) -> None:
    """Fill `best` (segments, keywords) with stems. `entries` holds each segment's range of `ids`."""
    own, near = np.zeros(len(rarity)), np.zeros(len(rarity))
    scores = np.zeros(best.shape[1])
    for k in range(len(entries)):
        start, end = entries[k, 0], entries[k, 1]
        before, after = entries[max(k - 1, 0), 0], entries[min(k + 1, len(entries) - 1), 1]
        for j in range(before, after):
            if start <= j < end:
                own[ids[j]] += 1
            else:
                near[ids[j]] += 1
        scale = NEIGHBOUR_WEIGHT * (end - start) / max(after - before - (end - start), 1)
        scores[:] = 0
        for j in range(start, end):
            stem = ids[j]
            if own[stem] and is_content[stem]:
                share = own[stem] / (own[stem] + scale * near[stem])
                _insert(stem, np.log1p(own[stem]) * share * rarity[stem], best[k], scores)
                own[stem] = 0
        for j in range(before, after):
            own[ids[j]] = near[ids[j]] = 0


@kernel
def _insert(stem: int, score: float, stems: Ints, scores: Floats) -> None:
    """Put a stem into a list that is kept in falling order of score."""
    place = len(scores)
    while place > 0 and score > scores[place - 1]:
        place -= 1
        if place + 1 < len(scores):
            stems[place + 1], scores[place + 1] = stems[place], scores[place]
    if place < len(scores):
        stems[place], scores[place] = stem, score
