"""Joining and parting topics, which rounds of relabelling cannot do."""

import numpy as np

from topicalign.alignment.auto.parting import Parting, best_parting
from topicalign.alignment.auto.profiles import View, contribution
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length

# Two topics are one, worded in two ways, if they are this alike, lie this near in their documents,
# and come together in at most this share of the documents that chance would give (2 or more).
ALIKE, NEAR, APART = 0.1, 0.25, 0.6
# The gain from which a topic is parted; few documents need CHANCE_GAIN / documents more.
CLEAR_GAIN, CHANCE_GAIN = 0.25, 4.0
# Under a count, a topic of fewer documents than WEAK_SUPPORT gives way to a parting of this gain.
WEAK_SUPPORT, FAIR_GAIN = 0.3, 0.14


def regrouped(
    seen: View, members: Floats, most: int, is_count: bool, detail: float
) -> tuple[Floats, Floats]:
    """New members, for `most` topics at most, and a matrix from the old topics to the new."""
    joins = _joins(seen, members)
    members = members @ joins
    topics = np.where(members.max(axis=1) > 0.5, members.argmax(axis=1), -1)
    least = FAIR_GAIN if is_count else (CLEAR_GAIN + CHANCE_GAIN / seen.units.n_documents) / detail
    partings = [best_parting(seen, topics, topic) for topic in range(members.shape[1])]
    worthwhile = sorted((p for p in partings if p.gain >= least), key=lambda p: -p.gain)
    support = seen.units.covering(members).mean(axis=0)
    chosen, dropped = _within_count(worthwhile, support, most, is_count)
    parents = [*range(len(support)), *(parting.topic for parting in chosen)]
    members = np.pad(members, ((0, 0), (0, len(chosen))))
    for new, parting in enumerate(chosen, len(support)):
        members[parting.later, new] = members[parting.later, parting.topic]
        members[parting.later, parting.topic] = 0
    kept = np.delete(np.arange(len(parents)), dropped)
    return np.ascontiguousarray(members[:, kept]), joins[:, np.array(parents)[kept]]


def _joins(seen: View, members: Floats) -> Floats:
    """Old topics by new: each joins the most alike of the commoner ones that it stands in for."""
    units, covering = seen.units, seen.units.covering(members)
    centres = unit_length(contribution(units, members).directions.T @ seen.directions)
    users = covering.sum(axis=0)
    by_chance = np.outer(users, users) / units.n_documents
    places = units.positions @ members / (members.sum(axis=0) + 1e-9)
    stands_in = (by_chance >= 2) & (covering.T @ covering <= APART * by_chance)
    stands_in &= (abs(places[:, None] - places) <= NEAR) & (users[:, None] < users)
    likeness = centres @ centres.T * stands_in
    into: Ints = np.arange(len(users))
    for topic in np.argsort(-users, kind="stable"):
        if likeness[topic].max() >= ALIKE:
            into[topic] = into[likeness[topic].argmax()]
    return np.asarray(into[:, None] == np.unique(into), np.float32)


def _within_count(
    partings: list[Parting], support: Floats, most: int, is_count: bool
) -> tuple[list[Parting], list[int]]:
    """The partings that there is room for, and the weak topics that make room."""
    weakest = [k for k in np.argsort(support).tolist() if is_count and support[k] < WEAK_SUPPORT]
    chosen: list[Parting] = []
    dropped: list[int] = []
    for parting in (parting for parting in partings if parting.topic not in weakest):
        if len(support) + len(chosen) - len(dropped) >= most:
            if len(dropped) == len(weakest) or support[weakest[len(dropped)]] > parting.gain:
                break
            dropped.append(weakest[len(dropped)])
        chosen.append(parting)
    return chosen, dropped
