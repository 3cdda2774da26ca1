"""Model-written yes/no questions beyond the folders', each with the one sentence that settles it.

`labels/answers.jsonl` and `situations.jsonl`, whose questions are long, have the folders' form but
mark no other evidence. A line of `labels/contrasts.tsv` is a question, its opposite, a sentence
that says yes to the first, and one that says no, so that no part alone gives an answer away.
"""

import random
from collections.abc import Iterator
from itertools import product

import numpy as np

from topicalign.review.cross_encoder import Pair, pair_of
from training.rerank.folders import LABELS, load_folders
from training.rerank.piece_vectors import Retrieval
from training.rerank.tuning import Group, Labelled

_RUN = 60  # lines that rival each other


def _contrasts() -> list[list[str]]:
    lines = (LABELS / "contrasts.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


def contrast_groups(rng: random.Random) -> Iterator[Group]:
    """A nearby line is on the same kind of document, and gives a sentence that is no answer."""
    lines = _contrasts()
    for at, line in enumerate(lines):
        group = [
            Labelled(
                Pair(line[question], line[2 + sentence]), "yes" if question == sentence else "no"
            )
            for question, sentence in product((0, 1), repeat=2)
        ]
        other = lines[at - rng.choice((2, 3, 4))]
        yield [*group, Labelled(Pair(rng.choice(line[:2]), rng.choice(other[2:])), "irrelevant")]


def answer_groups(name: str) -> Iterator[Group]:
    for folder in load_folders(LABELS / f"{name}.jsonl"):
        by_passage = {}
        for query, row in zip(folder.queries, folder.marks, strict=True):
            for marks, passages in zip(row, folder.passages, strict=True):
                for at, answer in marks.evidence.items():
                    labelled = Labelled(pair_of(query, passages, at), answer)
                    by_passage.setdefault(labelled.pair.passage, []).append(labelled)
        yield from by_passage.values()


def contrast_retrievals() -> Iterator[Retrieval]:
    lines = _contrasts()
    for run in (lines[at : at + _RUN] for at in range(0, len(lines), _RUN)):
        queries, texts = ([text for line in run for text in line[at : at + 2]] for at in (0, 2))
        yield Retrieval(queries, texts, np.kron(np.eye(len(run)), np.ones((2, 2))) > 0)
