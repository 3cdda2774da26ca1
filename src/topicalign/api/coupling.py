"""Coupling the terms of two texts, or of two documents' passages on one topic."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from topicalign.api.grids import Alignment
from topicalign.api.results import TermMap
from topicalign.coupling.custom_similarity import (
    SimilarityFunction,
    Thesaurus,
    function_similarity,
    read_entries,
)
from topicalign.coupling.graph import Graph
from topicalign.coupling.methods import DEFAULT_SEED, Settings, cluster
from topicalign.coupling.similarity import own_similarity
from topicalign.coupling.term_map import Workings, term_map
from topicalign.coupling.terms import collect_terms
from topicalign.documents.document import Document, Span
from topicalign.documents.given import DocumentLike, as_document
from topicalign.documents.ocr.options import ocr_options
from topicalign.errors import OptionError, TopicAlignError, warn
from topicalign.features.embedders.cache import remembering
from topicalign.features.embedders.resolve import CacheLike, Embedder, EmbedderLike, load_embedder
from topicalign.numeric.blas import one_blas_thread
from topicalign.options import refuse
from topicalign.progress import track

SimilarityLike = SimilarityFunction | str | os.PathLike[str] | None


def couple_terms(
    left: DocumentLike,
    right: DocumentLike,
    *,
    method: str = "cost",
    alpha: float | None = None,
    threshold: float | None = None,
    seed: int | None = DEFAULT_SEED,
    similarity: SimilarityLike = None,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
    ocr: bool = False,
) -> TermMap:
    """Find which terms of two texts answer to each other (Marx, Dagan and Shamir 1999).

    `method` is "cost", "single-link", "superparamagnetic" or "typical-cut". For "cost", a larger
    `alpha` (between 0 and 1) gives smaller couples. `threshold` cuts "single-link" at that
    similarity. Left out, both are chosen to suit the texts. The last two methods take a `seed`.

    `similarity` replaces our own measure: a function of a left and a right term that gives 0 or
    more, or the path of a file with a word, a word and a score on each line.
    """
    settings = Settings(method, alpha, threshold, DEFAULT_SEED if seed is None else seed)
    read = partial(as_document, language=language, ocr=ocr_options(ocr, cache))
    documents = read(left), read(right, id="1")
    return _couple(documents, _measure(similarity, embedder, cache, documents), settings)


def couple_pairs(alignment: Alignment, pairs: Sequence[tuple[int, str, str]]) -> Iterator[TermMap]:
    """For each topic and two documents, couple their passages. No word is embedded twice."""
    if pairs:
        embedder = remembering(embedder_of(alignment))
        for pair in track(pairs, "Comparing wording", len(pairs)):
            yield _couple_passages(alignment, embedder, *pair)


def embedder_of(alignment: Alignment) -> Embedder:
    """The one that aligned the documents. A restored result knows only its name."""
    if alignment._model is not None:
        return alignment._model.embedder
    name = alignment.settings.get("embedder")
    try:
        return load_embedder(name)
    except TopicAlignError:
        warn(
            f"This result was made with the embedder {name}, which cannot be loaded. "
            "Its wording is compared with the default vectors. Align again to use that one."
        )
        return load_embedder()


def _couple_passages(
    alignment: Alignment, embedder: Embedder, topic_id: int, left_id: str, right_id: str
) -> TermMap:
    left, right = (_passages(alignment, topic_id, id) for id in (left_id, right_id))
    coupled = _couple((left, right), embedder, Settings())
    label = alignment.topic(topic_id).label
    lacking = [
        id for id in dict.fromkeys(coupled.documents) if not alignment.passages(topic_id, id)
    ]
    notes = tuple(f"{id} has no passage on {label}, so nothing is coupled." for id in lacking)
    return replace(coupled, notes=notes or coupled.notes)


def _measure(
    similarity: SimilarityLike,
    embedder: EmbedderLike,
    cache: CacheLike,
    documents: tuple[Document, Document],
) -> Embedder | Thesaurus | SimilarityFunction:
    if similarity is None:
        return load_embedder(embedder, cache)
    refuse("with similarity", embedder=embedder is not None, cache=cache is not None)
    if isinstance(similarity, str | os.PathLike):
        return Thesaurus.of(read_entries(Path(similarity)), [d.language for d in documents])
    if not callable(similarity):
        raise OptionError(
            "similarity must be a function of two terms or the path of a thesaurus file, "
            f"not {type(similarity).__name__}."
        )
    return similarity


@one_blas_thread
def _couple(
    documents: tuple[Document, Document],
    measure: Embedder | Thesaurus | SimilarityFunction,
    settings: Settings,
) -> TermMap:
    # A phrase that a thesaurus does not list would only hide the words that it does.
    phrases = measure.phrases if isinstance(measure, Thesaurus) else None
    left, right = collect_terms(documents, phrases)
    if not (left.names and right.names):
        graph = Graph.of((len(left.names), len(right.names)), *np.zeros((3, 0), int))
    elif isinstance(measure, Thesaurus):
        graph = measure.graph(left.names, right.names)
    elif callable(measure):
        graph = function_similarity(left.names, right.names, measure)
    else:
        graph = own_similarity(left, right, measure)
    names, spans = left.names + right.names, left.spans + right.spans
    workings = Workings(documents, names, spans, graph, settings, cluster(graph, settings))
    return TermMap(**vars(term_map(workings)), _workings=workings)


def _passages(alignment: Alignment, topic_id: int, id: str) -> Document:
    """A document's whole text, with only its passages on the topic as sentences."""
    aligned = alignment.document(id)
    sentences: list[Span] = []
    ignored: list[Span] = []
    for passage in alignment.passages(topic_id, id):
        part, offset = as_document(passage.text, language=aligned.language), passage.span[0]
        sentences += [(offset + start, offset + end) for start, end in part.sentences]
        ignored += [(offset + start, offset + end) for start, end in part.ignored]
    return Document(id, aligned.text, (*sentences,), ignored=(*ignored,), language=aligned.language)
