"""Split and merge moves, which change the topics as rounds of relabelling cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.alignment.auto.hmm.profiles import Observations, contribution
from topicalign.alignment.auto.parameters import Regrouping
from topicalign.alignment.findings import NO_TOPIC
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.linkage import average_link
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import add_up, logistic, unit_length

# Fewer documents agree too often by chance.
FEWEST_DOCUMENTS = 8
# How much a boundary's log odds count, against cosines, in placing a document's turn.
BOUNDARY_WEIGHT = 0.03
_TURN_ROUNDS = 4


@dataclass(frozen=True)
class Split:
    """A topic's units before and after its turn, and the unit at each document's turn.

    `gain` is how alike the documents' turns are.
    """

    topic: int
    earlier: Ints
    later: Ints
    turns: Ints
    gain: float


def split_and_merge(
    seen: Observations, members: Floats, model: Regrouping, wanted: int, most: int
) -> tuple[Floats, Floats]:
    """New members, for `most` topics at most, and a matrix from the old topics to the new.

    Below the count that is `wanted`, a split need not be as likely.
    Takes O(units x (topics^2 + width)).
    """
    chances = logistic(model.merge.odds(merge_evidence(seen, members)))
    tree = average_link(chances, members.sum(axis=0) + 1)
    groups = tree.groups(tree.merges_above(float(logistic(np.array(model.merge_from)))))
    merges = np.asarray(groups[:, None] == np.unique(groups), np.float32)
    members = members @ merges
    ranked = _ranked_splits(seen, members, model)
    chosen = [
        split
        for count, (split, odds) in zip(range(members.shape[1], most), ranked, strict=False)
        if odds > (model.split_for_count if count < wanted else model.split_from)
    ]
    members, descent = _after_splits(members, chosen)
    return members, merges @ descent


def split_to_count(
    seen: Observations, members: Floats, model: Regrouping, count: int
) -> tuple[Floats, Floats]:
    """The likeliest splits, until there are so many topics or none can be cut."""
    descent: Floats = np.eye(members.shape[1], dtype=np.float32)
    while (room := count - members.shape[1]) > 0 and (
        ranked := _ranked_splits(seen, members, model)
    ):
        members, step = _after_splits(members, [split for split, _ in ranked[:room]])
        descent = descent @ step
    return members, descent


def _ranked_splits(
    seen: Observations, members: Floats, model: Regrouping
) -> list[tuple[Split, float]]:
    splits = best_splits(seen, members)
    odds = model.split.odds(split_evidence(seen, splits)).tolist() if splits else []
    return sorted(zip(splits, odds, strict=True), key=lambda pair: -pair[1])


def _after_splits(members: Floats, splits: Sequence[Split]) -> tuple[Floats, Floats]:
    count = members.shape[1]
    members = np.pad(members, ((0, 0), (0, len(splits))))
    for new, split in enumerate(splits, count):
        members[split.later, new] = members[split.later, split.topic]
        members[split.later, split.topic] = 0
    parents = [*range(count), *(split.topic for split in splits)]
    return members, np.eye(count, dtype=np.float32)[:, parents]


def merge_to_count(
    seen: Observations, members: Floats, model: Regrouping, count: int
) -> tuple[Floats, Floats]:
    """As in Ward's method, a merge costs by the text that it moves, and by how unlikely it is."""
    apart = np.logaddexp(0, -model.merge.odds(merge_evidence(seen, members)))
    sizes = seen.units.shares @ members + 1e-6
    merges: Floats = np.eye(len(apart), dtype=np.float32)
    np.fill_diagonal(apart, np.inf)
    while len(sizes) > count:
        costs = apart / (1 / sizes[:, None] + 1 / sizes)
        kept, gone = pair = sorted(divmod(int(costs.argmin()), len(sizes)))
        apart[kept] = apart[:, kept] = np.average(apart[pair], 0, sizes[pair])
        sizes[kept], merges[:, kept] = sizes[pair].sum(), merges[:, pair].sum(axis=1)
        apart = np.delete(np.delete(apart, gone, 0), gone, 1)
        sizes, merges = np.delete(sizes, gone), np.delete(merges, gone, 1)
    return members @ merges, merges


