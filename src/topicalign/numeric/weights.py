"""Fitted constants, which ship as weights.json in the package that uses them."""

import json
from functools import cache
from importlib.resources import files


@cache
def load_weights(package: str) -> dict[str, dict[str, float]]:
    """Each model's weights by name."""
    weights: dict[str, dict[str, float]] = json.loads(
        files(package).joinpath("weights.json").read_text("utf-8")
    )
    return weights
