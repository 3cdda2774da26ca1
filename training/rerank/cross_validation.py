"""Figures on the kinds that were left out. Usage: python -m training.rerank.cross_validation

Choices of method are made on these figures, so that the measuring corpora stay unseen.
"""

from functools import partial

import numpy as np

from topicalign.review.model import RIGHT
from topicalign.review.rerank import answer_cues
from training.corpora import kept
from training.rerank.judges import Cells, fit_answer, fit_weighted
from training.review.cross_validation import figures
from training.review.judge import decided

_RUN = 16  # episodes that stay together, so that few folders are on both sides


def report(cells: Cells, by_people: tuple) -> None:
    decisions, answers = np.zeros((len(cells.cues), 4)), np.zeros(len(cells.cues))
    for half in (0, 1):
        unseen = cells.episodes // _RUN % 2 == half
        second = fit_weighted(fitted := cells.chosen(~unseen))
        own = cells.chosen(unseen)
        decisions[unseen] = decided(second, own.cues, own.outcomes)
        right = second.chances(own.cues.astype(np.float32))[..., RIGHT]
        agreement = (
            answer_cues(own.assent, right) @ fit_answer(fitted, second, by_people) * own.answers
        )
        answers[unseen] = agreement[np.arange(len(right)), right.argmax(1)]
    for source in np.unique(cells.sources):
        own = cells.sources == source
        shown = figures(decisions[own], cells.outcomes[own])
        shown["right"] = decisions[own, 2].mean()
        if (answered := own & (answers != 0)).any():
            shown["yes or no"] = (answers[answered] > 0).mean()
        print(f"{source:10}", *(f"{key} {100 * value:4.1f} " for key, value in shown.items()))


if __name__ == "__main__":
    missing = partial(exit, "Run python -m training.rerank first.")
    report(kept("rerank-read", missing), kept("rerank-people", missing))
