"""The four methods, given a matrix of similarities through the public function."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from topicalign import couple_terms

METHODS = ("cost", "single-link", "superparamagnetic", "typical-cut")


def coupled(matrix, **options):
    """Row i is the term "x<i>", and column j the term "y<j>"."""
    left, right = (
        ", ".join(f"{c}{i}" for i in range(n)) for c, n in zip("xy", matrix.shape, strict=True)
    )
    return couple_terms(
        left,
        right,
        similarity=lambda a, b: matrix[int(a[1:]), int(b[1:])],
        language="en",
        **options,
    )


def partition(result):
    return {frozenset(t.term for t in c.left + c.right) for c in result.couples}


def clusters(labels, n_left):
    names = [f"x{i}" if i < n_left else f"y{i - n_left}" for i in range(len(labels))]
    found = {frozenset(np.array(names)[labels == label].tolist()) for label in labels}
    return {cluster for cluster in found if len(cluster) > 1}


def random_matrix(seed, shape=(7, 6), density=0.5):
    random = np.random.default_rng(seed)
    return random.random(shape) * (random.random(shape) < density)


def paper_cost(matrix, labels, alpha):
    """As the paper words it: for each term, its similarity to other clusters, and the similarity
    that its cluster would keep without it, over the size of its side."""
    inside = matrix * (labels[: len(matrix), None] == labels[len(matrix) :])
    cost = 0
    for whole, within, own in (
        (matrix, inside, labels[: len(matrix)]),
        (matrix.T, inside.T, labels[len(matrix) :]),
    ):
        for term, label in enumerate(own):
            others = within[own == label].sum() - within[term].sum()
            cost += (1 - alpha) * (whole[term] - within[term]).sum()
            cost += alpha * others / whole.any(axis=1).sum()
    return cost


@pytest.mark.parametrize("alpha", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("seed", range(4))
def test_each_merge_lowers_the_cost_most_until_none_can(seed, alpha):
    matrix = random_matrix(seed, density=[0.2, 0.5, 0.8, 1][seed])
    result, labels = coupled(matrix, alpha=alpha), np.arange(sum(matrix.shape))

    def gain(a, b):
        merged = np.where(labels == b, a, labels)
        return paper_cost(matrix, labels, alpha) - paper_cost(matrix, merged, alpha)

    def best_gain():
        return max((gain(a, b) for a, b in combinations(set(labels), 2)), default=0)

    for merge in result.merges:
        a, b = labels[int(merge.left[1:])], labels[len(matrix) + int(merge.right[1:])]
        assert merge.score == pytest.approx(gain(a, b)) == best_gain()
        labels[labels == b] = a
    assert best_gain() < 1e-9
    assert partition(result) == clusters(labels, len(matrix))


@pytest.mark.parametrize("seed", range(3))
def test_a_larger_alpha_gives_smaller_clusters(seed):
    matrix = random_matrix(seed, (30, 30), 0.2)
    found = [partition(coupled(matrix, alpha=alpha)) for alpha in (0.01, 0.6, 0.9, 0.999)]
    sizes = [np.mean([len(cluster) for cluster in level]) for level in found]
    assert all(a > b for a, b in pairwise(sizes))
    assert sizes[-1] == 2


@pytest.mark.parametrize("alpha", [0.001, 0.5, 0.999999])
def test_two_similar_single_terms_are_always_joined(alpha):
    assert len(coupled(np.diag([1e-15, 0.5, 80]), alpha=alpha).couples) == 3


def test_the_default_alpha_gives_the_same_couples_in_longer_texts():
    block = np.array([[1, 0.4, 0], [0, 0.1, 0.9]])
    short, long = coupled(block), coupled(np.kron(np.eye(40), block))
    assert short.alpha < long.alpha
    assert partition(short) == {frozenset({"x0", "y0", "y1"}), frozenset({"x1", "y2"})}
    assert partition(short) < partition(long)
    assert len(long.couples) == 80


@pytest.mark.parametrize("seed", range(4))
def test_single_link_agrees_with_scipy(seed):
    matrix = random_matrix(seed, (12, 9), 0.3)
    similarity = np.block([[np.zeros((12, 12)), matrix], [matrix.T, np.zeros((9, 9))]])
    tree = linkage(squareform(1 - similarity, checks=False), "single")
    for threshold in (0.1, 0.5, 0.8):
        result = coupled(matrix, method="single-link", threshold=threshold)
        assert partition(result) == clusters(fcluster(tree, 1 - threshold, "distance"), 12)
        assert [m.score for m in result.merges] == pytest.approx(1 - tree[tree[:, 2] < 1, 2])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sizes", [[1], [4], [1] * 5, [3, 4, 3], [6] * 5])
@pytest.mark.parametrize("scale", [1, 100])
def test_planted_clusters_are_found_among_noise(method, sizes, scale):
    random, planted = np.random.default_rng(1), np.repeat(range(len(sizes)), sizes)
    shape = len(planted), len(planted)
    matrix = np.where(
        planted[:, None] == planted, random.uniform(0.6, 1, shape), random.uniform(0, 0.05, shape)
    )
    found = partition(coupled(scale * matrix, method=method))
    assert found == clusters(np.tile(planted, 2), len(planted))


@pytest.mark.parametrize("method", METHODS[2:])
def test_sampling_resists_one_stray_link_that_misleads_single_link(method):
    matrix = np.kron(np.eye(2), np.ones((6, 6)))
    matrix[0, -1] = 0.6
    assert len(coupled(matrix, method="single-link").couples) == 1
    assert partition(coupled(matrix, method=method)) == clusters(np.tile(np.arange(12) // 6, 2), 12)


@pytest.mark.parametrize("method", METHODS[2:])
def test_the_seed_decides_the_sample(method):
    matrix = random_matrix(0, (40, 40), 0.1)
    first, again, other = (coupled(matrix, method=method, seed=seed) for seed in (5, 5, 6))
    assert first == again != other
    assert first.merges == ()
