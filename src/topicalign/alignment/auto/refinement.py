"""Learning each topic from its passages and labelling the passages again, in turns."""

from dataclasses import dataclass

import numpy as np

from topicalign import progress
from topicalign.alignment.auto.decoding import Chain, beliefs, best_in_order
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
from topicalign.arrays import Floats, Ints

MOST_ROUNDS = 6
# Rounds end once less than this share of the text changes topic.
SETTLED = 0.01
# A document whose units are closer than this to their topics, on average, has near-identical
# wording elsewhere. A unit that is not as close is then a passage of its own.
USUAL_CLOSENESS = 0.35


@dataclass(frozen=True)
class Labelling:
    """`scores` and `beliefs` are units by topics, with a last column for no topic."""

    closeness: Floats
    scores: Floats
    beliefs: Floats


@dataclass(frozen=True)
class Refined:
    """`topics` gives each unit's topic, or the number of topics for none."""

    seen: View
    whitener: Floats
    labelling: Labelling
    topics: Ints


def label(seen: View, profiles: Profiles, own: Contribution, prior: Floats | float) -> Labelling:
    units, weights = seen.units, WEIGHTS["chain"]
    found = fit(seen, profiles, own)
    usual = units.by_document(found.closeness.max(axis=1) * units.shares)
    bar = weights["none"] + weights["unlike"] * np.maximum(usual - USUAL_CLOSENESS, 0)
    length = WEIGHTS["fit"]["length"] * profiles.lengths.mean() * np.sqrt(PLACES * units.shares)
    scores = np.column_stack([found.scores + prior, bar * np.sqrt(units.sizes) + length])
    entries = np.pad(weights["opening"] * found.opening, ((0, 0), (0, 1))) + seen.change[:, None]
    chain = Chain(scores, entries, weights["order"] * profiles.moves, units.bounds)
    return Labelling(found.closeness, scores, beliefs(chain))


def refine(units: Units, seeds: Seeds, same_order: bool, n_fixed: int = 0) -> Refined:
    """The first `n_fixed` units keep the topics that they start in."""
    members = seeds.members
    whitener = whitening(units, members)
    seen, reach = view(units, whitener, units.counts.sign()), stem_reach(units)
    for _ in progress.track(range(MOST_ROUNDS), "Aligning", MOST_ROUNDS):
        given = contribution(units, members)
        labelling = label(seen, learn(seen, members, given, reach), given, seeds.prior)
        fixed = seeds.members[:n_fixed]
        labelling.beliefs[:n_fixed] = np.column_stack([fixed, 1 - fixed.sum(axis=1)])
        before, members = members, np.ascontiguousarray(labelling.beliefs[:, :-1])
        if units.shares @ abs(members - before).sum(axis=1) < 2 * SETTLED * units.n_documents:
            break
    order = np.arange(members.shape[1]) if n_fixed else usual_order(units, members)
    topics = choose_topics(units, labelling, order if same_order else None)
    return Refined(seen, whitener, labelling, topics)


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
    return columns[np.concatenate([best_in_order(g) for g in np.split(gains, units.bounds[1:-1])])]
