"""Whether a document that has no passage on a topic mentions it, or lacks it."""

import numpy as np

from topicalign.alignment.auto.second_look import Search, Targets
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import Evidence, probability, weigh
from topicalign.alignment.breaks import Break
from topicalign.alignment.findings import Absence
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import add_up, ramp

# From this probability that the topic is there, the verdict is "mentioned". It is below a half
# because a reviewer acts on "missing".
MENTIONED_FROM = 0.47
# Mentions are fitted on planted passages, which are commoner than real ones by these log odds.
MENTION_PRIOR = -0.8
# The cosines over which a passage with no topic comes to be a mention in itself.
LIKE_STRAY = (0.1, 0.8)
# A "mentioned" that rests on the risk of an oversight, not on a sentence, is always doubtful.
SUREST_OVERSIGHT = 0.55


def mention_evidence(found: Search) -> Evidence:
    """Of a sentence that speaks of the target."""
    yield "excess", found.excess
    yield "keywords", found.keywords
    # The best of many sentences is good by chance.
    yield "length", np.broadcast_to(np.log(found.n_sentences + 10)[:, None], found.excess.shape)


def oversight_evidence(found: Search, targets: Targets, passage_sizes: Floats) -> Evidence:
    """Of a passage on the target that went to a like topic, or was swallowed by a longer one."""
    yield "sibling", found.sibling
    yield "subject", found.subject
    yield "keywords", found.keywords
    yield "room", np.log(passage_sizes[:, None] / targets.sizes[: found.sibling.shape[1]])


def usual_passage_sizes(units: Units, topics: Ints) -> Floats:
    """For each document, the length of the run or section that its average sentence is in."""
    passages = np.cumsum((topics != np.roll(topics, 1)) | (units.breaks >= Break.SUBSECTION)) - 1
    return add_up(np.bincount(passages, units.sizes)[passages] * units.shares, units.bounds)


def absences(
    found: Search, targets: Targets, passage_sizes: Floats, near_misses: Floats | None
) -> list[dict[int, Absence]]:
    """For each document, the verdict on each target that it has no sentence in."""
    mention = probability(weigh("mention", mention_evidence(found)) + MENTION_PRIOR)
    mention = np.maximum(mention, ramp(found.stray, *LIKE_STRAY))
    oversight = probability(weigh("oversight", oversight_evidence(found, targets, passage_sizes)))
    if near_misses is not None:
        given = oversight[:, : near_misses.shape[1]]
        np.maximum(given, near_misses, out=given)
    lacking = np.nonzero(~found.covered)
    oversight = np.minimum(oversight * found.open_share, SUREST_OVERSIGHT)
    present = np.maximum(mention, oversight)[lacking]
    mentioned = present >= MENTIONED_FROM
    confidence = np.where(mentioned, present, 1 - present).astype(np.float64).round(3)
    columns = (*lacking, mentioned, confidence, found.nearest[lacking])
    verdicts: list[dict[int, Absence]] = [{} for _ in found.covered]
    for document, target, is_there, sure, row in zip(*(c.tolist() for c in columns), strict=True):
        verdicts[document][target] = Absence(is_there, sure, (row, row + 1))
    return verdicts
