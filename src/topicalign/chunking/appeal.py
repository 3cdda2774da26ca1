"""How good a place each seam is for a cut that size calls for, in rough log odds."""

import numpy as np

from topicalign.arrays import Floats
from topicalign.features.extract import Features

# Set on three of the five texts of benchmarks/retrieval.py, where recall varies little with them.
PARAGRAPH = 3.0
COHESION = 0.7
# A section is a better start than a paragraph, and a heading is never left at a chunk's end.
HEADING = 3.0
AFTER_HEADING = -400.0

# Sentences this far apart still count towards the cohesion across a seam.
REACH = 3
# Keeps the slight ripples of a repetitive text from being scaled up into evidence.
LEAST_SPREAD = 0.05


def cut_appeal(features: Features) -> Floats:
    """A score for a cut before each sentence."""
    document = features.document
    opens = np.array([_opens_line(document.text, start) for start, _ in document.sentences])
    opens[[*document.paragraph_starts, *(turn.sentence for turn in document.turns)]] = True
    # Where every sentence has a line of its own, a new line says nothing.
    appeal = PARAGRAPH * (opens - opens.mean()) - COHESION * _cohesion(features.vectors)
    headings = np.array([heading.sentence for heading in document.headings], dtype=np.int64)
    appeal[headings] += HEADING
    appeal[headings[headings + 1 < len(appeal)] + 1] = AFTER_HEADING
    return np.asarray(appeal)


def _opens_line(text: str, start: int) -> bool:
    return text[max(start - 8, 0) : start].rstrip(" \t").endswith(("\n", "\r", "\f"))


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
