"""From the evidence to one partition: score segments, weigh all partitions, pick the most typical."""

import math
from dataclasses import dataclass

import numpy as np

from topicalign.arrays import Floats, Ints
from topicalign.segmentation.cues import Cues, trust_in_cues
from topicalign.segmentation.limits import Limits
from topicalign.segmentation.posterior import agreement_table, posterior, posterior_of_count
from topicalign.segmentation.scores import segment_table, usual_length
from topicalign.segmentation.search import best_starts, best_starts_of_count

# The longest segment is this many usual ones, within these bounds, in sentences or groups.
LONGEST_IN_USUAL = 6
LONGEST_BOUNDS = (128, 256)
# The fitted odds allow for doubt about the count. Once it is given, bolder ones do better.
SHARPNESS = 1.3
# Agreement drops a cut whose place is in doubt. These log odds restore the count, in full from
# this many sentences on; a note leaves little doubt.
LEAN, LEAN_SENTENCES = 0.3, 40
# What a certain cut adds to a partition's agreement, so that cuts land on the very sentence.
CUT_GAIN = 0.05
# Evidence against a cut that is stronger than this is a rule, which agreement must not overturn.
RULE = -10.0
# The cost of a segment below the minimum size: in log odds, and then above every other cost.
_SHORT_IN_ODDS, _SHORT_IN_CHOICE = 40.0, 1e4


@dataclass(frozen=True)
class Evidence:
    """Two centred bands of similarity, and the cues for a cut before each of their rows."""

    vectors: Floats
    words: Floats
    cues: Cues


def choose(
    evidence: Evidence, weights: Floats, count: int | None, limits: Limits | None = None
) -> Ints:
    """The first row of each segment. `weights` are those of `segment_table`."""
    cuts, n = evidence.cues.cuts, len(evidence.vectors)
    usual = usual_length(n, count)
    longest = min(n, LONGEST_BOUNDS[1]) if limits else longest_length(n, usual)
    weights = SHARPNESS * weights if count else weights
    table = segment_table(evidence.vectors, evidence.words, usual, longest, weights)
    if limits:
        cuts = cuts + limits.cut_bonus[:n]
        limits.impose(table, _SHORT_IN_ODDS)
    if count:
        likely = posterior_of_count(table, SHARPNESS * cuts, count)
    else:
        lean = LEAN * min(n / LEAN_SENTENCES, 1) * trust_in_cues(evidence.cues.paragraphing)
        likely = posterior(table, cuts + lean)
    table = agreement_table(likely)
    gains = CUT_GAIN * (likely.starts - 0.5 + np.minimum(cuts - RULE, 0))
    if limits:
        limits.impose(table, _SHORT_IN_CHOICE)
    return best_starts_of_count(table, gains, count) if count else best_starts(table, gains)


def longest_length(n: int, usual: float) -> int:
    least, most = LONGEST_BOUNDS
    return min(n, most, max(least, math.ceil(LONGEST_IN_USUAL * usual)))
