"""Coupling the terms of two texts, or of two documents' passages on one topic."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import numpy as np

from topicalign.coupling.function import SimilarityFunction, function_similarity
from topicalign.coupling.graph import Clustering, Graph
from topicalign.coupling.methods import DEFAULT_SEED, Settings, cluster
from topicalign.coupling.similarity import own_similarity
from topicalign.coupling.terms import collect_terms
from topicalign.coupling.words import read_words
from topicalign.coupling.workings import Workings, groups
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentLike, as_document
from topicalign.features.embedders import CacheLike, EmbedderLike, load_embedder
from topicalign.results.terms import Couple, Merge, Term, TermMap, Uncoupled

if TYPE_CHECKING:
    from topicalign.results.alignment import Alignment


def couple_terms(
    left: DocumentLike,
    right: DocumentLike,
    *,
    method: str = "cost",
    alpha: float | None = None,
    threshold: float | None = None,
    seed: int | None = DEFAULT_SEED,
    similarity: SimilarityFunction | str | os.PathLike[str] | None = None,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
) -> TermMap:
    """Find the terms of `right` that answer to those of `left` (Marx, Dagan and Shamir 1999)."""
    settings = Settings(method, alpha, threshold, seed)
    documents = as_document(left, language=language), as_document(right, language=language, id="1")
    a, b = (collect_terms(read_words(document)) for document in documents)
    if not (a.names and b.names):
        graph = Graph.of(
            (len(a.names), len(b.names)), np.zeros(0, int), np.zeros(0, int), np.zeros(0)
        )
    elif callable(similarity):
        graph = function_similarity(a.names, b.names, similarity)
    else:
        graph = own_similarity(a, b, load_embedder(embedder, cache))
    clustering = (
        cluster(graph, settings) if len(graph.left) else Clustering(np.arange(graph.n_nodes), 0)
    )
    texts = documents[0].text, documents[1].text
    workings = Workings(texts, a.names + b.names, a.spans + b.spans, graph, settings, clustering)
    terms = [Term(n, tuple(s)) for n, s in zip(workings.names, workings.spans, strict=True)]
    found = groups(graph, clustering)
    coupled = {node for g in found for node in g.left + g.right}
    return TermMap(
        tuple(
            Couple(g.strength, tuple(terms[i] for i in g.left), tuple(terms[i] for i in g.right))
            for g in found
        ),
        Uncoupled(
            *(
                tuple(terms[i] for i in side if i not in coupled)
                for side in (range(graph.n_left), range(graph.n_left, graph.n_nodes))
            )
        ),
        tuple(
            Merge(workings.names[graph.left[e]], workings.names[graph.right[e]], float(s))
            for e, s in zip(clustering.merges, clustering.scores, strict=True)
        ),
        (documents[0].id, documents[1].id),
        method,
        alpha,
        threshold,
        (),
        workings,
    )


def couple_passages(alignment: Alignment, topic_id: int, left_id: str, right_id: str) -> TermMap:
    """Couple two documents' terms within their passages on a topic. Spans index whole texts."""
    left, right = (_passages(alignment, topic_id, id) for id in (left_id, right_id))
    return couple_terms(left, right)


def _passages(alignment: Alignment, topic_id: int, id: str) -> Document:
    """The whole text of a document, with only its passages on the topic as sentences."""
    aligned = alignment.document(id)
    sentences = tuple(
        (passage.span[0] + start, passage.span[0] + end)
        for passage in alignment.passages(topic_id, id)
        for start, end in as_document(passage.text, language=aligned.language).sentences
    )
    return Document(id, aligned.text, sentences, language=aligned.language)
