"""First topics: groups of passages that match each other, in enough documents."""

from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.affinity import across_documents, surroundings, with_own_document
from topicalign.alignment.auto.linkage import Tree, average_link
from topicalign.alignment.auto.passages import choose_passages
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.vectors import cosines
from topicalign.alignment.auto.weights import WEIGHTS
from topicalign.arrays import Floats, Ints

# The search over topics takes time by the square of their number.
MOST_TOPICS = 400
# A first topic must be in this share of the documents, and in two at least.
LEAST_SUPPORT = 0.1
# To reach a count that was asked for, groups may be parted up to this affinity.
FINEST_LINK = 0.7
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


def find_seeds(units: Units, n_topics: int | None, detail: float) -> Seeds:
    passages = choose_passages(units)
    around = surroundings(passages, detail)
    across = across_documents(around)
    affinity = with_own_document(around, across)
    tree = average_link(_with_common_matches(affinity, across, passages), link_weights(passages))
    link = link_threshold(detail)
    groups, topics = _cut(tree, link, passages)
    if n_topics is not None or len(topics) > MOST_TOPICS:
        groups, topics = _cut_to_count(tree, min(n_topics or MOST_TOPICS, MOST_TOPICS), passages)
    members = (groups[:, None] == topics).astype(np.float32)
    odds = membership_odds(affinity, around.similarity.twins, members, passages, link)
    holder = units.within(passages)
    rest = len(units) - len(holder)
    trust = (2 / units.n_documents) ** WEIGHTS["seeds"]["fading"]
    return Seeds(
        np.pad(members[holder], ((0, rest), (0, 0))),
        np.pad(trust * odds[holder] * units.sizes[: len(holder), None], ((0, rest), (0, 0))),
        np.pad(groups[holder], (0, rest), constant_values=-1),
    )


def link_threshold(detail: float) -> float:
    """The least mean affinity at which groups join. `detail` multiplies its odds."""
    link = WEIGHTS["seeds"]["link"]
    return min(link * detail / (link * detail + 1 - link), FINEST_LINK)


def link_weights(passages: Units) -> Floats:
    """By share, not by length, so that a long document does not take over."""
    return np.asarray(passages.shares**0.75)


def membership_odds(
    affinity: Floats, twins: Floats, members: Floats, passages: Units, link: float
) -> Floats:
    """For each sentence of each passage, how its affinity to each topic compares with `link`."""
    weighted = members * link_weights(passages)[:, None]
    others = affinity @ weighted - affinity.diagonal()[:, None] * weighted
    mean = (others + 1e-4) / (weighted.sum(axis=0) - weighted + 1e-3)
    odds = np.log((np.maximum(mean, 0) + 0.01) / link)
    odds += TWIN_ODDS * np.minimum(twins @ members, 1)
    return np.asarray(WEIGHTS["seeds"]["prior"] * odds / np.sqrt(passages.sizes)[:, None], "f4")


def _with_common_matches(affinity: Floats, across: Floats, passages: Units) -> Floats:
    """The more documents there are, the more two passages are known by what else they match."""
    crowd = (passages.n_documents - 2) / (passages.n_documents - 2 + CROWD)
    matches = across ** np.float32(WEIGHTS["seeds"]["sharpness"]) * np.sqrt(passages.shares)
    common = WEIGHTS["seeds"]["common"] * cosines(matches @ matches.T)
    return np.asarray((1 - crowd) * affinity + crowd * common)


def _cut(tree: Tree, link: float, passages: Units) -> tuple[Ints, Ints]:
    """Each passage's group, and the groups with enough support, the largest first."""
    groups = tree.groups(tree.merges_above(link))
    cells = np.unique(groups * passages.n_documents + passages.owners)
    support = np.bincount(cells // passages.n_documents)
    topics = np.flatnonzero(support >= max(2, LEAST_SUPPORT * passages.n_documents))
    return groups, topics[np.argsort(-np.bincount(groups, passages.shares)[topics], kind="stable")]


def _cut_to_count(tree: Tree, count: int, passages: Units) -> tuple[Ints, Ints]:
    """The coarsest cut with `count` sizeable topics, or else the one that comes nearest."""
    best, most = _cut(tree, FINEST_LINK, passages), 0
    for link in np.arange(link_threshold(0.4), FINEST_LINK, 0.01):
        groups, topics = _cut(tree, float(link), passages)
        mass = np.bincount(groups, passages.shares)[topics]
        sizeable = int((mass > LEAST_MASS * passages.n_documents / count).sum())
        if sizeable > most:
            best, most = (groups, topics), sizeable
        if sizeable >= count:
            break
    return best[0], best[1][:count]
