"""Reading couples off a clustering of the term graph."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from topicalign.coupling.graph import Clustering, Graph
from topicalign.coupling.methods import Settings, levels
from topicalign.documents.document import Document, Span
from topicalign.documents.ocr.notes import ocr_notes
from topicalign.results.terms import (
    Couple,
    Group,
    Level,
    Merge,
    SimilarityMatrix,
    Term,
    TermMap,
    Uncoupled,
)


@dataclass(frozen=True)
class Workings:
    """Kept, so that a page can draw other levels too. `names` and `spans` are by node."""

    documents: tuple[Document, Document]
    names: list[str]
    spans: list[list[Span]]
    graph: Graph
    settings: Settings
    clustering: Clustering


def term_map(workings: Workings) -> TermMap:
    """Name the nodes of a clustering."""
    graph, clustering, settings = workings.graph, workings.clustering, workings.settings
    terms = [Term(*term) for term in zip(workings.names, map(tuple, workings.spans), strict=True)]
    found = groups(workings, clustering)
    coupled = {node for group in found for node in group.left + group.right}
    alone = [node for node in range(graph.n_nodes) if node not in coupled]

    def named(nodes: Iterable[int]) -> tuple[Term, ...]:
        return tuple(terms[node] for node in nodes)

    couples = tuple(Couple(g.strength, named(g.left), named(g.right)) for g in found)
    steps = graph.left[clustering.merges], graph.right[clustering.merges], clustering.scores
    level = float(clustering.level) if len(graph.weight) else None
    return TermMap(
        couples,
        Uncoupled(
            named(node for node in alone if node < graph.n_left),
            named(node for node in alone if node >= graph.n_left),
        ),
        tuple(
            Merge(terms[left].term, terms[right].term, score)
            for left, right, score in zip(*(column.tolist() for column in steps), strict=True)
        ),
        documents=(workings.documents[0].id, workings.documents[1].id),
        method=settings.method,
        alpha=level if settings.method == "cost" else None,
        threshold=level if settings.method == "single-link" else None,
        notes=(*_notes(workings, couples, len(alone)), *ocr_notes(workings.documents)),
        ocr_pages=tuple(document.ocr_pages for document in workings.documents),
    )


def _notes(workings: Workings, couples: tuple[Couple, ...], n_uncoupled: int) -> tuple[str, ...]:
    graph = workings.graph
    if not (graph.n_left and graph.n_right):
        empty = "The right text has" if graph.n_left else "The left text has"
        return (f"{empty if graph.n_nodes else 'Both texts have'} no terms to couple.",)
    if not len(graph.weight):
        return ("No term of one text is similar to a term of the other.",)
    if not couples:
        return ("No terms are similar enough to couple at this level.",)
    if any(couple.differs for couple in couples):
        return ()
    if n_uncoupled:
        return ("The texts share some terms, but no differing terms are coupled.",)
    return ("The texts use the same terms.",)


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


def similarity_matrix(workings: Workings) -> SimilarityMatrix:
    graph, chosen = workings.graph, workings.clustering
    found = [
        Level(clustering.level, clustering is chosen, groups(workings, clustering))
        for clustering in levels(graph, workings.settings, chosen)
    ]
    cells = graph.left, graph.right, graph.weight
    return SimilarityMatrix(
        workings.documents, workings.names, workings.spans, graph.n_left, cells, found
    )
