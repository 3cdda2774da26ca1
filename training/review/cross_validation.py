"""The judge's figures on folds that it never saw. Usage: python -m training.review.cross_validation

Choices of method are made on these figures, so that the measuring corpora stay unseen.
"""

from functools import partial

import numpy as np

from topicalign.results.grid import DOUBTFUL_BELOW
from topicalign.review.model import ABSENT, RIGHT
from training.corpora import kept
from training.review.episodes import Episodes
from training.review.judge import decided, fit_experts_judge


def out_of_fold(episodes: Episodes, recall: float) -> np.ndarray:
    cells = np.zeros((len(episodes.cues), 4))
    for half in (0, 1):
        unseen = episodes.folds % 2 == half
        judge = fit_experts_judge(episodes, np.flatnonzero(~unseen), recall)
        cells[unseen] = decided(judge, episodes.cues[unseen], episodes.outcomes[unseen])
    return cells


def figures(cells: np.ndarray, outcomes: np.ndarray) -> dict[str, float]:
    (present, covered, right), confidence = cells[:, :3].T.astype(bool), cells[:, 3]
    sure = confidence >= DOUBTFUL_BELOW
    return {
        "F1": 2 * (covered & right).sum() / (covered.sum() + present.sum()),
        "present": present.mean(),
        "covered": covered.mean(),
        "shortlisted": (outcomes == RIGHT).any(1).sum() / (outcomes[:, 0] != ABSENT).sum(),
        "doubtful": 1 - sure.mean(),
        "sure right": right[sure].mean(),
        "sure missing": right[sure & ~covered].mean(),
        "overconfident": confidence.mean() - right.mean(),
    }


def report(episodes: Episodes, recall: float) -> None:
    cells, tags = out_of_fold(episodes, recall), episodes.tags
    untaught, by_people = tags[:, 4] == "untaught", tags[:, 1] == "people"
    views = (
        ([0, 1, 2], untaught),
        ([2, 3], untaught & by_people & (tags[:, 0] == "contracts")),
        ([1, 2, 4], tags[:, 0] != "nda excerpts"),
    )
    for columns, among in views:
        for tag in np.unique(tags[among][:, columns], axis=0):
            chosen = among & (tags[:, columns] == tag).all(1)
            shown = figures(cells[chosen], episodes.outcomes[chosen]).items()
            print(f"{', '.join(tag):38}", *(f"{k} {100 * v:4.1f} " for k, v in shown))
        print()


if __name__ == "__main__":
    missing = partial(exit, "Run python -m training.review first.")
    parts = [kept(name, missing) for name in ("review-episodes", "review-drills")]
    report(Episodes.joined(parts), kept("review-recall", missing))
