"""Fits all that stands around the cross-encoder: the ranker, the judges and the answer."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from topicalign.review.cross_encoder import CrossEncoder
from topicalign.review.model import ABSENT, RIGHT, Network
from topicalign.review.passages import find_passages
from topicalign.review.rerank import (
    MOST_READ,
    QUICK_SHORTLIST,
    answer_cues,
    first_cues,
    quick_cues,
    read_likeliest,
)
from topicalign.review.shortlist import SHORTLIST, Matches
from training import corpora
from training.rerank.episodes import Episode, read
from training.rerank.folders import Folder
from training.rerank.tuning import Labelled
from training.review.judge import Schedule, fit_judge

_RIDGE = 0.3
_RANKED = 128  # a long document's other passages are too unlikely to teach the ranker anything
_SCHEDULE = Schedule(hidden=24, steps=2000)
_QUICK = Schedule(hidden=16, steps=700)  # it has a fifth of the cells to learn from
_USUALLY_ABSENT, _WHOLE = 0.25, 3
_HOME_SAMPLE, _HOME_CHARACTERS = 150, 40_000


@dataclass(frozen=True)
class Cells:
    """A row a cell and a column a passage. `answers` are 1 for yes, -1 for no, and 0 otherwise."""

    cues: np.ndarray
    outcomes: np.ndarray
    assent: np.ndarray
    answers: np.ndarray
    sources: np.ndarray
    episodes: np.ndarray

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
    """The first or the quick judge's cells. Given the first and the cross-encoder, the second's."""
    parts = []
    for number, episode in enumerate(episodes):
        if episode.queries.precedents:
            judged, cues = first_cues(episode.reading, episode.queries, ranker)
            rows, width = judged.rows, MOST_READ if model else SHORTLIST
        else:
            rows, cues = quick_cues(episode.reading, episode.queries, ranker)
            width = QUICK_SHORTLIST
        assent = np.zeros(rows.shape, np.float32)
        if first and model:
            judged = replace(judged, chances=first.chances(cues))
            judged, cues = read_likeliest(judged, episode.reading, episode.queries, model)
            rows, assent = judged.rows, judged.assent
        answers = [
            [{"yes": 1, "no": -1}.get(marks.evidence.get(row), 0) for row in own]
            for marks, own in zip(episode.marks, rows.tolist(), strict=True)
        ]
        tags = np.full(len(rows), episode.source), np.full(len(rows), number)
        # A short document's passages come round again, to fill the columns.
        columns = np.arange(width) % rows.shape[1]
        own = cues.astype(np.float16), episode.outcomes(rows), assent, np.array(answers)
        parts.append(Cells(*(each[:, columns] for each in own), *tags))
    return Cells.joined(parts)


def _weights(cells: Cells) -> np.ndarray:
    """Sets the share of absent topics in each source, which a judge would else learn by style.

    Queries were written to be absent far oftener than a checklist's topics are. Model-written
    documents lack fewer of their rows than real ones do. Whole documents count for more than
    excerpts, as they are what users bring.
    """
    is_absent, weights = cells.outcomes[:, 0] == ABSENT, np.ones(len(cells.cues))
    usual = dict.fromkeys(("real", "whole real", "whole written"), _USUALLY_ABSENT)
    for rows in ("gaps", "subtopics"):
        if (is_real := cells.sources == f"{rows} real").any():
            usual[f"{rows} written"] = is_absent[is_real].mean()
    for source, share in usual.items():
        own = cells.sources == source
        if 0 < (found := is_absent[own].sum() / max(own.sum(), 1)) < 1:
            weights[own] = np.where(is_absent[own], share / found, (1 - share) / (1 - found))
    is_excerpt = np.isin(cells.sources, ("real", "written", "short", "contracts", "strangers"))
    return np.where(is_excerpt, 1, _WHOLE) * weights


def fit_weighted(cells: Cells) -> Network:
    """The first judge or the second, as the cells are."""
    return fit_judge(cells.cues, cells.outcomes, _weights(cells), _SCHEDULE)


def fit_quick(cells: Cells) -> Network:
    return fit_judge(cells.cues, cells.outcomes, _weights(cells), _QUICK)


def score_questions(questions: Sequence[Labelled], model: CrossEncoder) -> tuple[np.ndarray, ...]:
    """The cues of each question's one passage, and whether its answer is yes."""
    relevance, assent = model.score([each.pair for each in questions]).T[..., None]
    is_yes = np.array([each.answer == "yes" for each in questions])
    return answer_cues(assent, expit(relevance))[:, 0], is_yes


def fit_answer(cells: Cells, second: Network, by_people: tuple[np.ndarray, ...]) -> np.ndarray:
    """People's questions are harder than model-written ones, and count for as much in all."""
    cells = cells.chosen(cells.sources != "short")  # their repeated passages would agree
    right = second.chances(cells.cues.astype(np.float32))[..., RIGHT]
    is_shown = (right == right.max(1, keepdims=True)) & (cells.answers != 0)
    cues, is_yes = answer_cues(cells.assent, right)[is_shown], cells.answers[is_shown] > 0
    weights = np.r_[np.ones(len(cues)), np.full(len(by_people[0]), len(cues) / len(by_people[0]))]
    fit = LogisticRegression(fit_intercept=False)
    fit.fit(np.vstack([cues, by_people[0]]), np.r_[is_yes, by_people[1]], weights)
    return fit.coef_[0].astype(np.float32)


def fit_home(folders: Sequence[Folder], rng: random.Random) -> np.ndarray:
    """Tells contracts and terms, on which the experts' judge was fitted, from all other kinds."""

    def means(corpus: str) -> list[np.ndarray]:
        found = corpora.records(corpus)
        texts = (
            r["text"][:_HOME_CHARACTERS] for r in rng.sample(found, min(len(found), _HOME_SAMPLE))
        )
        passages = (find_passages(corpora.read_text(t, corpus in corpora.MARKDOWN)) for t in texts)
        return [read(each).mean for each in passages if len(each)]

    home = [mean for corpus in corpora.LEGAL for mean in means(corpus)]
    others = (f for f in folders if f.corpus in (None, *corpora.GENERAL))
    away = [read(passages).mean for folder in others for passages in folder.passages]
    fit = LogisticRegression(C=10, class_weight="balanced")
    fit.fit(home + away, [True] * len(home) + [False] * len(away))
    return np.append(fit.coef_[0], fit.intercept_).astype(np.float32)
