"""Our own segmenter. docs/segmenting.md describes the method."""

import numpy as np

from topicalign.errors import TopicAlignError
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats, Ints
from topicalign.segmentation.choice import RULE, Aim, Evidence, choose
from topicalign.segmentation.coarsening import group_bounds, group_rows
from topicalign.segmentation.cohesion import COHESION, cohesion_cues, find_repeats
from topicalign.segmentation.cues import weigh_cues
from topicalign.segmentation.limits import Limits
from topicalign.segmentation.scores import segment_weights, weights_of
from topicalign.segmentation.similarity import centre, vector_band, word_sharing

# In log odds: a sentence that repeats the one before it opens no topic.
REPEAT = -20.0
# A count asks for an outline if the text has headings, or the parts are longer than this.
OUTLINE_LENGTH = 128


def find_starts(
    features: Features,
    *,
    n_segments: int | None = None,
    detail: float = 1.0,
    limits: Limits | None = None,
) -> Ints:
    """The first sentence of each segment. `detail` multiplies the count that is found."""
    n = len(features.document.sentences)
    fewest = len(limits.fewest_starts()) if limits else 1
    if n_segments is not None:
        check_segment_count(features.document.id, n_segments, n, fewest)
    if n < 2 or n_segments == 1:
        return np.zeros(min(n, 1), np.int64)
    evidence, repeats = _gather_evidence(features), find_repeats(features.terms)
    evidence.cues.cuts[repeats] += REPEAT
    starts = _partition(features, evidence, n_segments, limits)
    if n_segments is not None:
        return starts
    if limits is None:
        starts = starts[~repeats[starts]]  # only the longest segment forced these
    count = _detailed_count(len(starts), detail, evidence.cues.cuts, fewest, limits)
    return starts if count == len(starts) else _partition(features, evidence, count, limits)


def check_segment_count(name: str, count: int, n: int, fewest: int = 1) -> None:
    if count > n:
        raise TopicAlignError(
            f"{name}: n_segments is {count}, but it has only {n} "
            f"sentence{'s' * (n != 1)}. Ask for at most {n}."
        )
    if count < fewest:
        raise TopicAlignError(
            f"{name}: n_segments is {count}, but max_size needs at least {fewest} segments. "
            "Raise one of the two."
        )


def _detailed_count(
    found: int, detail: float, cuts: Floats, fewest: int, limits: Limits | None
) -> int:
    """Scale the count, as far as that breaks no rule and no limit."""
    if detail <= 1:
        return max(round(found * detail), fewest)
    allowed = cuts + limits.cut_bonus[: len(cuts)] > RULE if limits else cuts > RULE
    most = limits.most_segments(allowed) if limits else int(allowed[1:].sum()) + 1
    return max(found, round(min(found * detail, most)))


def _gather_evidence(features: Features) -> Evidence:
    alike, sharing = vector_band(features.contrasts), word_sharing(features.terms)
    cues = weigh_cues(features, cohesion_cues(alike, sharing) @ weights_of("cut", COHESION))
    centre(sharing.band)
    return Evidence(alike, sharing.band, cues)


def _partition(
    features: Features, evidence: Evidence, count: int | None, limits: Limits | None
) -> Ints:
    """Choose among sentences, or among groups of them where segments must be long."""
    cuts, paragraphing = evidence.cues
    weights = segment_weights(count is not None, paragraphing)
    bounds = group_bounds(cuts + limits.cut_bonus[: len(cuts)] if limits else cuts, count, limits)
    outline = bool(features.document.headings) or len(cuts) > OUTLINE_LENGTH * (count or 0)
    aim = Aim(count, limits, is_outline=outline and count is not None)
    if bounds is None:
        return choose(evidence, weights, aim)
    vectors, terms = group_rows(features.contrasts, features.terms, bounds)
    words = word_sharing(terms).band
    words /= np.diff(bounds)[:, None]  # the weights were fitted on single sentences
    centre(words)
    grouped = Evidence(vector_band(vectors), words, evidence.cues._replace(cuts=cuts[bounds[:-1]]))
    return bounds[choose(grouped, weights, aim._replace(limits=limits and limits.between(bounds)))]
