"""What training fitted. Each model ships as weights.safetensors, beside the code that uses it.

Arrays are the file's tensors. Named constants, such as a regression's weights, are JSON in its
header.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

FILE = "weights.safetensors"


@cache
def load_weights(package: str) -> dict[str, Any]:
    """A package's weights, which are read once."""
    return read_weights(Path(str(files(package))))


def read_weights(folder: Path) -> dict[str, Any]:
    """The arrays and the constants, by name."""
    with safe_open(folder / FILE, "numpy") as file:
        constants: dict[str, Any] = json.loads((file.metadata() or {}).get("constants", "{}"))
        return constants | {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118


def write_weights(weights: Mapping[str, Any], folder: Path) -> None:
    arrays = {k: np.ascontiguousarray(v) for k, v in weights.items() if isinstance(v, np.ndarray)}
    constants = {name: value for name, value in weights.items() if name not in arrays}
    header = {"constants": json.dumps(constants)} if constants else None
    (folder / FILE).write_bytes(save(arrays, header))
