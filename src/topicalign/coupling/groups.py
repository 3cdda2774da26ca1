"""Reading couples off a clustering of the term graph."""

import numpy as np

from topicalign.coupling.graph import Clustering
from topicalign.coupling.methods import levels
from topicalign.coupling.workings import Group, Level, Workings


def groups(workings: Workings, clustering: Clustering) -> list[Group]:
    """The clusters of more than one node, strongest first."""
    graph, labels = workings.graph, clustering.labels
    inside = labels[graph.left] == labels[graph.right]
    number_of = {name: node for node, name in enumerate(workings.names)}
    numbers = np.array([number_of[name] for name in workings.names])
    best = graph.best(inside)
    best_differing = graph.best(inside & (numbers[graph.left] != numbers[graph.right]))
    members: dict[int, list[int]] = {}
    for node in np.argsort(-best, kind="stable")[: np.count_nonzero(best)].tolist():
        members.setdefault(int(labels[node]), []).append(node)
    found = [
        Group(
            float(best_differing[nodes].max() or best[nodes[0]]),
            [node for node in nodes if node < graph.n_left],
            [node for node in nodes if node >= graph.n_left],
        )
        for nodes in members.values()
    ]
    return sorted(found, key=lambda group: (-group.strength, min(group.left)))


def groups_by_level(workings: Workings) -> list[Level]:
    """From fine to coarse, the chosen level among them."""
    return [
        Level(clustering.level, clustering is workings.clustering, groups(workings, clustering))
        for clustering in levels(workings.graph, workings.settings, workings.clustering)
    ]
