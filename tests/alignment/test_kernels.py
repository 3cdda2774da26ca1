"""Each kernel of our own method against a slow, obvious version."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from topicalign.alignment.auto import others
from topicalign.numeric import vectors
from topicalign.numeric.forward_backward import Chain, beliefs, best_in_order
from topicalign.numeric.linkage import average_link

pytestmark = pytest.mark.parametrize("seed", range(5))


def together(groups):
    return (groups[:, None] == groups).tolist()


def test_beliefs_sum_over_every_path(seed):
    random = np.random.default_rng(seed)
    fits, entries, moves = (
        random.normal(size=(7, 3)),
        random.normal(size=(7, 3)),
        random.normal(size=(3, 3)),
    )
    expected = np.zeros((7, 3))
    for start, end in pairwise([0, 1, 7]):
        for path in product(range(3), repeat=end - start):
            score = fits[range(start, end), path].sum()
            for unit, (last, topic) in enumerate(pairwise(path), start + 1):
                entering = entries[unit, topic] + moves[last, topic]
                if last != topic:
                    score += entering
                elif topic == 2:
                    score += np.logaddexp(0, entering)
            expected[range(start, end), path] += np.exp(score)
    found = beliefs(Chain(fits, entries, moves, np.array([0, 1, 7])))
    assert found == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-3)


def test_best_in_order_is_the_best_path_that_never_goes_back(seed):
    gains = np.random.default_rng(seed).random((6, 4))
    allowed = [
        path
        for path in product(range(4), repeat=6)
        if (topics := [topic for topic in path if topic < 3]) == sorted(topics)
    ]
    assert tuple(best_in_order(gains)) == max(allowed, key=lambda p: gains[range(6), p].sum())


def test_average_link_weighs_a_point_as_its_copies(seed):
    random = np.random.default_rng(seed)
    affinity, weights = squareform(random.random(45)), random.integers(1, 4, 10)
    copies = np.repeat(np.arange(10), weights)
    distances = (1 - affinity - np.eye(10))[copies][:, copies]
    slow = hierarchy.linkage(squareform(distances), "average")
    tree = average_link(affinity, weights.astype(float))
    for count in range(1, 11):
        expected = hierarchy.fcluster(slow, count, "maxclust")
        assert together(tree.groups(10 - count)[copies]) == together(expected)


def test_spread_fades_by_the_product_of_what_lies_between(seed):
    random = np.random.default_rng(seed)
    rows, keep = random.normal(size=(8, 3)), random.random(8)
    fading = [[keep[min(i, j) + 1 : max(i, j) + 1].prod() for j in range(8)] for i in range(8)]
    assert vectors.spread(rows, keep) == pytest.approx(np.array(fading) @ rows, abs=1e-5)


def test_scores_leave_the_own_document_out(seed):
    random = np.random.default_rng(seed)
    bounds, own = np.array([0, 3, 4, 9]), random.random((9, 3), np.float32)
    rows = vectors.unit_length(random.normal(size=(9, 5)).astype(np.float32))
    uses = (random.random((9, 12)) < 0.4).astype(np.float32)
    weights = random.random(12, np.float32) * (random.random(12) < 0.8)
    cosines = others.cosines_to_others(rows, own.T @ rows, own, bounds)
    ratios = others.word_ratios(sparse.csr_array(uses), uses.T @ own, weights, own, bounds)
    for start, end in pairwise(bounds):
        rest = own.copy()
        rest[start:end] = 0
        expected = rows[start:end] @ vectors.unit_length(rest.T @ rows).T
        assert cosines[start:end] == pytest.approx(expected, abs=1e-4)
        counts = uses.T @ rest * (weights > 0)[:, None]
        seen = counts.sum(axis=1) > 0
        background = counts[seen].sum(axis=1, keepdims=True) / counts.sum()
        prior = others.PRIOR_WORDS
        smoothed = (counts[seen] + prior * background) / (counts.sum(axis=0) + prior)
        expected = (uses * weights)[start:end, seen] @ np.log(smoothed / background)
        assert ratios[start:end] == pytest.approx(expected, abs=1e-4)
