"""How a run of `mi` or `wmi` went, and what it made of each term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topicalign.alignment.sun.fit import PaperFit


@dataclass(frozen=True)
class Round:
    """The mutual information after one round, in nats. Stage 0 is the start.

    `moved` counts the sentences that changed topic.
    """

    stage: int
    objective: float
    moved: int


@dataclass(frozen=True)
class WeightedTerm:
    """A stem, and one word that has it. A clustered term has its cluster's weight and entropies."""

    stem: str
    word: str
    weight: float
    document_entropy: float
    segment_entropy: float
    cluster: int | None


@dataclass(frozen=True, repr=False)
class PaperTrace:
    """The rounds in order, and the terms from the heaviest down.

    `exact` says whether each search of a document tried every segmentation and order allowed.
    `stopped` is "optimum" (stage 1), "converged", "cycle" or "max_rounds".
    """

    rounds: tuple[Round, ...]
    exact: bool
    stopped: str
    terms: tuple[WeightedTerm, ...]

    def __repr__(self) -> str:
        return (
            f"PaperTrace({len(self.rounds)} rounds, objective={self.rounds[-1].objective:.4f}, "
            f"exact={self.exact}, stopped={self.stopped!r}, {len(self.terms)} terms)"
        )

    @classmethod
    def of(cls, fit: PaperFit) -> PaperTrace:
        trace = fit.trace
        terms = (WeightedTerm(*term) for term in trace.terms)
        return cls(
            tuple(Round(*round_) for round_ in trace.rounds),
            trace.exact,
            trace.stopped,
            tuple(sorted(terms, key=lambda term: (-term.weight, term.stem))),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "rounds": [dict(vars(round_)) for round_ in self.rounds],
            "exact": self.exact,
            "stopped": self.stopped,
            "terms": [dict(vars(term)) for term in self.terms],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> PaperTrace:
        return cls(
            tuple(Round(**round_) for round_ in saved["rounds"]),
            saved["exact"],
            saved["stopped"],
            tuple(WeightedTerm(**term) for term in saved["terms"]),
        )
