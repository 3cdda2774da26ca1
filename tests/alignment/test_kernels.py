"""Each kernel of our own method against a slow, obvious version."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from topicalign.alignment.auto.hmm import leave_one_out
from topicalign.alignment.auto.matching.affinity import pair_odds
from topicalign.alignment.keywords import KEYWORDS, members_of, rank_stems
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric import vectors
from topicalign.numeric.forward_backward import Chain, best_in_order, forward_backward
from topicalign.numeric.linkage import average_link
from topicalign.numeric.regression import Perceptron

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
    for start, end in pairwise([0, 1, 5, 7]):
        for path in product(range(3), repeat=end - start):
            score = fits[range(start, end), path].sum()
            for unit, (last, topic) in enumerate(pairwise(path), start + 1):
                entering = entries[unit, topic] + moves[last, topic]
                if last != topic:
                    score += entering
                elif topic == 2:
                    score += np.logaddexp(0, entering)
            expected[range(start, end), path] += np.exp(score)
    _, found = forward_backward(Chain(fits, entries, moves, np.array([0, 1, 5, 7])))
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


@pytest.mark.parametrize("width", [3, 3000])
def test_add_up_sums_each_range(seed, width):
    rows, bounds = np.random.default_rng(seed).normal(size=(9, width)), np.array([0, 1, 5, 8])
    expected = np.array([rows[start:end].sum(axis=0) for start, end in pairwise(bounds)])
    np.testing.assert_allclose(vectors.add_up(rows, bounds), expected, atol=1e-5)


def test_pairs_scored_in_blocks_are_as_one_by_one(seed):
    random = np.random.default_rng(seed)
    values, (slopes, offsets, output) = random.normal(size=200), random.normal(size=(3, 4))
    model = Perceptron({"gap": [*slopes], "bias": [*offsets]}, {"gap": [0.5, 2]}, [*output], 0.3)
    found = pair_odds(lambda a, b: iter([("gap", abs(values[a, None] - values[b]))]), model, 200)
    for a, b in random.integers(200, size=(50, 2)):
        gap = min(max(abs(values[a] - values[b]), 0.5), 2)
        expected = output @ np.maximum(slopes * gap + offsets, 0) + 0.3
        assert found[a, b] == pytest.approx(expected, abs=1e-4)


def test_keywords_are_the_best_by_their_score(seed):
    random = np.random.default_rng(seed)
    counts, topics = random.poisson(0.3, (30, 20)), random.integers(-1, 3, 30)
    is_content, owners = random.random(20) < 0.8, np.arange(30) // 10
    matrix = sparse.csr_array(counts.astype(np.float32))
    terms = JointTerms([], [], is_content, matrix, np.arange(0, 31, 10))
    ranked = rank_stems(terms, members_of(topics, 4))
    assert ranked[3] == []
    for topic in range(3):
        uses = counts[topics == topic].sum(axis=0)
        users = sum(counts[(topics == topic) & (owners == d)].any(axis=0) for d in range(3))
        lift = np.maximum(uses, 1e-9) / uses.sum() * counts.sum() / (counts.sum(axis=0) + 1)
        scores = np.sqrt(uses) * np.maximum(np.log(lift), 0.01) * users
        best = sorted(scores[is_content & (users > 1)], reverse=True)[:KEYWORDS]
        assert scores[ranked[topic]] == pytest.approx(best)


def test_scores_leave_the_own_document_out(seed):
    random = np.random.default_rng(seed)
    bounds, own = np.array([0, 3, 4, 9]), random.random((9, 3), np.float32)
    rows = vectors.unit_length(random.normal(size=(9, 5)).astype(np.float32))
    uses = (random.random((9, 12)) < 0.4).astype(np.float32)
    weights = random.random(12, np.float32) * (random.random(12) < 0.8)
    documents = [slice(start, end) for start, end in pairwise(bounds)]
    cosines = leave_one_out.cosines_to_others(rows, own.T @ rows, own, documents)
    stems = leave_one_out.stems_by_document(sparse.csr_array(uses), np.arange(12), documents)
    ratios = leave_one_out.word_ratios(stems, uses.T @ own, weights, own)
    for start, end in pairwise(bounds):
        rest = own.copy()
        rest[start:end] = 0
        expected = rows[start:end] @ vectors.unit_length(rest.T @ rows).T
        assert cosines[start:end] == pytest.approx(expected, abs=1e-4)
        counts = uses.T @ rest
        seen = counts.sum(axis=1) > 0
        background = counts[seen].sum(axis=1, keepdims=True) / counts.sum()
        prior = leave_one_out.PRIOR_WORDS
        smoothed = (counts[seen] + prior * background) / (counts.sum(axis=0) + prior)
        expected = (uses * weights)[start:end, seen] @ np.log(smoothed / background)
        assert ratios[start:end] == pytest.approx(expected, abs=1e-4)
