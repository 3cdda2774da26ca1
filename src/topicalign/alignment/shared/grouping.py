"""Grouping the parts of documents into topics, a bounded number at a time."""

from collections.abc import Sequence

import numpy as np

from topicalign.alignment.shared.parts import Parts, make_parts, subjects_of
from topicalign.features.extract import Features
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.linkage import Tree, average_link

# The least mean similarity within a topic.
LINK = 0.035
# With a count given, topics are parted up to the first, and take in parts down to the second.
FINEST_LINK, LOOSEST_LINK = 0.2, -0.03
# Such a topic must hold this much of an even share of the parts.
LEAST_MASS = 0.3
BATCH = 2500
ROUNDS = 5


def find_topics(features: Sequence[Features], terms: JointTerms, n_topics: int | None) -> Ints:
    """The topic of each row of `terms`. A part that is like no other has a topic to itself."""
    subjects = [subjects_of(one) for one in features]
    offsets = np.cumsum([0, *(int(own.max()) + 1 for own in subjects)])
    part_of = np.concatenate([own + at for own, at in zip(subjects, offsets, strict=False)])
    parts = make_parts([one.vectors for one in features], terms, part_of)
    owners = np.repeat(np.arange(len(subjects)), np.diff(offsets))
    return np.asarray(_group(parts, owners, n_topics)[part_of])


def _group(parts: Parts, owners: Ints, n_topics: int | None) -> Ints:
    """Group a batch, let the other parts join its groups, and go on with those that fit none."""
    topics = np.full(len(parts), -1)
    least = LINK if n_topics is None else LOOSEST_LINK
    while len(left := np.flatnonzero(topics < 0)):
        batch, rest, base = left[:BATCH], left[BATCH:], topics.max() + 1
        groups = _group_batch(parts[batch], owners[batch], n_topics)
        placed = groups >= 0
        topics[batch[placed]] = base + groups[placed]
        means = parts[batch[placed]].means(groups[placed])
        rest = np.append(batch[~placed], rest)
        for start in range(0, len(rest), BATCH):
            rows = rest[start : start + BATCH]
            similarity = parts[rows].similarity(means)
            fits = similarity.max(axis=1) >= least
            topics[rows[fits]] = base + similarity.argmax(axis=1)[fits]
        if n_topics is not None:
            return np.where(topics < 0, topics.max() + np.cumsum(topics < 0), topics)
    return topics


def _group_batch(parts: Parts, owners: Ints, n_topics: int | None) -> Ints:
    """Groups numbered from 0. With a count, a part outside the largest groups has -1."""
    similarity = parts.similarity(parts)
    # One document's parts share its author's words, which says nothing of their subjects.
    np.minimum(similarity, 0, out=similarity, where=owners[:, None] == owners)
    tree = average_link(similarity, np.ones(len(parts)))
    np.fill_diagonal(similarity, 0)
    if n_topics is None:
        return _settled(similarity, tree.groups(tree.merges_above(LINK)), LINK)
    groups = _cut_to_count(tree, n_topics)
    largest = np.argsort(-np.bincount(groups), kind="stable")[:n_topics]
    return _settled(similarity, np.where(np.isin(groups, largest), groups, -1), LOOSEST_LINK)


def _cut_to_count(tree: Tree, count: int) -> Ints:
    """The coarsest cut with `count` sizeable groups, or else the cut that needs no count."""
    total = len(tree.heights) + 1
    sizes, least = np.ones(total), max(1, LEAST_MASS * total / count)
    chosen, sizeable = tree.merges_above(LINK), total * (least <= 1)
    for done, (kept, absorbed) in enumerate(zip(tree.kept, tree.absorbed, strict=True)):
        if sizeable >= count and tree.heights[done] < FINEST_LINK:
            chosen = done
        if tree.heights[done] < 0:  # a count is no reason to join what is unlike
            break
        sizeable -= int(sizes[kept] >= least) + int(sizes[absorbed] >= least)
        sizes[kept] += sizes[absorbed]
        sizeable += int(sizes[kept] >= least)
    return tree.groups(tree.merges_above(0) if count == 1 else chosen)


def _settled(similarity: Floats, groups: Ints, least: float) -> Ints:
    """Move each part to the group that it is most like, in turn, until none moves."""
    names = np.unique(groups[groups >= 0])
    groups = np.where(groups >= 0, np.searchsorted(names, groups), -1)
    members = (groups == np.arange(len(names))[:, None]).astype(np.float32)
    sums, sizes = members @ similarity, members.sum(axis=1)
    for _ in range(ROUNDS):
        before = groups.copy()
        for part, old in enumerate(before):
            # A count of one more favours large groups, whose mean is surer.
            scores = sums[:, part] / (sizes + (np.arange(len(sizes)) != old))
            new = int(np.where(sizes > 0, scores, -1).argmax())
            if new != old and scores[new] >= least:
                groups[part] = new
                sums[new] += similarity[part]
                sizes[new] += 1
                sums[old] -= similarity[part] * (old >= 0)
                sizes[old] -= old >= 0
        if (groups == before).all():
            break
    return np.where(groups >= 0, np.searchsorted(np.unique(groups[groups >= 0]), groups), -1)
