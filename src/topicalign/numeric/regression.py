"""Fitted models that turn named evidence into log odds: linear, and with one hidden layer."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from topicalign.numeric.arrays import Floats

# Each item is a name and its values. The first has the shape of the result, and the rest broadcast.
Evidence = Iterator[tuple[str, Floats]]
# A perceptron scores so many at a time, which bounds its memory.
_AT_ONCE = 20_000


@dataclass(frozen=True)
class Linear:
    """Evidence that has no weight counts for nothing, so that an older fit answers as it did."""

    weights: Mapping[str, float]

    def odds(self, evidence: Iterable[tuple[str, Floats]]) -> Floats:
        items = iter(evidence)
        name, values = next(items)
        total = np.asarray(values * np.float32(self.weights.get(name, 0)), np.float32)
        for name, values in items:
            if name in self.weights:
                total += values * np.float32(self.weights[name])
        total += self.weights.get("bias", 0.0)
        return total


@dataclass(frozen=True)
class Perceptron:
    """One hidden layer of rectified linear units.

    `weights` has a number a hidden unit for each name, and for "bias". Evidence is held within
    its `ranges`, those of the training data, since a perceptron extrapolates badly.
    """

    weights: Mapping[str, list[float]]
    ranges: Mapping[str, list[float]]
    output: list[float]
    bias: float

    def __post_init__(self) -> None:
        hidden, limits, output = self._arrays
        if hidden.shape != (len(output), limits.shape[1]):
            raise ValueError("a perceptron's layers do not fit together")

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        hidden = [self.weights[name] for name in (*self.ranges, "bias")]
        limits = np.array([*self.ranges.values(), (1, 1)], np.float32).T[:, :, None]
        return np.array(hidden, np.float32).T, limits, np.array(self.output, np.float32)

    def odds(self, evidence: Iterable[tuple[str, Floats]]) -> Floats:
        given = dict(evidence)
        shape = next(iter(given.values())).shape
        step = max(_AT_ONCE // max(prod(shape[1:]), 1), 1)
        if shape[0] <= step:
            return self._odds([given[name] for name in self.ranges], shape)
        whole = [np.broadcast_to(given[name], shape) for name in self.ranges]
        blocks = ([values[at : at + step] for values in whole] for at in range(0, shape[0], step))
        return np.concatenate([self._odds(block, block[0].shape) for block in blocks])

    def _odds(self, evidence: list[Floats], shape: tuple[int, ...]) -> Floats:
        hidden, (low, high), output = self._arrays
        stacked = np.ones((len(low), *shape), np.float32)
        for row, values in enumerate(evidence):
            stacked[row] = values
        columns = stacked.reshape(len(low), -1)
        active = hidden @ np.clip(columns, low, high, out=columns)
        return np.asarray(output @ np.maximum(active, 0, out=active) + self.bias).reshape(shape)
