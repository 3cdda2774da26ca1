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
    seen: Observations, members: Floats, model: Regrouping, most: int, is_count: bool, detail: float
) -> tuple[Floats, Floats]:
    """New members, for `most` topics at most, and a matrix from the old topics to the new.

    Takes O(units x (topics^2 + width)).
    """
    tree = average_link(
        logistic(model.merge.odds(merge_evidence(seen, members))), members.sum(0) + 1
    )
    least = logistic(np.array(model.merge_from + np.log(detail)))
    groups = tree.groups(tree.merges_above(float(least)))
    merges = np.asarray(groups[:, None] == np.unique(groups), np.float32)
    members = members @ merges
    splits, support = best_splits(seen, members), seen.units.covering(members).mean(axis=0)
    odds = model.split.odds(split_evidence(seen, splits)) if splits else np.zeros(0)
    bar = model.split_for_count if is_count else model.split_from - np.log(detail)
    worthwhile = [(splits[at], odds[at]) for at in np.argsort(-odds) if odds[at] > bar]
    chosen, dropped = _within_count(worthwhile, support, most, is_count)
    parents = [*range(len(support)), *(split.topic for split in chosen)]
    members = np.pad(members, ((0, 0), (0, len(chosen))))
    for new, split in enumerate(chosen, len(support)):
        members[split.later, new] = members[split.later, split.topic]
        members[split.later, split.topic] = 0
    kept = np.delete(np.arange(len(parents)), dropped)
    return np.ascontiguousarray(members[:, kept]), merges[:, np.array(parents)[kept]]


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


def _within_count(
    splits: list[tuple[Split, Floats]], support: Floats, most: int, is_count: bool
) -> tuple[list[Split], list[int]]:
    """The splits that there is room for. Under a count, topics of less support make room."""
    weakest = np.argsort(support).tolist() if is_count else []
    chosen: list[Split] = []
    dropped: list[int] = []
    for split, odds in (pair for pair in splits if pair[0].topic not in dropped):
        if len(support) + len(chosen) - len(dropped) >= most:
            taken = {*dropped, split.topic, *(other.topic for other in chosen)}
            spare = [topic for topic in weakest if topic not in taken]
            if not spare or support[spare[0]] > support[split.topic] * logistic(odds):
                break
            dropped.append(spare[0])
        chosen.append(split)
    return chosen, dropped
