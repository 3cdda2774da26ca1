"""Fits all that stands around the cross-encoder: the ranker, the two judges and the answer."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from topicalign.review.cross_encoder import CrossEncoder
from topicalign.review.model import RIGHT, Network
from topicalign.review.passages import find_passages
from topicalign.review.rerank import Judged, answer_cues, first_cues, read_likeliest
from topicalign.review.shortlist import SHORTLIST, Matches
from training import corpora
from training.rerank.episodes import Episode, read
from training.rerank.folders import Folder
from training.review.judge import Schedule, fit_judge

_RIDGE = 0.3
_RANKED = 128  # a long document's other passages are too unlikely to teach the ranker anything
_FIRST, _SECOND = Schedule(hidden=24, steps=1500), Schedule(hidden=12, steps=1200)
_HOME_SAMPLE, _HOME_CHARACTERS = 150, 40_000


@dataclass(frozen=True)
class Cells:
    """A row a cell and a column a passage. `answers` are 1 for yes, -1 for no, and 0 otherwise."""

    cues: np.ndarray
    outcomes: np.ndarray
    sources: np.ndarray
    episodes: np.ndarray
    assent: np.ndarray
    answers: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Cells"]) -> "Cells":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def chosen(self, which: np.ndarray) -> "Cells":
        return Cells(*(column[which] for column in vars(self).values()))


def fit_ranker(episodes: Iterable[Episode]) -> np.ndarray:
    """A conditional logit, which is right if it picks any of a present topic's evidence."""
    blocks, truths = [], []
    for episode in episodes:
        every = np.arange(len(episode.reading.passages))[None]
        stacked = Matches(episode.reading, episode.queries).stacked(every)
        for cues, marks in zip(stacked, episode.marks, strict=True):
            if marks.evidence:
                right = np.isin(every[0], list(marks.evidence))
                kept = np.argsort(-cues[:, 0] - right)[:_RANKED]
                blocks.append(cues[kept])
                truths.append(right[kept])
    sizes = list(map(len, blocks))
    starts, cues, right = np.cumsum([0, *sizes[:-1]]), np.vstack(blocks), np.concatenate(truths)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((cues @ weights.astype(np.float32)).astype(float))
        whole, found = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        errors = odds / np.repeat(whole, sizes) - odds * right / np.repeat(found, sizes)
        penalty = _RIDGE * weights @ weights
        return np.log(whole / found).sum() + penalty, errors.astype(
            np.float32
        ) @ cues + 2 * _RIDGE * weights

    start = np.zeros(cues.shape[1])
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80})
    return fit.x.astype(np.float32)


def play(
    episodes: Iterable[Episode],
    ranker: np.ndarray,
    first: Network | None = None,
    model: CrossEncoder | None = None,
) -> Cells:
    """The first judge's cells or, given that judge and the cross-encoder, the second's."""
    parts = []
    for number, episode in enumerate(episodes):
        if len(episode.reading.passages) < SHORTLIST:
            continue
        rows, allowed, cues = first_cues(episode.reading, episode.queries, ranker)
        assent = np.zeros(rows.shape, np.float32)
        if first and model:
            judged = Judged(rows, allowed, first.chances(cues))
            judged, cues = read_likeliest(judged, episode.reading, episode.queries, model)
            rows, assent = judged.rows, judged.assent
        answers = [
            [{"yes": 1, "no": -1}.get(marks.evidence.get(row), 0) for row in own]
            for marks, own in zip(episode.marks, rows.tolist(), strict=True)
        ]
        tags = np.full(len(rows), episode.source), np.full(len(rows), number)
        outcomes = episode.outcomes(rows)
        parts.append(Cells(cues.astype(np.float16), outcomes, *tags, assent, np.array(answers)))
    return Cells.joined(parts)


def fit_first(cells: Cells) -> Network:
    return fit_judge(cells.cues, cells.outcomes, np.ones(len(cells.cues)), _FIRST)


def fit_second(cells: Cells) -> Network:
    return fit_judge(cells.cues, cells.outcomes, np.ones(len(cells.cues)), _SECOND)


def fit_answer(cells: Cells, second: Network) -> np.ndarray:
    right = second.chances(cells.cues.astype(np.float32))[..., RIGHT]
    is_shown = (right == right.max(1, keepdims=True)) & (cells.answers != 0)
    cues, is_yes = answer_cues(cells.assent, right)[is_shown], cells.answers[is_shown] > 0
    return LogisticRegression(fit_intercept=False).fit(cues, is_yes).coef_[0].astype(np.float32)


def fit_home(folders: Sequence[Folder], rng: random.Random) -> np.ndarray:
    """Tells the contracts and NDAs that people marked from documents of every other kind."""

    def means(corpus: str) -> list[np.ndarray]:
        found = [r for r in corpora.records(corpus) if r["kind"] != "software_license"]
        texts = (
            r["text"][:_HOME_CHARACTERS] for r in rng.sample(found, min(len(found), _HOME_SAMPLE))
        )
        passages = (find_passages(corpora.read_text(t, corpus in corpora.MARKDOWN)) for t in texts)
        return [read(each).mean for each in passages if len(each)]

    home = [mean for corpus in corpora.LABELLED for mean in means(corpus)]
    away = [mean for corpus in ("agreements", "policies") for mean in means(corpus)]
    others = (f for f in folders if f.corpus in (None, *corpora.GENERAL))
    away += [read(passages).mean for folder in others for passages in folder.passages]
    fit = LogisticRegression(C=10, class_weight="balanced")
    fit.fit(home + away, [True] * len(home) + [False] * len(away))
    return np.append(fit.coef_[0], fit.intercept_).astype(np.float32)
