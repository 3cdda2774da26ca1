"""The fitted constants, in log odds. `python -m training.segmenter` fits them."""

from functools import cache

import numpy as np

from topicalign.numeric.arrays import Floats
from topicalign.numeric.weights import load_weights


@cache
def weights_of(group: str, names: tuple[str, ...]) -> Floats:
    """One weight a name; 0 for a name that the group leaves out."""
    fitted = load_weights("topicalign.segmentation")[group]
    return np.array([fitted.get(name, 0.0) for name in names])
