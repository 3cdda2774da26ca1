"""Stage 5. Expectation-maximisation: learn each topic from its units, and label the units again."""

from dataclasses import dataclass, replace

import numpy as np

from topicalign import progress
from topicalign.alignment.auto.hmm.labelling import Labelling, Scoring, label
from topicalign.alignment.auto.hmm.profiles import (
    Observations,
    Vocabulary,
    contribution,
    learn,
    observe,
    shared_vocabulary,
    whitening,
)
from topicalign.alignment.auto.seeding.seeds import Seeds
from topicalign.alignment.auto.units import Units
from topicalign.numeric.arrays import Floats

EARLY_ROUNDS, LATE_ROUNDS, REGROUPINGS = 2, 4, 3
# Rounds end once less than this share of the text changes topic.
SETTLED = 0.01


@dataclass(frozen=True)
class Collection:
    """The documents that topics are learnt from."""

    seen: Observations
    vocabulary: Vocabulary

    @classmethod
    def of(cls, units: Units, seeds: Seeds, vocabulary: Vocabulary | None = None) -> "Collection":
        vocabulary = vocabulary or shared_vocabulary(units)
        seen = observe(units, seeds.boundaries, whitening(units, seeds.members), vocabulary.numbers)
        return cls(seen, vocabulary)

    def scoring(self, members: Floats, prior: Floats | None) -> Scoring:
        given = contribution(self.seen.units, members)
        profiles = learn(self.seen, members, given, self.vocabulary.reach)
        return Scoring(self.seen, profiles, given, prior)


def refine(collection: Collection, seeds: Seeds) -> Labelling:
    """A bounded number of rounds. Between them, the seeds may have topics split and merged."""
    if not seeds.members.shape[1]:
        return Labelling.without_topics(len(seeds.members))
    for step in progress.track([seeds.regroup] * REGROUPINGS if seeds.regroup else [], "Aligning"):
        members, descent = step(collection.seen, _rounds(collection, seeds, EARLY_ROUNDS).members)
        seeds = _regrouped(seeds, members, descent)
        if np.array_equal(descent, np.eye(len(descent))):
            break
    if seeds.limit:
        members = _rounds(collection, seeds, 1).members
        seeds = _regrouped(seeds, *seeds.limit(collection.seen, members))
    return _rounds(collection, seeds, LATE_ROUNDS)


def _regrouped(seeds: Seeds, members: Floats, descent: Floats) -> Seeds:
    prior = np.column_stack([seeds.prior[:, old > 0].max(axis=1) for old in descent.T])
    return replace(seeds, members=members, prior=prior)


def _rounds(collection: Collection, seeds: Seeds, most: int) -> Labelling:
    units, members = collection.seen.units, seeds.members
    for _ in range(most):
        labelling = label(collection.scoring(members, seeds.prior), seeds.weights, seeds.allowed)
        before, members = members, labelling.members
        if units.shares @ abs(members - before).sum(axis=1) < 2 * SETTLED * units.n_documents:
            break
    return labelling
