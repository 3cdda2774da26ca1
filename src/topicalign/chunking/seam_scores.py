"""How good a place each seam is for a cut that size calls for."""

import numpy as np

from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats
from topicalign.segmentation.cohesion import find_repeats
from topicalign.segmentation.cues import cut_evidence

# Against the costs in packing.py. Chosen on benchmarks/retrieval.py, where recall is flat in them.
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
