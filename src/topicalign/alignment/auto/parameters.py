"""Everything that alignment learnt in training. `python -m training.alignment` fits it."""

from dataclasses import dataclass
from functools import cache

import msgspec

from topicalign.numeric.regression import Linear, Perceptron
from topicalign.numeric.weights import load_weights


@dataclass(frozen=True)
class Regrouping:
    """The log odds that two topics are one and that one is two, and from where each is acted on."""

    merge: Perceptron
    split: Linear
    merge_from: float
    split_from: float
    split_for_count: float


@dataclass(frozen=True)
class ChainWeights:
    """The weights of `Scoring`'s evidence. `order` multiplies the log probability of a move."""

    emission: Linear
    background: Linear
    entry: Linear
    order: float


@dataclass(frozen=True)
class Parameters:
    """A model for each stage, in the pipeline's order.

    The hidden Markov model has weights for each way of seeding, and for saved topics.
    """

    boundary: Perceptron
    continuation: Linear
    match: Perceptron
    consensus: Perceptron
    linking: Linear
    seeded: ChainWeights
    regrouping: Regrouping
    clause: Perceptron
    templated: ChainWeights
    legal: Linear
    claim: Linear
    settlement: Linear
    extent: Perceptron
    named: ChainWeights
    applied: ChainWeights
    confidence: Linear
    query: Linear


@cache
def shipped_parameters() -> Parameters:
    return msgspec.convert(load_weights(__package__), Parameters)
