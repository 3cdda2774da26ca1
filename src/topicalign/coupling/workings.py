"""What a term map was made from, kept so that its page can draw other levels too."""

from dataclasses import dataclass

import numpy as np

from topicalign.coupling.graph import Clustering, Graph
from topicalign.coupling.methods import Settings
from topicalign.documents.document import Span

# Strengths are rounded, so that the last bits of a matrix product do not reorder couples.
_DIGITS = 4


@dataclass(frozen=True)
class Workings:
    """`names` and `spans` have an item for each node of the graph."""

    texts: tuple[str, str]
    names: list[str]
    spans: list[list[Span]]
    graph: Graph
    settings: Settings
    clustering: Clustering


@dataclass(frozen=True)
class Group:
    """The nodes of one cluster that has terms of both texts, the best linked first."""

    strength: float
    left: list[int]
    right: list[int]


def groups(graph: Graph, clustering: Clustering) -> list[Group]:
    """The clusters of more than one node, strongest first."""
    labels = clustering.labels
    best = graph.best(labels[graph.left] == labels[graph.right])
    members: dict[int, list[int]] = {}
    for node in np.argsort(-best, kind="stable")[: np.count_nonzero(best)].tolist():
        members.setdefault(int(labels[node]), []).append(node)
    sums = np.bincount(labels, best).tolist()
    found = [
        Group(
            float(f"{sums[label] / len(nodes):.{_DIGITS}g}"),
            [node for node in nodes if node < graph.n_left],
            [node for node in nodes if node >= graph.n_left],
        )
        for label, nodes in members.items()
    ]
    return sorted(found, key=lambda group: (-group.strength, min(group.left)))
