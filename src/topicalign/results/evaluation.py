"""The result of `evaluate`."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from topicalign.results.codec import Result

# How each score is shown, and which way is better.
_TITLES = {
    "pk": ("Pk", "lower"),
    "window_diff": ("WindowDiff", "lower"),
    "word_pair_error": ("Word-pair error", "lower"),
    "label_error": ("Mislabelled sentences", "lower"),
    "nmi": ("NMI", "higher"),
    "link_f1": ("Link F1", "higher"),
    "document_pair_error": ("Document-pair error", "lower"),
    "document_pair_f1": ("Document-pair F1", "higher"),
    "count_ratio": ("Segments found / gold", "nearer 100%"),
}


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """`scores` are fractions, keyed by the metrics' names. `settings` are the run's options."""

    task: str
    n_documents: int
    scores: Mapping[str, float]
    settings: Mapping[str, Any]

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={score:.3f}" for name, score in self.scores.items())
        return f"Evaluation(task={self.task!r}, {self.n_documents} documents, {scores})"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{title}</th><td>{score}</td><td>{better}</td></tr>"
            for title, score, better in score_rows(self)
        )
        return (
            f"<table><caption>{escape(self.task)}: {self.n_documents} documents</caption>"
            f"<tr><th>Metric</th><th>Score</th><th>Better</th></tr>{rows}</table>"
        )


def score_rows(evaluation: Evaluation) -> list[tuple[str, str, str]]:
    """For display: each score's title, its value, and which way is better."""
    return [
        (_TITLES[name][0], f"{score:.1%}", _TITLES[name][1])
        for name, score in evaluation.scores.items()
    ]
