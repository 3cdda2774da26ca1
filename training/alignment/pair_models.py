"""Fitting the models of boundaries and of pairs of passages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicalign.alignment.auto.boundaries import boundary_evidence, boundary_odds
from topicalign.alignment.auto.matching.affinity import in_context, pair_odds
from topicalign.alignment.auto.matching.context import Context, continuation_evidence
from topicalign.alignment.auto.matching.pairs import (
    PairEvidence,
    consensus_evidence,
    match_evidence,
)
from topicalign.alignment.auto.matching.passages import choose_passages
from topicalign.alignment.auto.matching.similarity import compare
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.units import Units
from training.alignment.cases import UNKNOWN, Case
from training.alignment.fitting import Rows, fit_linear, fit_perceptron

PAIRS = 700
# Pairs that are alike, or on one topic, are rare. They are drawn more often, and weigh less.
ALIKE, OVERSAMPLING = 0.15, 8


def _judged(case: Case, units: Units) -> tuple[np.ndarray, np.ndarray]:
    """The units whose boundary the labels tell, and whether each goes on with the topic before."""
    gold = case.gold_of(units)[0]
    at = np.flatnonzero(~units.is_first & (gold != UNKNOWN) & (np.roll(gold, 1) != UNKNOWN))
    return at, gold[at] == gold[at - 1]


def boundary_rows(case: Case) -> Rows:
    at, goes_on = _judged(case, case.units)
    return Rows.picked(boundary_evidence(case.units), at, ~goes_on, (len(at) + 1) ** -0.6)


def continuation_rows(case: Case, boundaries: np.ndarray) -> Rows:
    passages = choose_passages(case.units, boundaries)
    own = boundaries[np.searchsorted(case.units.starts, passages.starts[:-1])]
    at, goes_on = _judged(case, passages)
    evidence = continuation_evidence(passages, compare(passages), own)
    return Rows.picked(evidence, at, goes_on, (len(at) + 1) ** -0.6)


def pair_rows(case: Case, context: Context, evidence: PairEvidence, within: bool) -> Rows:
    """A sample of the pairs that the labels tell. Two unlisted headings may be synonyms."""
    passages = context.passages
    gold, listed = case.gold_of(passages)
    same, known = gold[:, None] == gold, gold != UNKNOWN
    told = known[:, None] & known & (same | listed[:, None] | listed)
    left, right = np.nonzero(np.triu(told & (context.similarity.across | within), 1))
    boost = np.where((same | (context.wide > ALIKE))[left, right], OVERSAMPLING, 1)
    chances = np.sqrt(passages.sizes[left] * passages.sizes[right]).astype(float) * boost
    count = min(PAIRS * (1 + 2 * case.is_large), 3 * len(left))
    chance = np.random.default_rng(len(left))
    drawn = chance.choice(len(left), count, p=chances / chances.sum()) if count else left
    where, whole = (left[drawn], right[drawn]), slice(None)
    # Where matches are rare, as among a contract's clauses, each tells more.
    weights = 1 / boost[drawn]
    weights /= weights.sum() * np.sqrt(same[where] @ weights / (weights.sum() + 1e-9) + 0.02) + 1e-9
    return Rows.picked(
        evidence(whole, whole), where, same[where], weights * (1 + 2 * case.is_large)
    )


def fit_matching(cases: Sequence[Case], parameters: Parameters) -> Parameters:
    """Each model is fitted on what the ones before it give."""
    boundary = fit_perceptron(list(map(boundary_rows, cases)), hidden=16)
    odds = [boundary_odds(case.units, boundary) for case in cases]
    continuation = fit_linear(list(map(continuation_rows, cases, odds)))
    contexts = [in_context(c.units, o, continuation) for c, o in zip(cases, odds, strict=True)]
    pairs = list(zip(cases, contexts, strict=True))
    evidence = [match_evidence(context) for context in contexts]
    rows = [pair_rows(*pair, own, False) for pair, own in zip(pairs, evidence, strict=True)]
    match = fit_perceptron(rows, hidden=24)
    rows = []
    for (case, context), own in zip(pairs, evidence, strict=True):
        matched = pair_odds(own, match, len(context.passages))
        rows.append(pair_rows(case, context, consensus_evidence(context, matched), True))
    consensus = fit_perceptron(rows, hidden=8)
    return replace(
        parameters, boundary=boundary, continuation=continuation, match=match, consensus=consensus
    )
