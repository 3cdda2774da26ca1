"""Everything that alignment learnt in training. `python -m training.alignment` writes the file."""

import json
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from importlib.resources import files
from math import isfinite
from typing import Any, TypeVar, cast, get_args, get_origin

from topicalign.alignment.naming import Naming
from topicalign.numeric.regression import Linear, Perceptron

Part = TypeVar("Part")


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
    templated: ChainWeights
    legal: Linear
    listed: ChainWeights
    claim: Linear
    settlement: Linear
    claimed: ChainWeights
    applied: ChainWeights
    confidence: Linear
    screen: Linear
    mention: Linear
    absence: Linear
    naming: Naming
    query: Linear


@cache
def shipped_parameters() -> Parameters:
    text = files(__package__).joinpath("parameters.json").read_text(encoding="utf-8")
    return restored(Parameters, json.loads(text))


def restored(kind: type[Part], saved: Any) -> Part:
    """The inverse of `dataclasses.asdict`. What is not of that shape raises an error."""
    return cast(Part, _restored(kind, saved))


def _restored(kind: Any, saved: Any) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_restored(field.type, saved[field.name]) for field in fields(kind)))
    if kind in (float, int):
        if not isfinite(saved):
            raise ValueError("a parameter is not a finite number")
        return saved
    item = get_args(kind)[-1]
    if get_origin(kind) is list:
        return [_restored(item, value) for value in saved]
    return {name: _restored(item, saved[name]) for name in dict(saved)}
