"""Learning what a phrase is like, by finding a row's hidden name among the spans of its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from topicalign.alignment.labels.candidates import Excerpts
from topicalign.alignment.labels.lexicon import Chunker, Lexicon
from topicalign.alignment.labels.phrases import ALONE, CLOSES, JOINS, OPENS
from topicalign.alignment.labels.words import digest, sums
from topicalign.numeric.regression import Linear
from training.alignment.fitting import rounded
from training.labels.lexicon import tokens
from training.labels.rows import Case, as_foreign

HIDDEN, EPOCHS, BATCH, RATE, DECAY = 24, 5, 64, 0.01, 0.05
FOREIGN = 8  # one case in so many


@dataclass(frozen=True)
class Lesson:
    """One row's words, its spans with their evidence, and which of these are its name."""

    entries: np.ndarray
    capitals: np.ndarray
    firsts: np.ndarray
    ends: np.ndarray
    evidence: np.ndarray
    is_name: np.ndarray
    weight: float


def lessons_of(excerpts: Excerpts, names: Sequence[str], seen: dict[str, int]) -> Iterator[Lesson]:
    """A name counts for less the more often it was `seen`, or boilerplate would be all there is."""
    words, (firsts, ends) = excerpts.words, excerpts.spans
    texts, evidence = words.texts[firsts], np.column_stack([v for _, v in excerpts.salience()])
    rows = np.where(texts < len(excerpts.ranks), excerpts.rows[texts], -1)
    digests = sums(words.word_digests, firsts, ends)
    for row, name in enumerate(names):
        own, whole = np.flatnonzero(rows == row), tokens(name.lower())
        parts = [tokens(part) for part in re.split(r"[,;] | and ", name.lower())]
        wanted = [
            _digests(whole),
            [key for part in parts if len(part) > 1 for key in _digests(part)],
        ]
        is_name = max((np.isin(digests[own], keys) for keys in wanted), key=np.any)
        if is_name.any():
            seen[name] = seen.get(name, 0) + 1
            span = slice(firsts[own].min() - 1, ends[own].max() + 1)
            yield Lesson(
                words.entries[span],
                words.capitals[span],
                firsts[own] - span.start,
                ends[own] - span.start,
                evidence[own].astype(np.float32),
                is_name,
                min(len(whole), 3) / seen[name],
            )


def _digests(words: list[str]) -> list[int]:
    """In the singular and the plural."""
    *rest, last = words or [""]
    return [sum(map(digest, (*rest, form))) for form in (last, last + "s", last.removesuffix("s"))]


def fit_chunker(cases: Sequence[Case], lexicon: Lexicon) -> Chunker:
    lessons, seen = [], {}
    for number, case in enumerate(case for case in cases if case.rows):
        excerpts = case.read(lexicon)
        if number % FOREIGN == 1:  # its digests still find the names
            excerpts.words.entries[:] = as_foreign(excerpts).words.entries
        lessons += lessons_of(excerpts, case.names, seen)
    names = [name for name, _ in excerpts.salience()]
    table = torch.tensor(lexicon.profiles(np.arange(len(lexicon.entries))))
    torch.manual_seed(0)
    width = table.shape[1] + 1
    inner, outer = torch.nn.Linear(3 * width, HIDDEN), torch.nn.Linear(HIDDEN, 4, bias=False)
    salience = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.AdamW(
        [*inner.parameters(), outer.weight, salience], RATE, weight_decay=DECAY
    )
    weights, steps = (
        np.array([lesson.weight for lesson in lessons]),
        EPOCHS * len(lessons) // BATCH + 1,
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    losses = []
    for batch in np.random.default_rng(0).choice(
        len(lessons), (steps, BATCH), p=weights / weights.sum()
    ):
        loss = _loss(
            [lessons[at] for at in batch], table, lambda x: outer(inner(x).relu()), salience
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    print(f"Phrases: {len(lessons)} rows, with a last loss of {np.mean(losses[-100:]):.2f}.")
    return Chunker(
        inner.weight.detach().numpy().T.reshape(3, width, HIDDEN).copy(),
        inner.bias.detach().numpy(),
        outer.weight.detach().numpy(),
        Linear(dict(zip(names, rounded(salience.detach().numpy()), strict=True))),
    )


def _loss(
    batch: Sequence[Lesson], table: torch.Tensor, network, salience: torch.Tensor
) -> torch.Tensor:
    """The mean surprise at the names, each of which may be any of its spans."""

    def joined(name: str) -> torch.Tensor:
        return torch.from_numpy(np.concatenate([getattr(lesson, name) for lesson in batch]))

    rows = torch.repeat_interleave(torch.tensor([len(lesson.firsts) for lesson in batch]))
    starts = torch.tensor([0, *(len(lesson.entries) for lesson in batch)]).cumsum(0)[rows]
    firsts, lasts = joined("firsts") + starts, joined("ends") + starts - 1
    own = torch.column_stack([table[joined("entries")], joined("capitals").float()])
    scores = network(torch.hstack([own.roll(1, 0), own, own.roll(-1, 0)])).T
    joins = scores[JOINS].double().cumsum(0) - scores[JOINS]
    within = torch.where(firsts == lasts, scores[ALONE][firsts], joins[lasts] - joins[firsts])
    odds = (
        scores[OPENS][firsts] + scores[CLOSES][lasts] + within + joined("evidence") @ salience
    ).exp()
    totals = torch.zeros(len(batch), dtype=torch.double)
    return (
        (totals.index_add(0, rows, odds) / totals.index_add(0, rows, odds * joined("is_name")))
        .log()
        .mean()
    )
