"""The four ways to cluster, behind one pair of functions."""

from dataclasses import dataclass
from numbers import Real

from topicalign.coupling.graph import Clustering, Graph
from topicalign.errors import OptionError
from topicalign.options import check_choice, check_count, refuse

METHODS = ("cost", "single-link", "superparamagnetic", "typical-cut")
DEFAULT_SEED = 0


@dataclass(frozen=True)
class Settings:
    """A method and its options, checked. The methods load numba, so only when they run."""

    method: str = "cost"
    alpha: float | None = None
    threshold: float | None = None
    seed: int | None = DEFAULT_SEED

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
            seed=bool(self.seed) and self.method in ("cost", "single-link"),
        )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def cluster(graph: Graph, settings: Settings) -> Clustering:
    """Cluster a graph that has at least one edge."""
    from topicalign.coupling import cost, single_link

    if settings.method == "cost":
        return cost.least_cost(graph, settings.alpha)
    return single_link.single_link(graph, settings.threshold)
