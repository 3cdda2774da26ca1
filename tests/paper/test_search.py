"""The compiled searches against enumeration, scored by equation 5 as it is printed."""

import math
from itertools import combinations, groupby, product

import numpy as np
import pytest
from scipy import sparse

from topicalign.alignment.sun import information, search
from topicalign.alignment.sun.counts import Counts
from topicalign.alignment.sun.starts import own_best_segments, regrouped
from topicalign.alignment.sun.weights import starting_entropies


def plain_information(rows, labels, weights):
    joint = np.zeros((max(labels) + 1, len(weights)))
    for row, label in zip(rows, labels, strict=True):
        joint[label] += row * weights
    joint /= joint.sum()
    of_topic, of_term = joint.sum(axis=1), joint.sum(axis=0)
    return sum(
        p * math.log(p / (of_topic[k] * of_term[t])) for (k, t), p in np.ndenumerate(joint) if p
    )


def random_case(seed, n_sentences, n_topics):
    """A document, then twelve sentences of others. Some weights are 0 and some sentences bare."""
    random = np.random.default_rng(seed)
    rows = random.poisson(0.7, (n_sentences + 12, 6))
    rows[random.integers(n_sentences)] *= seed % 2
    weights = random.random(6) * (np.arange(6) != seed % 8)
    return rows, random.integers(n_topics, size=12).tolist(), weights


def searched(rows, others, weights, n_topics, order, start=None):
    length = len(rows) - len(others)
    counts = Counts(sparse.csr_array(rows), np.array([0, length, len(rows)]))
    held = np.zeros((n_topics, len(weights)), dtype=np.int64)
    np.add.at(held, others, rows[length:])
    tally = information.tally_of(held, weights, counts.commonest)
    start = np.zeros(length, dtype=np.int64) if start is None else start
    return search.best_labels(tally, counts.entries[0], start, order).tolist()


def is_allowed(labels, order):
    runs = [topic for topic, _ in groupby(labels)]
    return runs == sorted(runs) if order == "same" else len(runs) == len(set(runs))


@pytest.fixture(params=["one block", "many blocks"])
def blocks(request, monkeypatch):
    if request.param == "many blocks":
        monkeypatch.setattr(information, "_BLOCK_CELLS", 1)
        monkeypatch.setattr(information, "_LEAST_BLOCK_ENDS", 2)


@pytest.mark.parametrize("order", ["same", "free"])
@pytest.mark.parametrize(("n_sentences", "n_topics"), [(1, 3), (3, 4), (6, 3), (8, 2), (4, 1)])
def test_a_document_gets_the_best_labels_given_the_others(blocks, n_sentences, n_topics, order):
    for seed in range(6):
        rows, others, weights = random_case(seed, n_sentences, n_topics)
        found = searched(rows, others, weights, n_topics, order)
        best = max(
            plain_information(rows, [*labels, *others], weights)
            for labels in product(range(n_topics), repeat=n_sentences)
            if is_allowed(labels, order)
        )
        assert is_allowed(found, order)
        assert plain_information(rows, found + others, weights) == pytest.approx(best, abs=1e-7)


@pytest.mark.parametrize("n_segments", [1, 2, 4, 9])
def test_one_document_gets_the_global_optimum_with_no_empty_segment(blocks, n_segments):
    for seed in range(6):
        rows, _, weights = random_case(seed, 9, 2)
        rows = rows[:9]
        counts = Counts(sparse.csr_array(rows), np.array([0, 9]))
        found = own_best_segments(counts, n_segments, weights).tolist()
        best = max(
            plain_information(rows, np.searchsorted(cuts, range(9), side="right"), weights)
            for cuts in combinations(range(1, 9), n_segments - 1)
        )
        assert [topic for topic, _ in groupby(found)] == list(range(n_segments))
        assert plain_information(rows, found, weights) == pytest.approx(best)


def test_the_bounded_search_never_loses_and_nearly_matches_the_exact_one(blocks, monkeypatch):
    start, shares = np.arange(12) // 2, []
    for seed in range(10):
        rows, others, weights = random_case(seed, 12, 6)
        monkeypatch.setattr(search, "MOST_EXACT_TOPICS", 6)
        exact = searched(rows, others, weights, 6, "free", start)
        monkeypatch.setattr(search, "MOST_EXACT_TOPICS", 2)
        bounded = searched(rows, others, weights, 6, "free", start)
        before, after, best = (
            plain_information(rows, [*labels, *others], weights)
            for labels in (start, bounded, exact)
        )
        assert is_allowed(bounded, "free")
        assert before <= after <= best + 1e-9
        shares.append((after - before) / (best - before))
    assert np.mean(shares) > 0.85


def test_a_document_stays_put_when_no_move_gains():
    rows, others, weights = random_case(1, 6, 3)
    rows[:6] = 0
    start = np.array([2, 2, 0, 0, 0, 1])
    assert searched(rows, others, weights, 3, "free", start) == start.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_a_pass_moves_each_row_in_turn_to_its_best_group(seed):
    random = np.random.default_rng(seed)
    rows, weights = random.poisson(2, (10, 5)), random.random(5)
    start = random.permutation(10) % 3
    expected = start.tolist()
    for row in range(10):
        choices = ([*expected[:row], group, *expected[row + 1 :]] for group in range(3))
        expected = max(choices, key=lambda groups: plain_information(rows, groups, weights))
    assert regrouped(sparse.csr_array(rows), start, 3, weights, passes=1).tolist() == expected


def test_the_objective_is_equation_5():
    rows, labels, weights = random_case(3, 1, 4)
    counts = Counts(sparse.csr_array(rows[1:]), np.array([0, 12]))
    found = information.mutual_information(counts.by_label(np.array(labels), 4), weights)
    assert found == pytest.approx(plain_information(rows[1:], labels, weights))


def test_the_starting_entropy_is_the_mean_spread_over_sentences():
    rows = np.array([[1, 2, 1], [1, 0, 1], [1, 3, 0], [1, 0, 0], [1, 0, 0], [1, 0, 5]])
    spread = starting_entropies(Counts(sparse.csr_array(rows), np.array([0, 2, 6])))
    assert spread.segments == pytest.approx([1, 0, 0.5])
