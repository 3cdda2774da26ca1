"""Chooses a topic's value among the candidates, or none: a conditional logit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from topicalign.numeric.weights import load_weights
from topicalign.review.answers.candidates import ValueCandidate


@dataclass(frozen=True)
class Choice:
    candidate: ValueCandidate
    chance: float


def choose(
    candidates: Sequence[ValueCandidate], weights: Mapping[str, float] | None = None
) -> Choice | None:
    """The likeliest value, unless it is likelier that the text has none or has it blanked out.

    "No value" has odds of 1. Mentions of one value pool their odds.
    """
    odds = [math.exp(log_odds(candidate, weights)) for candidate in candidates]
    if not odds:
        return None
    best = candidates[odds.index(max(odds))]
    key = best.figure.size_key
    pooled = sum(
        o for c, o in zip(candidates, odds, strict=True) if c.mention.figure.size_key == key
    )
    if not best.figure.normal or pooled < 1:
        return None
    return Choice(best, pooled / (1 + sum(odds)))


def log_odds(candidate: ValueCandidate, weights: Mapping[str, float] | None = None) -> float:
    """By the shipped weights, unless training gives others."""
    weights = weights or load_weights(__package__)["value"]
    return sum(weights[name] * value for name, value in candidate.features.items())
