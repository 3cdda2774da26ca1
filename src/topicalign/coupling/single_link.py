"""Single link (Marx et al., section 3): join the clusters of the most similar two terms."""

from topicalign.coupling.graph import Clustering, Graph, spanning_edges


def single_link(graph: Graph, threshold: float | None = None) -> Clustering:
    """The whole hierarchy, and its clusters after every merge at `threshold` or above."""
    threshold = default_threshold(graph) if threshold is None else threshold
    merges = spanning_edges(graph.left, graph.right, graph.n_nodes)
    scores = graph.weight[merges]
    return Clustering(graph.components(merges[scores >= threshold]), threshold, merges, scores)


def default_threshold(graph: Graph) -> float:
    """Half of a term's best similarity on average, which suits a thesaurus on any scale."""
    best = graph.best()
    return float(best[best > 0].mean()) / 2


def single_link_levels(graph: Graph, chosen: Clustering) -> list[Clustering]:
    """A finer cut, the chosen one, and two coarser ones."""
    cuts = (
        (max(graph.weight[0], chosen.level) + chosen.level) / 2,
        chosen.level * 0.7,
        chosen.level * 0.4,
    )
    fine, *coarse = (single_link(graph, float(threshold)) for threshold in cuts)
    return [fine, chosen, *coarse]
