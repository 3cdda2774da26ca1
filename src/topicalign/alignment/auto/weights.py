"""The fitted constants, which benchmarks/fit_alignment.py writes to weights.json."""

from collections.abc import Iterable, Iterator

import numpy as np

from topicalign.numeric.arrays import Floats
from topicalign.numeric.weights import load_weights

Evidence = Iterator[tuple[str, Floats]]

WEIGHTS = load_weights("topicalign.alignment.auto")


def weigh(model: str, evidence: Iterable[tuple[str, Floats]]) -> Floats:
    """The log odds that a model gives. The first item must have the shape of the result."""
    weights, items = WEIGHTS[model], iter(evidence)
    name, values = next(items)
    total = np.asarray(values * np.float32(weights[name]), np.float32)
    for name, values in items:
        total += values * np.float32(weights[name])
    total += weights.get("bias", 0.0)
    return total


def probability(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds))
