"""Pairs from the labelled folders: each query's evidence, and the passages most like evidence."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from topicalign.features.embedders.static import StaticEmbedder
from topicalign.review.cross_encoder import pair_of
from topicalign.review.encoding import encode
from topicalign.review.model import load_model
from topicalign.review.passages import Passages
from training.rerank.folders import Folder, Marks
from training.rerank.tuning import Group, Labelled

_TELLING = 0.75  # how often a document's most telling passage is drawn, and not any of its evidence
_RIVALS = 5  # a document's likeliest wrong passages, among which the wrong ones are drawn


def folder_groups(folders: Iterable[Folder], rng: random.Random) -> list[Group]:
    """A group a query, shuffled."""
    groups = [g for f in folders if not f.is_left_out for g in _groups(f, rng)]
    rng.shuffle(groups)
    return groups


def _groups(folder: Folder, rng: random.Random) -> Iterator[Group]:
    likeness = [_likeness(folder.queries, passages) for passages in folder.passages]
    for number, (query, row) in enumerate(zip(folder.queries, folder.marks, strict=True)):
        right, wrong, weights = [], [], []
        for marks, passages, scores in zip(row, folder.passages, likeness, strict=True):
            if rows := list(marks.evidence):
                at = rows[0] if rng.random() < _TELLING else rng.choice(rows)
                right.append(Labelled(pair_of(query, passages, at), marks.evidence[at]))
            for at, weight in _rivals(marks, passages, scores[:, number]).items():
                wrong.append(Labelled(pair_of(query, passages, at), "irrelevant"))
                weights.append(weight)
        is_question = any(each.answer != "relevant" for each in right)
        # The largest of these keys are a weighted sample without replacement.
        keys = [rng.random() ** (1 / weight) for weight in weights]
        drawn = [wrong[at] for at in np.argsort(keys)[::-1][: 3 if right else 2]]
        yield (right if is_question else rng.sample(right, min(len(right), 2))) + drawn


def with_fewer_headings(group: Group, rng: random.Random) -> Group:
    """Many documents have no headings, or none above the nearest."""
    kept = rng.choice((slice(None), slice(-1, None), slice(-1, None), slice(0)))
    headings = (" > ".join(each.pair.heading.split(" > ")[kept]) for each in group)
    return [
        replace(each, pair=replace(each.pair, heading=heading))
        for each, heading in zip(group, headings, strict=True)
    ]


def _likeness(queries: list[str], passages: Passages) -> np.ndarray:
    """Passages by queries, much as the shortlist will see them."""
    texts = [*passages.texts, *queries]
    vectors = np.hstack([encode(texts, "en", load_model()).vectors, StaticEmbedder().embed(texts)])
    cosines = vectors[: -len(queries)] @ vectors[-len(queries) :].T
    return cosines[: len(passages)] + cosines[passages.heading] / 4


def _rivals(marks: Marks, passages: Passages, scores: np.ndarray) -> dict[int, float]:
    """Wrong passages, each with a weight. Those beside evidence are often unmarked evidence."""
    rows = list(marks.evidence)
    unclear = {*rows, *passages.before[rows].tolist(), *passages.after[rows].tolist()}
    likeliest = [at for at in np.argsort(-scores).tolist() if at not in unclear][:_RIVALS]
    # What a document offers when it lacks the topic decides whether the gap is seen.
    weights = {at: (1 if rows else 2) / (rank + 2) for rank, at in enumerate(likeliest)}
    return weights | {at: weights.get(at, 0) + 0.7 for at in marks.near_misses}
