"""What a model of format 1 lacks: parameters of its own, and two arrays."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from topicalign.alignment.auto.parameters import Parameters, restored
from topicalign.numeric.arrays import Floats

# The format does not say how many documents had a topic, so each is taken to be well supported.
SUPPORT = 10
# Its `strictness` was at most this many times the share of text with no topic.
STRICTEST = 8


@cache
def parameters() -> Parameters:
    """Fitted once for wordllama's vectors. A refit leaves this file alone."""
    text = files(__package__).joinpath("format-1.json").read_text(encoding="utf-8")
    return restored(Parameters, json.loads(text))


def added_arrays(n_topics: int, strictness: Floats) -> dict[str, Floats]:
    return {"support": np.full(n_topics, SUPPORT, np.float32), "unplaced": strictness / STRICTEST}