def merge_evidence(seen: Observations, members: Floats) -> Evidence:
    """Topics by topics: that two are one, worded in two ways or cut in two."""
    units, covering = seen.units, seen.units.covering(members)
    given = contribution(units, members).directions.T
    for name, rows in (("likeness", seen.directions), ("subjects", seen.subjects)):
        centres = unit_length(given @ rows)
        yield name, centres @ centres.T
    users, shares = covering.sum(axis=0) + 0.1, units.shares @ members + 1e-3
    by_chance = np.outer(users, users) / units.n_documents
    yield "together", np.log((covering.T @ covering + 1) / (by_chance + 1))
    places = units.positions * units.shares @ members / shares
    yield "gap", abs(places[:, None] - places)
    steps = np.diff(members, axis=0) * ~units.is_first[1:, None]
    entered, left = np.maximum(steps, 0), np.maximum(-steps, 0)
    ends = entered.sum(axis=0) + left.sum(axis=0) + 2
    for name, weights in (("adjacent", 1), ("parted", logistic(seen.boundaries[1:, None]))):
        moves = left.T @ (entered * weights)
        yield name, (moves + moves.T) / np.minimum(ends[:, None], ends)
    yield "lesser_support", np.minimum(users[:, None], users) / units.n_documents
    sizes = np.log(shares / users)
    yield "lesser_size", np.minimum(sizes[:, None], sizes)
    yield "greater_size", np.maximum(sizes[:, None], sizes)
    # Topics that are as many as a document's boundaries are no fragments.
    cuts = logistic(seen.boundaries)[~units.is_first].sum() + 1
    yield "runs_a_boundary", np.log([(entered.sum() + 1) / cuts])


def split_evidence(seen: Observations, splits: Sequence[Split]) -> Evidence:
    """That the two parts of each split are two topics."""
    units = seen.units
    turns = np.array([len(split.turns) for split in splits])
    yield "gain", np.sqrt([max(split.gain, 0) for split in splits])
    yield "boundary", np.array([seen.boundaries[split.turns].mean() for split in splits])
    sums = np.array([seen.openers[split.turns].sum(axis=0) for split in splits])
    yield "openings", (np.einsum("ij,ij->i", sums, sums) - turns) / (turns * (turns - 1))
    yield "support", turns / units.n_documents
    yield "few_turns", turns**-0.5
    parts = [[units.shares[part].sum() for part in (s.earlier, s.later)] for s in splits]
    yield "lesser_size", np.log(np.min(parts, axis=1) / turns)
    yield "size", np.log(np.sum(parts, axis=1) / turns)


def best_splits(seen: Observations, members: Floats) -> list[Split]:
    """One for each topic that two documents or more could cut."""
    topics = np.where(members.max(axis=1) > 0.5, members.argmax(axis=1), NO_TOPIC)
    splits = (_best_split(seen, np.flatnonzero(topics == k), k) for k in range(members.shape[1]))
    return [split for split in splits if split]


def _best_split(seen: Observations, rows: Ints, topic: int) -> Split | None:
    """Place a turn in each document, by turns, where it is most like the other documents' turns."""
    units = seen.units
    bounds = np.flatnonzero(np.diff(units.owners[rows], prepend=-1, append=units.n_documents))
    if (np.diff(bounds) > 1).sum() < 2:
        return None
    holder = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    weights = np.sqrt(units.sizes[rows])
    totals = add_up(weights, bounds)
    vectors = seen.directions[rows] * weights[:, None]
    vectors -= weights[:, None] * (add_up(vectors, bounds) / totals[:, None])[holder]
    before = np.cumsum(weights) - (np.cumsum(totals) - totals)[holder]
    # Each document's vectors sum to 0, so the running sum is its earlier part less its later.
    turns = np.cumsum(vectors, axis=0)
    turns /= np.sqrt(np.maximum(before * (1 - before / totals[holder]), 0.1))[:, None]
    layout = BOUNDARY_WEIGHT * seen.boundaries[np.roll(rows, -1)]
    possible = np.ones(len(rows), np.bool_)
    possible[bounds[1:] - 1] = False
    gains, preference = np.zeros(len(rows)), -abs(before / totals[holder] - 0.5)
    for _ in range(_TURN_ROUNDS):
        ranking = np.where(possible, preference, -np.inf)
        cuts = np.array([a + ranking[a:b].argmax() for a, b in pairwise(bounds.tolist())])
        gain = float(gains[cuts] @ possible[cuts]) / units.n_documents
        own = turns[cuts] * possible[cuts, None]
        gains = np.einsum("ij,ij->i", turns, unit_length(own.sum(axis=0) - own)[holder])
        preference = gains + layout
    is_later = (np.arange(len(rows)) > cuts[holder]) & possible[cuts][holder]
    return Split(topic, rows[~is_later], rows[is_later], rows[cuts[possible[cuts]] + 1], gain)
