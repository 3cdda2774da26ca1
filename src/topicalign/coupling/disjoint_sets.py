"""Disjoint sets of nodes, for the kernels that join clusters."""

import numpy as np

from topicalign.numeric.arrays import Ints
from topicalign.numeric.compiled import kernel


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
