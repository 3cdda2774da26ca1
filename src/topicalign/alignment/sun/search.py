"""The dynamic programmes of section 4.4: one document's best segments, the others being fixed.

All are one search, for the best path through a graph whose states say which topics are used up.
Chained topics keep their order and loose ones go anywhere: case 1 chains all, and case 2 none.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from topicalign.alignment.sun.counts import Entries
from topicalign.alignment.sun.information import STAY, Gains, Tally, segment_gains
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel

# Case 2 doubles in cost with each topic. Past this many, only a few are loose at a time.
MOST_EXACT_TOPICS = 10
LOOSE_AT_A_TIME = 2


class Graph(NamedTuple):
    """Edges in order of their source. An edge spends one segment on the topic in its slot."""

    sources: Ints
    targets: Ints
    slots: Ints


def is_exact(n_topics: int, order: str) -> bool:
    return order == "same" or n_topics <= MOST_EXACT_TOPICS


def best_split(alone: Tally, entries: Entries, n_segments: int) -> Ints:
    """Stage 1: exactly `n_segments` segments, none empty. `alone` has one topic, which is empty."""
    blocks = _without_empty_segments(segment_gains(alone, entries))
    one_table = np.zeros(n_segments, dtype=np.int64)
    return _best_slots(blocks, _graph(n_segments, 0), one_table, len(entries.offsets))


def best_labels(others: Tally, entries: Entries, labels: Ints, order: str) -> Ints:
    """Steps 2.2 and 3.2: a topic for each sentence, never worse than the present `labels`."""
    n_topics, n_places = len(others.masses), len(entries.offsets)
    blocks = _favouring(labels, segment_gains(others, entries))
    if not is_exact(n_topics, order):
        return _improved(list(blocks), labels, n_topics)
    graph = _graph(n_topics, 0) if order == "same" else _graph(0, n_topics)
    return _best_slots(blocks, graph, np.arange(n_topics), n_places)


def _improved(blocks: list[Gains], labels: Ints, n_topics: int) -> Ints:
    """The bounded search: each few topics in turn go anywhere, while the rest keep their order."""
    for first in range(0, n_topics, LOOSE_AT_A_TIME):
        loose = range(first, min(first + LOOSE_AT_A_TIME, n_topics))
        present_order = dict.fromkeys([*labels.tolist(), *range(n_topics)])
        chained = [topic for topic in present_order if topic not in loose]
        topics = np.array([*chained, *loose])
        graph = _graph(len(chained), len(loose))
        labels = topics[_best_slots(blocks, graph, topics, len(labels) + 1)]
    return labels


def _without_empty_segments(blocks: Iterable[Gains]) -> Iterator[Gains]:
    for block in blocks:
        np.fill_diagonal(block.table[0, block.first_end :], -np.inf)
        yield block


def _favouring(labels: Ints, blocks: Iterable[Gains]) -> Iterator[Gains]:
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    ends = np.append(starts[1:], len(labels))
    for block in blocks:
        inside = (block.first_end <= ends) & (ends < block.table.shape[1])
        block.table[labels[starts[inside]], starts[inside], ends[inside] - block.first_end] += STAY
        yield block


@lru_cache(maxsize=8)
def _graph(n_chained: int, n_loose: int) -> Graph:
    """A state is the number of chained topics used, then a bit for each loose one."""
    subsets = 1 << n_loose
    edges = []
    for state in range((n_chained + 1) * subsets):
        if (used := state // subsets) < n_chained:
            edges.append((state, state + subsets, used))
        unused = (bit for bit in range(n_loose) if not state >> bit & 1)
        edges += [(state, state | 1 << bit, n_chained + bit) for bit in unused]
    return Graph(*(np.array(column, dtype=np.int64) for column in zip(*edges, strict=True)))


def _best_slots(blocks: Iterable[Gains], graph: Graph, topics: Ints, n_places: int) -> Ints:
    """Each sentence's slot on the best path. `topics` gives each slot's table of gains."""
    state, end = int(graph.targets[-1]), n_places - 1
    best = np.full((state + 1, n_places), -np.inf)
    best[0, 0] = 0
    came_by = np.zeros(best.shape, dtype=np.int64)
    for block in blocks:
        _extend_paths(graph, topics, block.first_end, block.table, best, came_by)
    slots = np.empty(end, dtype=np.int64)
    while end > 0:
        edge, start = divmod(int(came_by[state, end]), n_places)
        slots[start:end] = graph.slots[edge]
        state, end = graph.sources[edge], start
    return slots


@kernel
def _extend_paths(
    graph: Graph, topics: Ints, first_end: int, table: Floats, best: Floats, came_by: Ints
) -> None:
    """The paper's M for one block of ends, in O(edges x starts x ends).

    `best[state, end]` is the greatest gain of the sentences before `end` in the state's topics.
    `came_by` records that path's last edge and start, as edge x places + start.
    """
    stop = table.shape[1]
    for edge in range(len(graph.slots)):
        source, target, topic = graph.sources[edge], graph.targets[edge], topics[graph.slots[edge]]
        for start in range(stop):
            before = best[source, start]
            if before == -np.inf:
                continue
            way = edge * best.shape[1] + start
            first = max(start, first_end)
            gains = table[topic, start, first - first_end :]
            scores, ways = best[target, first:stop], came_by[target, first:stop]
            for end in range(len(gains)):
                score = before + gains[end]
                ways[end] = way if score > scores[end] else ways[end]
                scores[end] = max(scores[end], score)
