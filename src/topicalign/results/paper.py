"""How a run of `mi` or `wmi` went, and what it made of each term."""

from dataclasses import dataclass

from topicalign.results.codec import Plain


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
class PaperTrace(Plain):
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
