"""What a term map was made from, kept so that its page can draw other levels too."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from topicalign.coupling.graph import Clustering, Graph
from topicalign.documents.document import Document, Span

if TYPE_CHECKING:
    from topicalign.coupling.methods import Settings


@dataclass(frozen=True)
class Workings:
    """`names` and `spans` have an item for each node of the graph."""

    documents: tuple[Document, Document]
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
