"""The typical cut (Gdalyahu, Weinshall and Werman 1999).

Edges are contracted in random order, the more similar the sooner, many times over. At each step,
the typical partition joins the edges whose ends were together in most of the runs.
"""

import numpy as np

from topicalign.coupling.graph import Clustering, Graph, root, spanning_edges
from topicalign.numeric.arrays import Ints
from topicalign.numeric.compiled import kernel

RUNS = 101

_LARGEST_CHANGES = 16
# Similarity inside a cluster counts over this power of its cells. Below a half, a block of
# similar terms beats the pairs that it could be cut into; above 0, it beats its union with others.
_AREA_POWER = 0.4


def typical_cut(graph: Graph, seed: int) -> Clustering:
    """Of the partitions that come just before a large change, the one with the densest clusters."""
    return max(_partitions(graph, seed), key=lambda clustering: _density(graph, clustering.labels))


def typical_cut_levels(graph: Graph, chosen: Clustering, seed: int) -> list[Clustering]:
    """A finer partition, the chosen one, and two coarser ones."""
    partitions = _partitions(graph, seed)
    finer = [p for p in partitions if p.level < chosen.level]
    coarser = [p for p in partitions if p.level > chosen.level]
    return [*finer[len(finer) // 2 :][:1], chosen, *coarser[len(coarser) // 4 :][:1], *coarser[-1:]]


def _partitions(graph: Graph, seed: int) -> list[Clustering]:
    """The typical partitions before the largest changes and each largest so far, and the last."""
    steps = _typical_steps(graph, np.random.default_rng(seed))
    order = np.argsort(steps, kind="stable")
    merges = order[spanning_edges(graph.left[order], graph.right[order], graph.n_nodes)]
    levels, level_of = np.unique(steps[merges], return_inverse=True)
    _, _, new_pairs = _history(graph.left[merges], graph.right[merges], graph.n_nodes)
    next_change = np.append(np.bincount(level_of, new_pairs)[1:], np.inf)
    records = np.flatnonzero(np.diff(np.maximum.accumulate(next_change), prepend=0))
    largest = np.argsort(next_change, kind="stable")[-_LARGEST_CHANGES:]
    return [
        Clustering(graph.components(merges[level_of <= at]), float(levels[at]))
        for at in np.union1d(records, largest)
    ]


def _typical_steps(graph: Graph, random: np.random.Generator) -> Ints:
    """For each edge, the first step at which its ends are together in over half the runs."""
    parents, steps = np.empty((2, RUNS, graph.n_nodes), np.int32)
    for run in range(RUNS):
        # Waiting times at these rates draw each next edge in proportion to its similarity.
        order = np.argsort(random.standard_exponential(len(graph.weight)) / graph.weight)
        merges = order[spanning_edges(graph.left[order], graph.right[order], graph.n_nodes)]
        parents[run], steps[run], _ = _history(
            graph.left[merges], graph.right[merges], graph.n_nodes
        )
    return _median_meetings(graph.left, graph.right, parents, steps)


def _density(graph: Graph, labels: Ints) -> float:
    inside = labels[graph.left] == labels[graph.right]
    weight = np.bincount(labels[graph.left[inside]], graph.weight[inside], len(labels))
    m, n = (np.bincount(side, minlength=len(labels)) for side in np.split(labels, [graph.n_left]))
    return float((weight / np.maximum(m * n, 1) ** _AREA_POWER).sum())


@kernel
def _history(left: Ints, right: Ints, n_nodes: int) -> tuple[Ints, Ints, Ints]:
    """Replay merges, the smaller cluster going under the larger, so that paths stay short.

    Returns each node's parent, the step at which it got one, and the pairs that each step joined.
    """
    current, parent = np.arange(n_nodes), np.arange(n_nodes)
    size, step = np.ones(n_nodes, np.int64), np.full(n_nodes, n_nodes)
    new_pairs = np.empty(len(left), np.int64)
    for merge in range(len(left)):
        a, b = root(current, left[merge]), root(current, right[merge])
        if size[a] > size[b]:
            a, b = b, a
        new_pairs[merge] = size[a] * size[b]
        current[a], parent[a], step[a] = b, b, merge + 1
        size[b] += size[a]
    return parent, step, new_pairs


@kernel
def _median_meetings(left: Ints, right: Ints, parents: Ints, steps: Ints) -> Ints:
    """For each edge, the median over the runs' histories of the step at which its ends met."""
    medians, met = np.empty(len(left), np.int64), np.empty(len(parents), np.int64)
    for edge in range(len(left)):
        for run in range(len(parents)):
            a, b, step = left[edge], right[edge], 0
            while a != b:
                if steps[run, a] > steps[run, b]:
                    a, b = b, a
                step, a = steps[run, a], parents[run, a]
            at = run
            while at and met[at - 1] > step:
                met[at] = met[at - 1]
                at -= 1
            met[at] = step
        medians[edge] = met[len(met) // 2]
    return medians
