"""Learning each topic from its passages and labelling the passages again, in turns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from topicalign import progress
from topicalign.alignment.auto.profiles import (
    PLACES,
    Contribution,
    Profiles,
    View,
    contribution,
    fit,
    learn,
    stem_reach,
    view,
    whitening,
)
from topicalign.alignment.auto.seeds import Seeds
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import WEIGHTS
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.forward_backward import Chain, beliefs, best_in_order

EARLY_ROUNDS, LATE_ROUNDS, REGROUPINGS = 2, 5, 2
# Rounds end once less than this share of the text changes topic.
SETTLED = 0.006
# A document whose units are closer than this to their topics, on average, has near-identical
# wording elsewhere. A unit that is not as close is then a passage of its own.
USUAL_CLOSENESS = 0.35
# The more text has no topic, as with a short checklist, the better a unit must fit to get one.
UNPLACED_ODDS, STRICTEST = 2.0, 8.0


# From members to new members, and a matrix from the old topics to the new.
Regroup = Callable[[View, Floats], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Labelling:
    """Units by topics. `beliefs` has a last column for no topic.

    `leads` is how far each unit's best fit, with no prior, is ahead of having no topic.
    """

    closeness: Floats
    leads: Floats
    beliefs: Floats


@dataclass(frozen=True)
class Refined:
    """`topics` gives each unit's topic, or the number of topics for none."""

    seen: View
    labelling: Labelling
    topics: Ints

    @property
    def placed(self) -> Ints:
        """`topics`, with -1 for none."""
        return np.where(self.topics < self.labelling.closeness.shape[1], self.topics, -1)

    @property
    def strictness(self) -> float:
        """What leaves as much of a new document without a topic as of these, with no prior."""
        units, labelling = self.seen.units, self.labelling
        unplaced = _unplaced_share(units, 1 - labelling.beliefs[:, -1])
        lead = np.quantile(labelling.leads, unplaced, weights=units.shares, method="inverted_cdf")
        return float(np.float32(np.clip(lead, 0, STRICTEST * unplaced)))


def _unplaced_share(units: Units, placed: Floats) -> float:
    return float(np.clip(1 - units.shares @ placed / units.n_documents, 0, 1))


def label(
    seen: View, profiles: Profiles, own: Contribution, prior: Floats | float, strictness: float
) -> Labelling:
    units, weights = seen.units, WEIGHTS["chain"]
    found = fit(seen, profiles, own)
    usual = units.by_document(found.closeness.max(axis=1) * units.shares)
    bar = weights["none"] + weights["unlike"] * np.maximum(usual - USUAL_CLOSENESS, 0)
    length = WEIGHTS["fit"]["length"] * profiles.lengths.mean() * np.sqrt(PLACES * units.shares)
    scores = np.column_stack(
        [found.scores + prior, (bar + strictness) * np.sqrt(units.sizes) + length]
    )
    openings = np.column_stack(
        [weights["opening"] * found.opening, np.full(len(units), strictness)]
    )
    entries = openings + seen.change[:, None]
    chain = Chain(scores, entries, weights["order"] * profiles.moves, units.bounds)
    leads = (found.scores.max(axis=1) - length) / np.sqrt(units.sizes) - bar
    return Labelling(found.closeness, leads, beliefs(chain))


def refine(
    units: Units, seeds: Seeds, same_order: bool, n_fixed: int = 0, regroup: Regroup | None = None
) -> Refined:
    """The first `n_fixed` units keep the topics that they start in.

    `regroup` may change the topics, between stretches of rounds.
    """
    seen = view(units, whitening(units, seeds.members), units.counts.sign())
    rounds = _Rounds(seen, stem_reach(units), seeds.members[:n_fixed])
    members, prior = seeds.members, seeds.prior
    for step in progress.track([regroup] * REGROUPINGS if regroup else [], "Aligning"):
        members, descent = step(seen, rounds.run(members, prior, EARLY_ROUNDS).beliefs[:, :-1])
        if np.array_equal(descent, np.eye(len(descent))):
            break
        prior = np.column_stack([prior[:, old > 0].max(axis=1) for old in descent.T])
    labelling = rounds.run(members, prior, LATE_ROUNDS)
    members = labelling.beliefs[:, :-1]
    order = np.arange(members.shape[1]) if n_fixed else usual_order(units, members)
    return Refined(seen, labelling, choose_topics(units, labelling, order if same_order else None))


@dataclass(frozen=True)
class _Rounds:
    seen: View
    reach: Floats
    fixed: Floats

    def run(self, members: Floats, prior: Floats, most: int) -> Labelling:
        seen, units = self.seen, self.seen.units
        # Documents that were not compared start with no topics, which says nothing of them.
        compared = prior.any(axis=1)
        for _ in range(most):
            given = contribution(units, members)
            unplaced = _unplaced_share(units, np.where(compared, members.sum(axis=1), 1))
            profiles = learn(seen, members, given, self.reach)
            labelling = label(seen, profiles, given, prior, UNPLACED_ODDS * unplaced)
            if len(self.fixed):
                labelling.beliefs[: len(self.fixed)] = np.pad(self.fixed, ((0, 0), (0, 1)))
            before, members = members, np.ascontiguousarray(labelling.beliefs[:, :-1])
            if units.shares @ abs(members - before).sum(axis=1) < 2 * SETTLED * units.n_documents:
                break
        return labelling


def usual_order(units: Units, members: Floats) -> Ints:
    """The topics, by their mean position in the documents that have them."""
    weights = members / np.maximum(units.by_document(members), 1)
    return np.argsort(units.positions @ weights / (weights.sum(axis=0) + 1e-9), kind="stable")


def choose_topics(units: Units, labelling: Labelling, order: Ints | None) -> Ints:
    """Each unit's likeliest topic or, given an order, the likeliest that keep to it."""
    if order is None:
        return np.asarray(labelling.beliefs.argmax(axis=1))
    columns = np.append(order, len(order))
    gains = labelling.beliefs[:, columns] * units.sizes[:, None]
    gains[:, -1] += 0.05 * units.sizes  # no topic is better than one that does not fit
    paths = [best_in_order(own) for own in np.split(gains, units.bounds[1:-1])]
    return np.asarray(columns[np.concatenate(paths)])
