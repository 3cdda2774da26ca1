"""First topics: groups of passages that match each other, in enough documents."""

from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.affinity import across_documents, surroundings, with_own_document
from topicalign.alignment.auto.passages import choose_passages
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import WEIGHTS
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.linkage import Tree, average_link
from topicalign.numeric.vectors import cosines

# The search over topics takes time by the square of their number.
MOST_TOPICS = 400
# A first topic must be in this share of the documents, and in two at least.
LEAST_SUPPORT = 0.1
# To reach a count that was asked for, groups may be cut between these affinities.
COARSEST_LINK, FINEST_LINK = 0.1, 0.7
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
    """`affinity` is for every two compared passages, `across` for those of two documents."""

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
    groups, topics, _ = _cut(tree, link, passages)
    if n_topics is not None or len(topics) > MOST_TOPICS:
        groups, topics = _cut_to_count(tree, min(n_topics or MOST_TOPICS, MOST_TOPICS), passages)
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
    rows = np.square(matches.across) * np.sqrt(passages.shares)
    common = WEIGHTS["seeds"]["common"] * cosines(rows @ rows.T)
    return np.asarray((1 - crowd) * matches.affinity + crowd * common)


def _cut(tree: Tree, link: float, passages: Units) -> tuple[Ints, Ints, Floats]:
    """Each passage's group; the groups with enough support, the best first; and their worth."""
    groups = tree.groups(tree.merges_above(link))
    cells = np.unique(groups * passages.n_documents + passages.owners)
    support = np.bincount(cells // passages.n_documents)
    worth = support * np.bincount(groups, passages.shares) ** 0.25
    topics = np.flatnonzero(support >= max(2, LEAST_SUPPORT * passages.n_documents))
    topics = topics[np.argsort(-worth[topics], kind="stable")]
    return groups, topics, worth[topics]


def _cut_to_count(tree: Tree, count: int, passages: Units) -> tuple[Ints, Ints]:
    """The cut whose best `count` topics are worth most: too fine a cut loses documents."""
    cuts = (_cut(tree, link, passages) for link in np.arange(COARSEST_LINK, FINEST_LINK, 0.02))
    groups, topics, _ = max(cuts, key=lambda cut: cut[2][:count].sum())
    return groups, topics[:count]
