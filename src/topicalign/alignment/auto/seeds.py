"""First topics: groups of passages that match each other, in enough documents."""

from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.affinity import across_documents, surroundings, with_own_document
from topicalign.alignment.auto.linkage import Tree, average_link, ward
from topicalign.alignment.auto.passages import choose_passages
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.vectors import cosines, unit_length
from topicalign.alignment.auto.weights import WEIGHTS
from topicalign.arrays import Floats, Ints

# The search over topics takes time by the square of their number.
MOST_TOPICS = 400
# A first topic must be in this share of the documents, and in two at least.
LEAST_SUPPORT = 0.1
# To reach a count that was asked for, groups may be cut between these affinities.
COARSEST_LINK, FINEST_LINK = 0.1, 0.7
# Such a topic must hold this much of an even share of the text.
LEAST_MASS = 0.15
# With this many documents beyond two, their common matches count as much as a pair's own affinity.
CROWD = 8
# Near-identical wording outweighs all else.
TWIN_ODDS = 2.0


@dataclass(frozen=True)
class Seeds:
    """Units by topics: who starts in each topic, and log odds that hold in every round.

    `groups` numbers each unit's group of passages, and is -1 where it was not compared.
    """

    members: Floats
    prior: Floats
    groups: Ints


@dataclass(frozen=True)
class Matches:
    """`affinity` is for every two compared passages, and `across` only for those of two documents."""

    passages: Units
    across: Floats
    affinity: Floats
    twins: Floats
    stays: Floats


def match_passages(units: Units, detail: float) -> Matches:
    around = surroundings(choose_passages(units, detail), detail)
    across = across_documents(around)
    affinity = with_own_document(around, across)
    return Matches(around.passages, across, affinity, around.similarity.twins, around.stays)


def find_seeds(units: Units, matches: Matches, n_topics: int | None, detail: float) -> Seeds:
    passages = matches.passages
    tree = average_link(_with_common_matches(matches), link_weights(passages))
    link = link_threshold(matches, detail)
    groups, topics = _cut(tree, link, passages)
    if n_topics is not None or len(topics) > MOST_TOPICS:
        groups, topics = _cut_to_count(tree, min(n_topics or MOST_TOPICS, MOST_TOPICS), matches)
    members = (groups[:, None] == topics).astype(np.float32)
    odds = membership_odds(matches, members, link)
    holder = units.within(passages)
    rest = len(units) - len(holder)
    trust = (2 / units.n_documents) ** WEIGHTS["seeds"]["fading"]
    return Seeds(
        np.pad(members[holder], ((0, rest), (0, 0))),
        np.pad(trust * odds[holder] * units.sizes[: len(holder), None], ((0, rest), (0, 0))),
        np.pad(groups[holder], (0, rest), constant_values=-1),
    )


def link_threshold(matches: Matches, detail: float) -> float:
    """The least mean affinity at which groups join. `detail` multiplies its odds.

    It is higher where passages stand alone, as clauses do, than where they are pieces of a topic.
    """
    alone = float(np.average(1 - matches.stays, weights=matches.passages.shares))
    link = WEIGHTS["seeds"]["link"] + WEIGHTS["seeds"]["link_if_alone"] * alone**2
    return min(link * detail / (link * detail + 1 - link), FINEST_LINK)


def link_weights(passages: Units) -> Floats:
    """By share, not by length, so that a long document does not take over."""
    return np.asarray(passages.shares**0.75)


def membership_odds(matches: Matches, members: Floats, link: float) -> Floats:
    """For each sentence of each passage, how its affinity to each topic compares with `link`."""
    passages, affinity = matches.passages, matches.affinity
    weighted = members * link_weights(passages)[:, None]
    others = affinity @ weighted - affinity.diagonal()[:, None] * weighted
    mean = (others + 1e-4) / (weighted.sum(axis=0) - weighted + 1e-3)
    odds = np.log((np.maximum(mean, 0) + 0.01) / link)
    odds += TWIN_ODDS * np.minimum(matches.twins @ members, 1)
    return np.asarray(WEIGHTS["seeds"]["prior"] * odds / np.sqrt(passages.sizes)[:, None], "f4")


def _with_common_matches(matches: Matches) -> Floats:
    """The more documents there are, the more two passages are known by what else they match."""
    passages = matches.passages
    crowd = (passages.n_documents - 2) / (passages.n_documents - 2 + CROWD)
    rows = _match_rows(matches)
    common = WEIGHTS["seeds"]["common"] * cosines(rows @ rows.T)
    return np.asarray((1 - crowd) * matches.affinity + crowd * common)


def _match_rows(matches: Matches) -> Floats:
    """Each passage as the passages of other documents that it matches well."""
    return np.asarray(np.square(matches.across) * np.sqrt(matches.passages.shares))


def _cut(tree: Tree, link: float, passages: Units) -> tuple[Ints, Ints]:
    """Each passage's group, and the groups with enough support, the largest first."""
    groups = tree.groups(tree.merges_above(link))
    cells = np.unique(groups * passages.n_documents + passages.owners)
    support = np.bincount(cells // passages.n_documents)
    topics = np.flatnonzero(support >= max(2, LEAST_SUPPORT * passages.n_documents))
    return groups, topics[np.argsort(-np.bincount(groups, passages.shares)[topics], kind="stable")]


def _cut_to_count(tree: Tree, count: int, matches: Matches) -> tuple[Ints, Ints]:
    """The coarsest cut with `count` sizeable topics, or else the one that comes nearest.

    The small topics that come with them are then joined to others, to keep within the count.
    """
    passages = matches.passages
    best, most = _cut(tree, FINEST_LINK, passages), 0
    for link in np.arange(COARSEST_LINK, FINEST_LINK, 0.02).tolist():
        groups, topics = _cut(tree, link, passages)
        mass = np.bincount(groups, passages.shares)[topics]
        sizeable = int((mass > LEAST_MASS * passages.n_documents / count).sum())
        if sizeable > most:
            best, most = (groups, topics), sizeable
        if sizeable >= count:
            break
    groups, topics = best
    members = (groups == topics[:, None]) * np.sqrt(passages.sizes)
    centres = members @ unit_length(_match_rows(matches)) / members.sum(axis=1, keepdims=True)
    for absorbed, kept in ward(centres, members.sum(axis=1), count):
        groups[groups == topics[absorbed]] = topics[kept]
    return groups, topics[np.isin(topics, groups)]
