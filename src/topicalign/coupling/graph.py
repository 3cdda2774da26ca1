"""The bipartite graph of two texts' terms, its clusterings, and their disjoint sets."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel

# An edge is faint for a term below this share of the term's best similarity.
_FAINT = 1 / 3


@dataclass(frozen=True)
class Graph:
    """Positive similarities across two texts, strongest first.

    Nodes are the left terms and then the right terms, so a term of both texts is two nodes.
    Edge `e` joins the nodes `left[e]` and `right[e]`.
    """

    n_left: int
    n_right: int
    left: Ints
    right: Ints
    weight: Floats

    @classmethod
    def of(cls, shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats) -> "Graph":
        """From the positive cells of a similarity matrix. Ties keep the order given."""
        order = np.argsort(-values, kind="stable")
        return cls(
            *shape,
            rows[order].astype(np.int64),
            (columns[order] + shape[0]).astype(np.int64),
            values[order].astype(np.float64),
        )

    @property
    def n_nodes(self) -> int:
        return self.n_left + self.n_right

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """The paper's |X| and |Y|: how many terms of each side are similar to anything."""
        linked = self.best() > 0
        return int(linked[: self.n_left].sum()), int(linked[self.n_left :].sum())

    def best(self, edges: Bools | slice = slice(None)) -> Floats:
        """Each node's greatest similarity along these edges."""
        best = np.zeros(self.n_nodes)
        np.maximum.at(best, self.left[edges], self.weight[edges])
        np.maximum.at(best, self.right[edges], self.weight[edges])
        return best

    def neighbours(self) -> "Graph":
        """Without the edges that are faint for both their ends. No term loses its best edge.

        The two sampling methods presume near neighbours: many faint edges would add up to a bond.
        """
        best = self.best()
        near = self.weight >= _FAINT * np.minimum(best[self.left], best[self.right])
        return replace(self, left=self.left[near], right=self.right[near], weight=self.weight[near])

    def components(self, edges: Bools | Ints) -> Ints:
        """A label for each node, shared by the nodes that these edges connect."""
        ends = self.left[edges], self.right[edges]
        links = coo_array((np.ones(len(ends[0])), ends), shape=(self.n_nodes, self.n_nodes))
        labels: Ints = connected_components(links, directed=False)[1]
        return labels


@dataclass(frozen=True)
class Clustering:
    """A label for each node, at the alpha, threshold, temperature or step `level`.

    Merge `i` joined the clusters at the two ends of edge `merges[i]`, and scored `scores[i]`.
    """

    labels: Ints
    level: float
    merges: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    scores: Floats = field(default_factory=lambda: np.zeros(0))


@kernel
def root(parent: Ints, node: int) -> int:
    """The node that stands for the set of `node`. Halves the path on the way."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def spanning_edges(left: Ints, right: Ints, n_nodes: int) -> Ints:
    """Kruskal's algorithm: the edges that join two clusters, when taken in the order given."""
    parent = np.arange(n_nodes)
    joining = np.empty(n_nodes, np.int64)
    count = 0
    for edge in range(len(left)):
        a, b = root(parent, left[edge]), root(parent, right[edge])
        if a != b:
            parent[a] = b
            joining[count] = edge
            count += 1
    return joining[:count]
