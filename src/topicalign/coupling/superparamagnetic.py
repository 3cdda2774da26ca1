"""Superparamagnetic clustering (Blatt, Wiseman and Domany 1997).

Terms are Potts spins and similarities their couplings. Between the heat that frees the clusters
from each other and the heat that melts them, neighbours in one cluster keep the same spin.
"""

import numpy as np

from topicalign.coupling.graph import Clustering, Graph, root
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel

SPIN_VALUES = 20

_TEMPERATURES = 16
_COOLING, _COLDEST = 0.85, 1e-9
_SCAN_SWEEPS, _FINAL_SWEEPS = 30, 300
# The susceptibility is the mean size of a term's bonded group: 1 when all has melted.
_MELTED = 1.75
# On a plateau the highest point is a matter of chance, so the peak is where the plateau begins.
_NEAR_PEAK = 0.8


def superparamagnetic(graph: Graph, seed: int) -> Clustering:
    """The clusters midway between the susceptibility's peak and its fall."""
    return _clusters_at(graph, _temperature(graph, np.random.default_rng(seed)), seed)


def superparamagnetic_levels(graph: Graph, chosen: Clustering, seed: int) -> list[Clustering]:
    """A hotter clustering, the chosen one, and two colder ones."""
    hot, cool, cold = (_clusters_at(graph, chosen.level * f, seed) for f in (1.4, 0.6, 0.3))
    return [hot, chosen, cool, cold]


def _clusters_at(graph: Graph, temperature: float, seed: int) -> Clustering:
    bonded, _, _ = _sample(graph, temperature, _FINAL_SWEEPS, np.random.default_rng(seed))
    # Spins that are not bonded still agree one time in SPIN_VALUES.
    correlation = ((SPIN_VALUES - 1) * bonded + 1) / SPIN_VALUES
    joined = correlation > 0.5
    # As in the 1997 paper, a term on the fringe goes with the neighbour that it follows most.
    order = np.argsort(-correlation, kind="stable")
    for ends in (graph.left, graph.right):
        joined[order[np.unique(ends[order], return_index=True)[1]]] = True
    return Clustering(graph.components(joined), temperature)


def _couplings(graph: Graph) -> Floats:
    """`J`: the similarity, as a share of the greatest, over the mean number of neighbours."""
    mean_neighbours = 2 * len(graph.weight) / sum(graph.sizes)
    couplings: Floats = graph.weight / graph.weight[0] / mean_neighbours
    return couplings


def _temperature(graph: Graph, random: np.random.Generator) -> float:
    # Nothing holds above the strongest pull on one spin. Cool from there to find the fall.
    fall = float(max(np.bincount(e, _couplings(graph)).max() for e in (graph.left, graph.right)))
    while fall > _COLDEST and _sample(graph, fall, _SCAN_SWEEPS, random)[1] < _MELTED:
        fall *= _COOLING
    temperatures = np.linspace(0, fall, _TEMPERATURES + 1)[1:]
    free = np.array([_sample(graph, t, _SCAN_SWEEPS, random)[2] for t in temperatures])
    # A graph that is one cluster has no peak: it is ordered until it melts.
    peak = np.argmax(free >= _NEAR_PEAK * free.max()) if free.max() >= _MELTED else 0
    return float(temperatures[peak] + fall) / 2


def _sample(
    graph: Graph, temperature: float, sweeps: int, random: np.random.Generator
) -> tuple[Floats, float, float]:
    """How often each edge lay in one group; the susceptibility with and without the largest."""
    chances = -np.expm1(-_couplings(graph) / temperature)
    linked = sum(graph.sizes)
    spins = np.zeros(graph.n_nodes, np.int64)
    bonded, squares, largest = np.zeros(len(chances)), 0.0, 0.0
    # The first third of the sweeps only lets the spins settle.
    for sweep in range(-sweeps // 2, sweeps):
        bonds = random.random(len(chances)) < chances
        group = _bonded_groups(graph.left, graph.right, bonds, spins)
        spins = random.integers(SPIN_VALUES, size=graph.n_nodes)[group]
        if sweep >= 0:
            bonded += group[graph.left] == group[graph.right]
            sizes = np.bincount(group)
            squares += int(sizes @ sizes) - (graph.n_nodes - linked)
            largest += sizes.max() ** 2
    return bonded / sweeps, squares / sweeps / linked, (squares - largest) / sweeps / linked


@kernel
def _bonded_groups(left: Ints, right: Ints, bonds: Bools, spins: Ints) -> Ints:
    """One Swendsen-Wang step: each node's group, where a bond holds only between equal spins."""
    parent = np.arange(len(spins))
    for edge in range(len(left)):
        if bonds[edge] and spins[left[edge]] == spins[right[edge]]:
            parent[root(parent, left[edge])] = root(parent, right[edge])
    for node in range(len(spins)):
        parent[node] = root(parent, node)
    return parent
