"""The best chunks within the limits: dynamic programming over how good each seam is for a cut."""

import numpy as np

from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel
from topicalign.segmentation.cohesion import find_repeats
from topicalign.segmentation.cues import cut_evidence
from topicalign.segmentation.limits import Limits

# A chunk of size `r` times the ideal costs CHUNK_COST + UNEVENNESS * (r + 1 / r - 2).
# Retrieval is best well short of the maximum, where there is slack to cut at a good place.
IDEAL_SHARE = 0.35
UNEVENNESS = 6.0
CHUNK_COST = 2.0
# Caps the cost of a tiny chunk, which a short topic may rightly be.
SMALLEST_RATIO = 0.02
# Outweighs every bonus, so that the minimum is kept wherever it can be.
TOO_SHORT = 1e6

# Against the costs above. Chosen on benchmarks/retrieval.py, where recall is flat in them.
CUES = 4.5
COHESION = 2.0
# Parting sentences that say the same sharpens no chunk, so a repetitive text is packed full.
REPEAT = -30.0

# Cues beyond these log odds are rules, such as that a heading stays with what follows it.
STRONGEST_CUE = 8.0
# Sentences this far apart still count towards the cohesion across a seam.
REACH = 3
# Keeps the slight ripples of a uniform text from being scaled up into evidence.
LEAST_SPREAD = 0.05


def pack(totals: Floats, maximum: float, limits: Limits) -> Ints:
    """The first unit of each chunk. `totals[i]` is the size of the text before unit `i`."""
    scaled = totals / (IDEAL_SHARE * maximum)
    previous = np.zeros(len(totals), np.int64)
    _search(scaled, limits.earliest, limits.latest, limits.cut_bonus, previous)
    starts = [previous.item(-1)]
    while starts[-1]:
        starts.append(previous.item(starts[-1]))
    return np.array(starts[::-1])


@kernel
def _search(totals: Floats, earliest: Ints, latest: Ints, bonus: Floats, previous: Ints) -> None:
    """Fill `previous[e]` with the start of the best last chunk that ends before unit `e`.

    Costs the number of units times the number that one chunk can hold.
    """
    best = np.zeros(len(totals))
    for end in range(1, len(totals)):
        best[end] = -np.inf
        for start in range(earliest[end], end):
            ratio = max(totals[end] - totals[start], SMALLEST_RATIO)
            score = best[start] + bonus[start] - CHUNK_COST - UNEVENNESS * (ratio + 1 / ratio - 2)
            if start > latest[end]:
                score -= TOO_SHORT
            if score > best[end]:
                best[end], previous[end] = score, start


def cut_appeal(features: Features) -> Floats:
    """A score for a cut before each sentence, from structure, wording and cohesion."""
    cues = np.minimum(cut_evidence(features), STRONGEST_CUE)
    # Only the differences count: if every sentence opens a paragraph, that says nothing.
    cues -= np.maximum(cues, -STRONGEST_CUE).mean()
    repeats = find_repeats(features.terms)
    return np.asarray(CUES * cues - COHESION * _cohesion(features.vectors) + REPEAT * repeats)


def _cohesion(vectors: Floats) -> Floats:
    """The mean similarity of the near pairs of sentences that each seam parts, standardised."""
    count = len(vectors)
    total, pairs = np.zeros(count), np.zeros(count)
    for gap in range(1, min(REACH + 1, count)):
        similarity = np.einsum("ij,ij->i", vectors[:-gap], vectors[gap:])
        for seam in range(1, gap + 1):
            total[seam : seam + count - gap] += similarity / gap
            pairs[seam : seam + count - gap] += 1 / gap
    mean = total[1:] / pairs[1:]
    return np.append(0, (mean - mean.mean()) / max(mean.std(), LEAST_SPREAD))
