"""The words that tell each segment from its neighbours."""

import numpy as np

from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel

KEYWORDS = 5


def segment_keywords(terms: Terms, starts: Ints) -> list[tuple[str, ...]]:
    """The keywords, best first, of each segment, given the sentences that open them.

    A segment that starts where the next one does lies within that sentence, and gets its words.
    """
    best = np.full((len(starts), KEYWORDS), -1, np.int64)
    matrix = terms.offsets, terms.ids, terms.is_content, terms.kinds
    uses, scores = np.zeros((3, len(terms.kinds))), np.zeros(best.shape)
    _choose(np.asarray(starts, np.int64), *matrix, uses, scores, best)
    return [tuple([terms.forms[i] for i in row if i >= 0]) for row in best.tolist()]


@kernel
def _choose(
    starts: Ints,
    offsets: Ints,
    ids: Ints,
    is_content: Bools,
    kinds: Ints,
    uses: Floats,
    scores: Floats,
    best: Ints,
) -> None:
    """Fill `best` (segments, keywords) with stems: used often here, seldom nearby or anywhere."""
    n, last = len(offsets) - 1, len(starts) - 1
    own, near, everywhere = uses[0], uses[1], uses[2]
    for j in range(len(ids)):
        everywhere[ids[j]] += 1
    for k in range(len(starts)):
        first = min(starts[k], n)
        stop = min(max(starts[k + 1], first + 1), n) if k < last else n
        start, end = offsets[first], offsets[stop]
        before = offsets[min(starts[max(k - 1, 0)], first)]
        after = offsets[min(max(starts[k + 2], stop), n) if k + 1 < last else n]
        for j in range(before, after):
            if start <= j < end:
                own[ids[j]] += 1
            else:
                near[ids[j]] += 1
        scale = (end - start) / max(after - before - (end - start), 1)
        for j in range(start, end):
            stem = ids[j]
            if own[stem] and is_content[stem] and not kinds[stem]:
                share = own[stem] / (own[stem] + scale * near[stem])
                score = np.log(1 + own[stem]) * share * np.log(1 + n / everywhere[stem])
                if score > scores[k, -1]:
                    _insert(stem, score, best[k], scores[k])
                own[stem] = 0
        for j in range(before, after):
            own[ids[j]] = near[ids[j]] = 0


@kernel
def _insert(stem: int, score: float, stems: Ints, scores: Floats) -> None:
    """Put a stem into a list that is kept in falling order of score, and drop the last."""
    place = len(scores) - 1
    while place > 0 and score > scores[place - 1]:
        stems[place], scores[place] = stems[place - 1], scores[place - 1]
        place -= 1
    stems[place], scores[place] = stem, score
