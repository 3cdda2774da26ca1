"""What an alignment method finds, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.results.grid import Cell

NO_TOPIC = -1


@dataclass(frozen=True)
class Extent:
    """Sentences `first` to `end` of one document, all on one topic or on none."""

    first: int
    end: int
    topic: int
    confidence: float | None = None


@dataclass(frozen=True)
class Name:
    """A row. `words` are those typical of its passages, and `parent` is a subtopic's topic.

    `support` is how many of the documents that it was learnt from have it, and how many lack it.
    """

    label: str
    keywords: tuple[str, ...] = ()
    group: str | None = None
    words: str = ""
    support: tuple[int, int] = (1, 0)
    parent: int | None = None


@dataclass(frozen=True)
class Outline:
    """One document's extents, and the names of those with no topic, by their numbers.

    Once it has been asked, it has `cells` for the topics and subtopics, and in `elsewhere` for
    the unmatched passages of all the documents.
    """

    extents: list[Extent]
    unplaced: dict[int, Name] = field(default_factory=dict)
    cells: Sequence[Cell] = ()
    elsewhere: Sequence[Cell] = ()

    def by_topic(self) -> dict[int, list[Extent]]:
        grouped: dict[int, list[Extent]] = {}
        for extent in self.extents:
            grouped.setdefault(extent.topic, []).append(extent)
        return grouped

    def by_sentence(self) -> Ints:
        """Each sentence's topic."""
        return np.repeat([e.topic for e in self.extents], [e.end - e.first for e in self.extents])


def extents_of(
    topics: Ints, confidence: Floats | None = None, opens: Bools | bool = False
) -> list[Extent]:
    """Join neighbouring sentences of one topic, or of none. An extent also starts where `opens`."""
    if not len(topics):
        return []
    starts = np.flatnonzero(np.append(True, topics[1:] != topics[:-1]) | opens)
    ends = np.append(starts[1:], len(topics))
    means: list[float | None] = [None] * len(starts)
    if confidence is not None:
        means = (
            (np.add.reduceat(confidence, starts, dtype=float) / (ends - starts)).round(3).tolist()
        )
    return list(map(Extent, starts.tolist(), ends.tolist(), topics[starts].tolist(), means))


def in_usual_order(topics: Ints, bounds: Ints) -> Ints:
    """Renumber the topics in use by where they first appear, on average, in their documents."""
    places: dict[int, list[float]] = {}
    for start, end in pairwise(bounds.tolist()):
        present, first = np.unique(topics[start:end], return_index=True)
        for topic, place in zip(present.tolist(), (first / (end - start)).tolist(), strict=True):
            places.setdefault(topic, []).append(place)
    used = [topic for topic in places if topic >= 0]
    return renumbered(topics, sorted(used, key=lambda t: sum(places[t]) / len(places[t])))


def renumbered(topics: Ints, order: Sequence[int]) -> Ints:
    number = np.full(max(topics.max(initial=0), *order, 0) + 1, NO_TOPIC)
    number[list(order)] = np.arange(len(order))
    return np.append(number, NO_TOPIC)[topics]
