"""The settings that Sun et al. vary in their experiments."""

import math
from dataclasses import dataclass
from numbers import Real

from topicalign.errors import OptionError
from topicalign.options import check_choice, check_count

STARTS = ("equal", "best")

# A round tries every term in every cluster.
MAX_TERM_CLUSTERS = 10_000

# The overlap above which two documents share a topic, from the paper's Table 3.
SHARED_THRESHOLD = {"mi": 0.6, "wmi": 0.8}


@dataclass(frozen=True, kw_only=True)
class PaperSettings:
    """Settings for the methods `mi` and `wmi`.

    `a` and `b` are the exponents of equation 3, for `wmi` only: `a` favours terms that many
    documents use, and `b` terms that keep to few topics.
    `start` is "equal" for equal segments, or "best" for each document's own best segments.
    `term_clusters` co-clusters the terms; None leaves each on its own.
    `seed` draws the first term clusters, and the starts of a search for shared topics.
    `max_rounds` caps each stage.
    """

    a: float = 1.0
    b: float = 1.0
    start: str = "equal"
    term_clusters: int | None = None
    seed: int = 0
    max_rounds: int = 30

    def __post_init__(self) -> None:
        _check_exponent("a", self.a)
        _check_exponent("b", self.b)
        check_choice("start", self.start, STARTS)
        check_count("term_clusters", self.term_clusters, least=2)
        if (self.term_clusters or 0) > MAX_TERM_CLUSTERS:
            raise OptionError(
                f"term_clusters may be at most {MAX_TERM_CLUSTERS:,}. "
                "Leave it out to give each term a cluster of its own."
            )
        for name, value, least in (("seed", self.seed, 0), ("max_rounds", self.max_rounds, 1)):
            if value is None:
                raise OptionError(f"{name} must be a whole number, not None.")
            check_count(name, value, least)


def _check_exponent(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise OptionError(f"{name} must be a number of at least 0, not {value!r}.")
