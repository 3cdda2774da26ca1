"""Finer or coarser topics, made by splitting or merging those that were found, so they nest."""

from math import ceil, floor, sqrt

import numpy as np

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.auto.boundaries import boundary_odds
from topicalign.alignment.auto.hmm.labelling import Labelling, label
from topicalign.alignment.auto.hmm.refinement import Collection
from topicalign.alignment.auto.hmm.split_merge import merge_to_count, split_to_count
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.discovery import MOST_TOPICS
from topicalign.alignment.auto.seeding.seeds import Seeds, one_hot
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Floats


def in_detail(
    found: Assignment, labelling: Labelling, detail: float, parameters: Parameters
) -> tuple[Collection, Seeds, Labelling]:
    """The count moves by the square root of `detail`. A finer topic may start at any sentence."""
    units, model = found.units, parameters.regrouping
    if detail > 1:
        follows_heading = np.roll(units.sentences.is_heading, 1)
        units = units.cut_at(np.flatnonzero(~follows_heading), Break.SENTENCE)
    holder = units.within(found.units)
    members = one_hot(found.topics[holder], found.n_topics)
    seeds = Seeds(
        members, 0 * members, boundary_odds(units, parameters.boundary), parameters.seeded
    )
    collection, count = Collection.of(units, seeds), min(found.n_topics * sqrt(detail), MOST_TOPICS)
    if detail > 1:
        members, descent = split_to_count(collection.seen, members, model, ceil(count))
        members = _relabelled(collection, seeds, members, descent)
    else:
        members, _ = merge_to_count(collection.seen, members, model, max(floor(count), 1))
    beliefs = np.column_stack([members, 1 - members.sum(axis=1)])
    beliefs *= labelling.beliefs.max(axis=1, keepdims=True)[holder]
    return collection, seeds, Labelling(collection.scoring(members, None).closeness, beliefs)


def _relabelled(collection: Collection, seeds: Seeds, members: Floats, descent: Floats) -> Floats:
    """A split supposes one order in all documents, so its parts may then trade units.

    They do not where that would leave a part to one document.
    """
    siblings = seeds.members @ descent
    allowed = np.column_stack([siblings, 1 - siblings.max(axis=1)]) > 0
    beliefs = label(collection.scoring(members, None), seeds.weights, allowed).beliefs
    traded = one_hot(beliefs.argmax(axis=1), members.shape[1])
    is_lost = collection.seen.units.covering(traded).sum(axis=0) < 2
    return np.where(descent.T @ descent @ is_lost > 0, members, traded)
