"""Stage 4, with no topics given: groups of passages that match each other, in enough documents."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from topicalign.alignment.auto.hmm.split_merge import (
    FEWEST_DOCUMENTS,
    merge_to_count,
    split_and_merge,
)
from topicalign.alignment.auto.matching.affinity import Matches, match_passages
from topicalign.alignment.auto.matching.similarity import best_by_document
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.seeds import CERTAIN, Seeding, Seeds
from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.linkage import Tree
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import logistic

# The hidden Markov model takes time by the square of the number of topics.
MOST_TOPICS = 400
# A first topic must be in this share of the documents, and in two at least.
LEAST_SUPPORT = 0.1
# The affinities at which the tree is tried, to reach a count that was asked for.
_CUTS = np.arange(0.1, 0.8, 0.025)
_CERTAIN_MATCH = 0.97


@dataclass(frozen=True)
class Discovery(Seeding):
    """Two documents or more. `n_topics` is the most that may be found.

    `detail` acts on the topics once they are found.
    """

    n_topics: int | None = None
    detail: float = 1.0

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        return self.grouped(
            units, match_passages(units, boundaries, parameters), boundaries, parameters
        )

    def grouped(
        self, units: Units, matches: Matches, boundaries: Floats, parameters: Parameters
    ) -> Seeds:
        """Cut the average-link tree of the passages, in O(passages^2).

        Many documents find their own topics, which are then merged down to a count.
        """
        passages, tree, model = matches.passages, matches.tree, parameters.regrouping
        wanted = min(self.n_topics or 0, MOST_TOPICS)
        are_many = units.n_documents >= FEWEST_DOCUMENTS
        link = float(logistic(parameters.linking.odds(_link_evidence(matches)))[0])
        groups, topics, _ = _cut(tree, link, passages)
        if len(topics) > MOST_TOPICS or len(topics) < wanted or (wanted and not are_many):
            groups, topics = _cut_to_count(tree, wanted or MOST_TOPICS, passages)
        members, holder = np.asarray(groups[:, None] == topics, np.float32), units.within(passages)
        uncompared = (0, len(units) - len(holder)), (0, 0)
        prior = np.pad(_membership_odds(matches, members, link)[holder], uncompared)
        seeds = Seeds(np.pad(members[holder], uncompared), prior, boundaries, parameters.seeded)
        if not are_many:
            return seeds
        regroup = partial(split_and_merge, model=model, wanted=wanted, most=MOST_TOPICS)
        limit = partial(merge_to_count, model=model, count=wanted) if wanted else None
        return replace(seeds, regroup=regroup, limit=limit)


@dataclass(frozen=True)
class LoneDocument(Seeding):
    """One document has nothing to match. Its passages are its segments, at `starts`."""

    starts: Ints

    def cut(self, units: Units) -> Units:
        return units.cut_at(self.starts, Break.SUBSECTION)

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        cuts = np.where(np.isin(units.starts[:-1], self.starts), CERTAIN, -CERTAIN)
        nothing = np.zeros((len(units), 0), np.float32)
        return Seeds(nothing, nothing, cuts.astype(np.float32), parameters.seeded)


def _membership_odds(matches: Matches, members: Floats, link: float) -> Floats:
    """Passages by topics: the log of the mean affinity to a topic's other members, over `link`."""
    weighted = members * matches.weights[:, None]
    others = matches.affinity @ weighted - matches.affinity.diagonal()[:, None] * weighted
    mean = np.maximum(others, 0) / (weighted.sum(axis=0) - weighted + 1e-4)
    return np.asarray(np.log((mean + 0.01) / link), np.float32)


def _link_evidence(matches: Matches) -> Evidence:
    """For the least mean affinity at which groups join.

    F1 is highest when links are made down to half of it, so the F1 to expect is evidence.
    """
    passages = matches.passages
    weights, across = matches.weights, passages.owners[:, None] != passages.owners
    chances = matches.affinity * across
    pairs, links, right = (weights @ m @ weights + 1e-9 for m in (across, chances, chances**2))
    yield "expected_f1", np.array([right / links])
    yield "share_linked", np.sqrt([links / pairs])
    # Between versions of one text, a match that is less than certain is none.
    twins = (best_by_document(chances, passages) > _CERTAIN_MATCH).sum(axis=0)
    certain = np.average(twins, weights=weights, keepdims=True) / (passages.n_documents - 1)
    yield "verbatim", certain**2
    yield "few_documents", np.array([2 / passages.n_documents])
    yield "bare", np.mean(passages.breaks == Break.SENTENCE, keepdims=True)
    yield "headed", np.mean(passages.sections > 0, keepdims=True)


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
    cuts = (_cut(tree, link, passages) for link in _CUTS)
    groups, topics, _ = max(cuts, key=lambda cut: cut[2][:count].sum())
    return groups, topics[:count]
