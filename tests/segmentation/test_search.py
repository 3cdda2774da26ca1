"""The kernels against slow, obvious versions."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from samples import FIRE, PETS, RENT

from topicalign.documents.given import as_document
from topicalign.features.tokens.counts import count_terms
from topicalign.segmentation import search, similarity
from topicalign.segmentation.posterior import PAIR_DISTANCE, agreement_table, posterior
from topicalign.segmentation.scores import SEGMENT, segment_table

N = 9


def problem(seed, n=N, longest=N):
    draw = np.random.default_rng(seed)
    return (2 * draw.normal(size=(n, longest))).astype(np.float32), draw.normal(size=n)


def partitions(longest=N):
    every = ([0, *cuts] for k in range(N) for cuts in combinations(range(1, N), k))
    return [starts for starts in every if np.diff([*starts, N]).max() <= longest]


def score(table, cuts, starts):
    return sum(table[a, b - a - 1] + cuts[a] for a, b in pairwise([*starts, len(table)]))


def square(band):
    full = np.zeros((len(band), len(band) + band.shape[1]))
    for s, row in enumerate(band):
        full[s, s : s + len(row)] = row
    return full[:, : len(band)]


@pytest.mark.parametrize("longest", [3, N])
@pytest.mark.parametrize("seed", range(5))
def test_the_search_is_exact_up_to_the_longest_segment(seed, longest):
    table, cuts = problem(seed, longest=longest)
    ranked = sorted(partitions(longest), key=lambda starts: -score(table, cuts, starts))
    assert search.best_starts(table, cuts).tolist() == ranked[0]
    for count in range(3, N + 1):
        best = next(starts for starts in ranked if len(starts) == count)
        assert search.best_starts_of_count(table, cuts, count).tolist() == best


@pytest.mark.parametrize("count", [30, 47, 120, 299, 300])
def test_pricing_cuts_is_as_good_as_the_unpruned_search(count, monkeypatch):
    table, cuts = problem(count, n=300, longest=10)
    exact = search.best_starts_of_count(table, cuts, count)
    monkeypatch.setattr(search, "EXACT_STEPS", 0)
    priced = search.best_starts_of_count(table, cuts, count)
    assert len(priced) == count
    assert score(table, cuts, priced) == pytest.approx(score(table, cuts, exact), rel=0.02)


def test_pricing_reaches_a_count_among_ties(monkeypatch):
    monkeypatch.setattr(search, "EXACT_STEPS", 0)
    starts = search.best_starts_of_count(np.zeros((100, 10), np.float32), np.zeros(100), 37)
    lengths = np.diff([*starts, 100])
    assert (len(starts), lengths.min() >= 1, lengths.max() <= 10) == (37, True, True)


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_and_agreement_are_sums_over_all_partitions(seed):
    table, cuts = problem(seed)
    odds = np.exp([score(table, cuts, starts) for starts in partitions()])
    opens = np.array([np.isin(range(N), starts) for starts in partitions()])
    likely = posterior(table, cuts)
    assert likely.log_total == pytest.approx(np.log(odds.sum()), abs=1e-3)
    np.testing.assert_allclose(likely.starts, odds @ opens / odds.sum(), atol=1e-3)

    labels, length = opens.cumsum(axis=1), N / likely.starts.sum()
    together = np.tensordot(odds / odds.sum(), labels[:, :, None] == labels[:, None], 1)
    distance = np.arange(N) / (PAIR_DISTANCE * length)
    weights = distance**2 * np.exp(-distance)
    gains = agreement_table(likely)
    for start, end in combinations(range(N + 1), 2):
        pairs = combinations(range(start, end), 2)
        gain = sum(weights[t - s] * (together[s, t] - 0.5) for s, t in pairs)
        assert gains[start, end - start - 1] == pytest.approx(
            gain / weights.sum() / length, abs=1e-3
        )


def test_a_segment_scores_the_sum_of_its_pairs():
    band, _ = problem(0, longest=4)
    weights = 1.0 * (np.array(SEGMENT) == "vectors_agree")
    table = segment_table(band, band, 5.0, N, weights)
    for start, end in combinations(range(N + 1), 2):
        expected = square(band)[start:end, start:end].sum() / (end - start + 3)
        assert table[start, end - start - 1] == pytest.approx(expected, abs=1e-4)


def test_the_band_holds_standardised_cosines():
    def centred(matrix):
        means = (matrix.sum(axis=1) - matrix.diagonal()) / (len(matrix) - 1)
        return (matrix - means - means[:, None] + means.mean()) * (1 - np.eye(len(matrix)))

    vectors = np.random.default_rng(0).normal(1, size=(23, 10))
    x = vectors - vectors.mean(axis=0)
    x /= np.linalg.norm(x, axis=1)[:, None]
    z = centred(x @ x.T)
    z /= np.sqrt((z**2).sum() / (23 * 22))
    expected = centred(z / np.sqrt(1 + (z / similarity.MOST_ALIKE) ** 2))
    np.testing.assert_allclose(
        square(similarity.vector_band(vectors)), np.triu(expected), atol=1e-3
    )


def test_shared_words_count_by_their_rarity_nearby(monkeypatch):
    monkeypatch.setattr(similarity, "REACH", 20)
    terms = count_terms(as_document(" ".join([RENT, PETS, RENT, FIRE])))
    uses = np.zeros((32, len(terms.stems)))
    uses[np.repeat(range(32), np.diff(terms.offsets)), terms.ids] = terms.is_content[terms.ids]
    near = abs(np.arange(32) - np.arange(32)[:, None]) < 20
    expected = np.triu((uses / np.maximum(near @ uses - 1, 1)) @ uses.T * near, 1)
    np.testing.assert_allclose(square(similarity.word_sharing(terms).band), expected, atol=1e-5)
