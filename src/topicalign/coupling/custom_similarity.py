"""Similarity from a caller's function of two terms."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from topicalign import progress
from topicalign.coupling.graph import Graph
from topicalign.errors import TopicAlignError
from topicalign.numeric.arrays import Floats

SimilarityFunction = Callable[[str, str], float]

# Clustering needs about 120 bytes for each similar pair.
MAX_SIMILAR_PAIRS = 5_000_000


def function_similarity(
    left: Sequence[str], right: Sequence[str], function: SimilarityFunction
) -> Graph:
    """Call the function once for each left term and right term, in that order."""
    columns, values, total = [], [], 0
    for term in progress.track(left, "Comparing terms", len(left)):
        row = _checked([function(term, other) for other in right], term, right)
        columns.append(np.flatnonzero(row).astype(np.int32))
        values.append(row[columns[-1]])
        total += len(columns[-1])
        if total > MAX_SIMILAR_PAIRS:
            raise TopicAlignError(
                f"similarity is above 0 for over {MAX_SIMILAR_PAIRS:,} pairs of terms. "
                "Make it return 0 for terms that are barely alike."
            )
    rows = np.repeat(np.arange(len(left), dtype=np.int32), [len(found) for found in columns])
    return Graph.of((len(left), len(right)), rows, np.concatenate(columns), np.concatenate(values))


def _checked(answers: Sequence[object], term: str, others: Sequence[str]) -> Floats:
    if (row := _as_scores(answers)) is not None:
        return row
    at = next(i for i, answer in enumerate(answers) if _as_scores([answer]) is None)
    raise TopicAlignError(
        f"similarity({term!r}, {others[at]!r}) gave {answers[at]!r}. "
        "It must give a finite number of 0 or more, with 0 for unrelated terms."
    )


def _as_scores(answers: Sequence[object]) -> Floats | None:
    with suppress(TypeError, ValueError, OverflowError):
        row = np.fromiter(answers, np.float64, len(answers))
        if np.isfinite(row).all() and (row >= 0).all():
            return row
    return None
