"""The four ways to cluster, behind one pair of functions."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from topicalign.coupling.cost import cost_levels, least_cost
from topicalign.coupling.graph import Clustering, Graph
from topicalign.coupling.single_link import single_link, single_link_levels
from topicalign.coupling.superparamagnetic import superparamagnetic, superparamagnetic_levels
from topicalign.coupling.typical_cut import typical_cut, typical_cut_levels
from topicalign.errors import OptionError
from topicalign.options import check_choice, check_count, refuse

METHODS = ("cost", "single-link", "superparamagnetic", "typical-cut")
DEFAULT_SEED = 0


@dataclass(frozen=True)
class Settings:
    """A method and its options, checked."""

    method: str = "cost"
    alpha: float | None = None
    threshold: float | None = None
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_count("seed", self.seed, least=0)
        if self.alpha is not None and not (_is_number(self.alpha) and 0 < self.alpha < 1):
            raise OptionError(f"alpha must be a number above 0 and below 1, not {self.alpha!r}.")
        if self.threshold is not None and not (
            _is_number(self.threshold) and 0 <= self.threshold < float("inf")
        ):
            raise OptionError(f"threshold must be a number of 0 or more, not {self.threshold!r}.")
        refuse(
            f"with the method {self.method}",
            alpha=self.alpha is not None and self.method != "cost",
            threshold=self.threshold is not None and self.method != "single-link",
            seed=self.seed != DEFAULT_SEED and self.method in ("cost", "single-link"),
        )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def cluster(graph: Graph, settings: Settings) -> Clustering:
    if not len(graph.weight):
        return Clustering(np.arange(graph.n_nodes), level=0)
    match settings.method:
        case "cost":
            return least_cost(graph, settings.alpha)
        case "single-link":
            return single_link(graph, settings.threshold)
        case "superparamagnetic":
            return superparamagnetic(graph.neighbours(), settings.seed)
        case _:
            return typical_cut(graph.neighbours(), settings.seed)


def levels(graph: Graph, settings: Settings, chosen: Clustering) -> list[Clustering]:
    """A few clusterings from fine to coarse, the chosen one among them."""
    if not len(graph.weight):
        return [chosen]
    match settings.method:
        case "cost":
            return cost_levels(graph, chosen)
        case "single-link":
            return single_link_levels(graph, chosen)
        case "superparamagnetic":
            return superparamagnetic_levels(graph.neighbours(), chosen, settings.seed)
        case _:
            return typical_cut_levels(graph.neighbours(), chosen, settings.seed)
