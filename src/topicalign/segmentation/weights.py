"""The fitted constants, in log odds. benchmarks/fit_segmenter.py writes weights.json."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from topicalign.numeric.arrays import Floats


@cache
def weights_of(group: str, names: tuple[str, ...]) -> Floats:
    """One weight a name; 0 for a name that the group leaves out."""
    fitted = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))[group]
    return np.array([fitted.get(name, 0.0) for name in names])
