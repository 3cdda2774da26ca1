from itertools import combinations, permutations, product

import numpy as np
import pytest

from topicalign import TopicAlignError
from topicalign.evaluation import (
    document_pair_error,
    document_pair_f1,
    label_error,
    link_f1,
    nmi,
    pk,
    window_diff,
    word_pair_error,
)


def random_sizes(random, length):
    cuts = np.flatnonzero(random.random(length - 1) < 0.3) + 1
    return np.diff([0, *cuts, length]).tolist()


def numbered(sizes):
    return [number for number, size in enumerate(sizes) for _ in range(size)]


@pytest.mark.parametrize("metric", [pk, window_diff])
def test_the_window_is_half_the_mean_gold_segment(metric):
    assert metric([8, 8, 8], [6, 10, 8]) == metric([8, 8, 8], [6, 10, 8], window=4) == 4 / 20


@pytest.mark.parametrize("metric", [pk, window_diff, word_pair_error])
def test_sizes_are_checked(metric):
    assert metric([9], [9]) == metric([1], [1]) == 0
    with pytest.raises(TopicAlignError, match="unequal lengths"):
        metric([3], [4])
    for bad in ([], [0, 3], [1.5, 1.5], "001"):
        with pytest.raises(TopicAlignError, match="found must list segment sizes"):
            metric([3], bad)


@pytest.mark.parametrize("window", [0, 6, 1.5])
def test_an_impossible_window_is_an_error(window):
    with pytest.raises(TopicAlignError, match="window"):
        pk([3, 3], [6], window=window)


@pytest.mark.parametrize("seed", range(10))
def test_boundary_metrics_match_their_definitions(seed):
    random = np.random.default_rng(seed)
    gold, found = random_sizes(random, 20), random_sizes(random, 20)
    a, b = numbered(gold), numbered(found)
    probes = [(i, i + 3) for i in range(17)]

    def disagreement(pairs):
        return np.mean([(a[i] == a[j]) != (b[i] == b[j]) for i, j in pairs])

    assert pk(gold, found, window=3) == pytest.approx(disagreement(probes))
    assert word_pair_error(gold, found) == pytest.approx(disagreement(product(range(20), repeat=2)))
    assert window_diff(gold, found, window=3) == pytest.approx(
        np.mean([a[j] - a[i] != b[j] - b[i] for i, j in probes])
    )


@pytest.mark.parametrize("seed", range(10))
def test_label_metrics_match_their_definitions(seed):
    random = np.random.default_rng(seed)
    gold, found, documents = (random.integers(n, size=15) for n in (2 + seed % 3, 3, 3))
    right = max(sum(np.array(renamed)[found] == gold) for renamed in permutations(range(4)))
    assert label_error(gold, found) == pytest.approx(1 - right / 15)
    across = [(i, j) for i, j in combinations(range(15), 2) if documents[i] != documents[j]]
    true, guessed = ({(i, j) for i, j in across if x[i] == x[j]} for x in (gold, found))
    assert link_f1(gold, found, documents=documents) == pytest.approx(
        2 * len(true & guessed) / (len(true) + len(guessed))
    )


def test_nmi_ignores_the_names_of_labels():
    assert nmi("aabb", [7, 7, None, None]) == nmi("aaa", "bbb") == 1
    assert nmi("aabb", "abab") == nmi("aabb", "cccc") == 0
    assert nmi("aabb", "abcd") == pytest.approx(2 / 3)


def test_pairs_of_documents_count_once_in_either_order():
    gold, pairs = "aaab", [(0, 1), (1, 0), (3, 2)]
    assert document_pair_error(gold, pairs) == 3 / 6
    assert document_pair_f1(gold, pairs) == 2 / 5
    with pytest.raises(TopicAlignError, match="positions below 4"):
        document_pair_error(gold, [(0, 4)])


@pytest.mark.parametrize("metric", [nmi, label_error])
def test_labels_are_checked(metric):
    with pytest.raises(TopicAlignError, match="unequal lengths: gold 2, found 3"):
        metric("ab", "abc")
    with pytest.raises(TopicAlignError, match="empty"):
        metric([], [])
