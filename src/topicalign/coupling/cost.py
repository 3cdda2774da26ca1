"""Greedy descent on the cost of Marx et al., section 3.

With `S` all similarity, `W` the similarity inside a cluster, and `m`, `n` its sizes on each side:

    E = 2 (1 - alpha) S - sum over clusters of W [2 (1 - alpha) - alpha ((m-1)/|X| + (n-1)/|Y|)]
"""

from heapq import heappop, heappush

import numpy as np

from topicalign.coupling.graph import Clustering, Graph, root
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel

# Where terms have one close partner each, a term past a cluster's first two takes this share of
# its worth. So a third term joins a pair if its similarity is above a quarter of the pair's own.
CROWDING = 0.2
# A close partner has this share of a term's best similarity, or more.
_CLOSE = 0.7

# Sums of equal similarities differ by rounding, which must not pass for a gain.
_ROUNDING = 1e-12


def least_cost(graph: Graph, alpha: float | None = None) -> Clustering:
    """From single terms, make the merge that lowers `E` most, until none does."""
    alpha = default_alpha(graph) if alpha is None else alpha
    x, y = graph.sizes
    loads = np.repeat([alpha / x, alpha / y], [graph.n_left, graph.n_right])
    ends = np.concatenate([graph.left, graph.right])
    edges = np.argsort(ends, kind="stable") % len(graph.left)
    offsets = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=graph.n_nodes))])
    labels, merges, gains = _descend(
        graph.left, graph.right, offsets, edges, graph.weight[edges], loads,
        2 * (1 - alpha) + alpha / x + alpha / y,
    )  # fmt: skip
    return Clustering(labels, alpha, merges, gains)


def default_alpha(graph: Graph) -> float:
    """The alpha that leaves room in a cluster for a typical term's close partners, at any size."""
    best = graph.best()
    close = [ends[graph.weight >= _CLOSE * best[ends]] for ends in (graph.left, graph.right)]
    partners = np.bincount(np.concatenate(close))
    crowding = CROWDING / float(np.median(partners[partners > 0]))
    x, y = graph.sizes
    odds = 4 * crowding / (1 / x + 1 / y)
    return odds / (1 + odds)


def cost_levels(graph: Graph, chosen: Clustering) -> list[Clustering]:
    """A finer clustering, the chosen one, and two coarser ones."""
    odds = chosen.level / (1 - chosen.level) * np.array([3, 1 / 4, 1 / 16])
    fine, *coarse = (least_cost(graph, float(alpha)) for alpha in odds / (1 + odds))
    return [fine, chosen, *coarse]


@kernel
def _descend(
    left: Ints, right: Ints, offsets: Ints, edges: Ints, weights: Floats, loads: Floats, full: float
) -> tuple[Ints, Ints, Floats]:
    """Each node's label, and each merge's strongest edge and gain.

    Node `v` has the edges `edges[offsets[v]:offsets[v + 1]]`. A cluster is worth
    `W * (full - the sum of its loads)`. It keeps one link to each neighbouring cluster: their
    strongest edge and their summed similarity. The heap holds each cluster's best merge as it
    was when last examined. That bounds its merges with all older clusters, so an entry needs
    a second look only when it surfaces with a partner that has changed since.
    """
    n = len(loads)
    parent, slot = np.arange(n), np.full(n, -1)
    inside, changed = np.zeros(n), np.zeros(n, np.int64)
    links = [edges[offsets[v] : offsets[v + 1]] for v in range(n)]
    sums = [weights[offsets[v] : offsets[v + 1]] for v in range(n)]
    merges, gains, count = np.empty(n, np.int64), np.empty(n), 0
    heap = [(-np.inf, 0, v, v, 0, 0.0) for v in range(n)]
    while heap:
        loss, edge, a, b, examined, between = heappop(heap)
        if changed[a] > examined:
            continue
        if a != b and changed[b] <= examined:
            merges[count], gains[count] = edge, -loss
            count += 1
            parent[b], changed[a], changed[b] = a, count, count
            inside[a] += inside[b] + between
            loads[a] += loads[b]
            links[a] = np.concatenate((links[a], links[b]))
            sums[a] = np.concatenate((sums[a], sums[b]))
            links[b], sums[b] = edges[:0], weights[:0]
        kept = _gather(a, links[a], sums[a], left, right, parent, slot)
        links[a], sums[a] = links[a][:kept], sums[a][:kept]
        best = (0.0, 0, a, a, count, 0.0)
        for i in range(kept):
            edge, between = links[a][i], sums[a][i]
            b = _neighbour(a, edge, left, right, parent)
            slot[b] = -1
            gain = between * (full - loads[a] - loads[b])
            gain -= inside[a] * loads[b] + inside[b] * loads[a]
            if gain > _ROUNDING * between * (full - loads[a] - loads[b]) > 0 and -gain < best[0]:
                best = (-gain, edge, a, b, count, between)
        if best[0] < 0:
            heappush(heap, best)
    for v in range(n):
        parent[v] = root(parent, v)
    return parent, merges[:count], gains[:count]


@kernel
def _gather(
    cluster: int, links: Ints, sums: Floats, left: Ints, right: Ints, parent: Ints, slot: Ints
) -> int:
    """Fold a cluster's links, in place, to one for each neighbour. Returns how many remain."""
    kept = 0
    for i in range(len(links)):
        other = _neighbour(cluster, links[i], left, right, parent)
        if other == cluster:
            continue
        if slot[other] < 0:
            slot[other], links[kept], sums[kept] = kept, links[i], sums[i]
            kept += 1
        else:
            links[slot[other]] = min(links[slot[other]], links[i])
            sums[slot[other]] += sums[i]
    return kept


@kernel
def _neighbour(cluster: int, edge: int, left: Ints, right: Ints, parent: Ints) -> int:
    """The cluster at the far end of one of this cluster's edges."""
    return root(parent, left[edge]) + root(parent, right[edge]) - cluster
