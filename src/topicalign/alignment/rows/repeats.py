"""Whether two rows say the same, from their cells. `python -m training.repeats` fits it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topicalign.numeric.arrays import Bools, Floats
from topicalign.numeric.regression import Evidence, Linear
from topicalign.numeric.vectors import unit_length
from topicalign.numeric.weights import load_weights
from topicalign.review.pieces import load_piece_vectors

_NEARBY = 2  # sentences


class Shown(NamedTuple):
    """The sentence that a cell shows, and the topic in whose extent that lies, if any."""

    text: str
    sentence: int
    topic: int | None


@dataclass(frozen=True)
class Sketch:
    """A row, with an entry for each document: None where the row is missing."""

    label: str
    cells: Sequence[Shown | None]


def are_repeats(rows: Sequence[Sketch], n_topics: int) -> Bools:
    """Subtopics by all the rows, of which the topics come first: whether that is likely."""
    return Linear(load_weights(__package__)).odds(repeat_evidence(rows, n_topics)) > 0


def repeat_evidence(rows: Sequence[Sketch], n_topics: int) -> Evidence:
    cells, embed = [cell for row in rows for cell in row.cells], load_piece_vectors().embed
    own, shape = slice(n_topics, None), (len(rows), len(rows[0].cells), -1)
    labels = _centred(embed([row.label for row in rows]))
    yield "labels", labels[own] @ labels.T
    said = _centred(embed([cell.text if cell else "" for cell in cells]).reshape(shape).sum(1))
    yield "sentences", said[own] @ said.T
    # None becomes NaN, which is near to nothing.
    numbers = np.array([cell[1:] if cell else (None, None) for cell in cells], float)
    sentences, topics = np.moveaxis(numbers.reshape(shape), -1, 0)
    counts = np.maximum((sentences >= 0).sum(axis=1), 1)
    are_near = abs(sentences[own, None] - sentences) <= _NEARBY
    yield "near", are_near.sum(axis=2) / np.minimum(counts[own, None], counts)
    are_inside = topics[own, None] == np.arange(len(rows))[:, None]
    yield "inside", are_inside.sum(axis=2) / counts[own, None]


def _centred(vectors: Floats) -> Floats:
    """Without what all share. In a script that is spelt letter by letter, that is nearly all."""
    directions = unit_length(vectors)
    return unit_length(directions - directions.mean(axis=0))
