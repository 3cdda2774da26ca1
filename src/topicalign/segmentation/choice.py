"""From evidence to one partition: score segments, weigh all partitions, pick the most typical."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.segmentation.cues import Cues
from topicalign.segmentation.limits import Limits
from topicalign.segmentation.posterior import (
    Posterior,
    agreement_table,
    posterior,
    posterior_of_count,
)
from topicalign.segmentation.scores import segment_table, usual_length
from topicalign.segmentation.search import best_starts, best_starts_of_count

# The longest segment is this many usual ones, within these bounds, in sentences or groups.
LONGEST_IN_USUAL = 6
LONGEST_BOUNDS = (128, 256)
# The fitted odds allow for doubt about the count. Once it is given, bolder ones do better.
SHARPNESS = 1.3
# Agreement drops a cut whose place is in doubt. These log odds restore the count, in full from
# this many sentences on; a note leaves little doubt, and so do paragraphs.
LEAN, LEAN_SENTENCES = 0.3, 40
# What a certain cut adds to a partition's agreement, so that cuts land on the very sentence.
CUT_GAIN = 0.05
# Evidence against a cut that is stronger than this is a rule, which agreement must not overturn.
RULE = -10.0
# In an outline, the log odds against a part e times as long or as short as the mean.
EVENNESS = 1.5
# The cost of a segment below the minimum size: in log odds, and then above every other cost.
_SHORT_IN_ODDS, _SHORT_IN_CHOICE = 40.0, 1e4


@dataclass(frozen=True)
class Evidence:
    """Two centred bands of similarity, and the cues for a cut before each of their rows."""

    vectors: Floats
    words: Floats
    cues: Cues


class Aim(NamedTuple):
    """An outline is a few long parts, taken from among many good cuts."""

    n_segments: int | None = None
    limits: Limits | None = None
    is_outline: bool = False


def choose(evidence: Evidence, weights: Floats, aim: Aim) -> Ints:
    """The first row of each segment. `weights` are those of `segment_table`."""
    (count, limits, is_outline), n = aim, len(evidence.vectors)
    usual = usual_length(n, count)
    longest = min(n, LONGEST_BOUNDS[1]) if limits else longest_length(n, usual)
    weights = SHARPNESS * weights if count else weights
    table = segment_table(evidence.vectors, evidence.words, usual, longest, weights)
    cuts = evidence.cues.cuts + limits.cut_bonus[:n] if limits else evidence.cues.cuts
    if is_outline:
        table -= EVENNESS * np.log(np.arange(1, longest + 1) / usual) ** 2
    else:
        if limits:
            limits.impose(table, _SHORT_IN_ODDS)
        likely = _weigh(table, cuts, count, evidence.cues.paragraphing)
        table, cuts = agreement_table(likely), _cut_gains(likely.starts, cuts)
    if limits:
        limits.impose(table, _SHORT_IN_CHOICE)
    return best_starts_of_count(table, cuts, count) if count else best_starts(table, cuts)


def _weigh(table: Floats, cuts: Floats, count: int | None, paragraphing: float) -> Posterior:
    if count:
        return posterior_of_count(table, SHARPNESS * cuts, count)
    lean = LEAN * min(len(cuts) / LEAN_SENTENCES, 1) * (1 - paragraphing)
    return posterior(table, cuts + lean)


def _cut_gains(probabilities: Floats, cuts: Floats) -> Floats:
    """A cut gains by its probability, and loses if it is rarer than by chance or breaks a rule."""
    rarity = np.log(np.minimum(probabilities * len(cuts) / probabilities.sum() + 1e-6, 1))
    return np.asarray(CUT_GAIN * (probabilities - 0.5 + rarity + np.minimum(cuts - RULE, 0)))


def longest_length(n: int, usual: float) -> int:
    least, most = LONGEST_BOUNDS
    return min(n, most, max(least, math.ceil(LONGEST_IN_USUAL * usual)))
