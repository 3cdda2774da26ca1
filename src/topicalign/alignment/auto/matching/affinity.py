"""Stage 3. The probability that two passages are on one topic, for every pair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
from topicalign.numeric.arrays import Floats
from topicalign.numeric.linkage import Tree, average_link
from topicalign.numeric.regression import Linear, Perceptron
from topicalign.numeric.vectors import logistic

# So many pairs' evidence stays in the processor's cache.
_PAIRS_AT_ONCE = 16_000


@dataclass(frozen=True)
class Matches:
    """`affinity` is passages by passages."""

    passages: Units
    affinity: Floats

    @cached_property
    def weights(self) -> Floats:
        """By share, not by length, so that a long document does not take over."""
        return np.sqrt(self.passages.shares)

    @cached_property
    def tree(self) -> Tree:
        return average_link(self.affinity, self.weights)


def match_passages(units: Units, boundaries: Floats, parameters: Parameters) -> Matches:
    """Score the pairs, then again with the consensus of third documents.

    Takes O(passages^3) time and O(passages^2) memory, for a bounded number of passages.
    """
    context = in_context(units, boundaries, parameters.continuation)
    count = len(context.passages)
    odds = pair_odds(match_evidence(context), parameters.match, count)
    odds = pair_odds(consensus_evidence(context, odds), parameters.consensus, count)
    return Matches(context.passages, logistic(odds))


def in_context(units: Units, boundaries: Floats, continuation: Linear) -> Context:
    passages = choose_passages(units, boundaries)
    similarity, own = compare(passages), np.searchsorted(units.starts, passages.starts[:-1])
    odds = continuation.odds(continuation_evidence(passages, similarity, boundaries[own]))
    return Context(passages, similarity, logistic(odds) * ~passages.is_first)


def pair_odds(evidence: PairEvidence, model: Perceptron, count: int) -> Floats:
    """The upper triangle is scored, and mirrored."""
    odds, start = np.empty((count, count), np.float32), 0
    while start < count:
        rows = slice(start, start + max(_PAIRS_AT_ONCE // (count - start), 8))
        odds[rows, start:] = model.odds(evidence(rows, slice(start, count)))
        odds[rows.stop :, rows] = odds[rows, rows.stop :].T
        start = rows.stop
    return odds
