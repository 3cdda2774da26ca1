"""Splitting documents by topic, each on its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from topicalign.api.results import Segmentation
from topicalign.chunking.budget import SizeLike, checked_budget
from topicalign.chunking.context import overlap
from topicalign.chunking.fitting import Cuts, cut_before, cut_to_fit, main_topics
from topicalign.chunking.units import sentence_ranges
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentLike, DocumentsLike, as_document
from topicalign.documents.ocr.options import ocr_options
from topicalign.errors import OptionError, UnreadableError, warn
from topicalign.execution.mapping import Corpus, unreadable_to
from topicalign.execution.workers import Client, Workers
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike, load_embedder
from topicalign.features.extract import extract
from topicalign.features.tokens.counts import count_terms
from topicalign.options import METHODS, check_choice, check_count, check_positive, refuse
from topicalign.results.paper import PaperTrace
from topicalign.results.passages import place
from topicalign.results.segmentation import Segment
from topicalign.segmentation.auto import check_segment_count, find_starts

if TYPE_CHECKING:
    from topicalign.alignment.sun.settings import PaperSettings
    from topicalign.api.model import TopicModel

ModelLike: TypeAlias = "TopicModel | str | os.PathLike[str] | None"


def segment(
    document: DocumentLike,
    *,
    n_segments: int | None = None,
    method: str = "auto",
    detail: float = 1.0,
    min_size: int | None = None,
    max_size: int | None = None,
    size: SizeLike = len,
    overlap: int = 0,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    model: ModelLike = None,
    language: str | None = None,
    ocr: bool = False,
    paper: PaperSettings | None = None,
) -> Segmentation:
    """Split one document where its topic changes. The segments tile its text.

    Args:
        document: A text, a file's `Path`, a `Document`, or a mapping with "text" or "sentences".
        n_segments: The exact number of segments. Left out, it is found.
        method: "auto", or "mi" or "wmi" as Sun et al. published them, which need `n_segments`.
        detail: Above 1 asks for finer segments, and below 1 for coarser ones.
        min_size: The least size of a segment's text, kept wherever the text allows.
        max_size: The most size of a segment's `text` and of its `embed_text`. It always holds.
        size: "characters", "words", a tokenizer, its hub name or folder, or a function.
        overlap: How much of the previous segment each `embed_text` may repeat.
        embedder: A model's name on the Hugging Face hub, its folder, or a function.
        cache: A folder that keeps the embedder's vectors and OCR's pages between runs.
        model: Saved topics, or their file, with which to label the segments.
        language: The text's language, such as "de". Left out, it is detected.
        ocr: Whether to read scanned pages and pictures, which needs the ocr extra.
        paper: The settings of "mi" and "wmi".
    """
    options = SegmentOptions(
        n_segments=n_segments,
        method=method,
        detail=detail,
        min_size=min_size,
        max_size=max_size,
        size=size,
        overlap=overlap,
        embedder=embedder,
        cache=cache,
        model=model,
        paper=paper,
    )
    read = as_document(document, language=language, ocr=ocr_options(ocr, cache))
    return segment_document(read, options)


def segment_many(
    documents: DocumentsLike,
    *,
    n_segments: int | None = None,
    method: str = "auto",
    detail: float = 1.0,
    min_size: int | None = None,
    max_size: int | None = None,
    size: SizeLike = len,
    overlap: int = 0,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    model: ModelLike = None,
    language: str | None = None,
    ocr: bool = False,
    paper: PaperSettings | None = None,
    on_unreadable: Callable[[UnreadableError], object] | None = None,
    jobs: int = 1,
    client: Client | None = None,
) -> Iterator[Segmentation]:
    """Like `segment`, for each of many documents: lazily, in order and in bounded memory.

    Args:
        documents: The `Path` of a folder or a table, or any iterable of documents.
        on_unreadable: Receives each unreadable file's error. Without it, one `UnreadableError`
            names them all, after the last result.
        jobs: How many processes read and segment. -1 starts one a core.
        client: A `dask.distributed.Client`, whose cluster then does that work.
    """
    options = SegmentOptions(
        n_segments=n_segments,
        method=method,
        detail=detail,
        min_size=min_size,
        max_size=max_size,
        size=size,
        overlap=overlap,
        embedder=embedder,
        cache=cache,
        model=model,
        paper=paper,
    )
    corpus = Corpus(documents, Workers(jobs, client), language, ocr_options(ocr, cache))
    with unreadable_to(on_unreadable):
        return corpus.map(partial(segment_document, options=options), "Segmenting")


class SegmentOptions:
    """The options of `segment`, checked and loaded once for any number of documents. Pickles."""

    def __init__(
        self,
        *,
        n_segments: int | None = None,
        method: str = "auto",
        detail: float = 1.0,
        min_size: int | None = None,
        max_size: int | None = None,
        size: SizeLike = len,
        overlap: int = 0,
        embedder: EmbedderLike = None,
        cache: CacheLike = None,
        model: ModelLike = None,
        paper: PaperSettings | None = None,
    ) -> None:
        check_choice("method", method, METHODS)
        check_count("n_segments", n_segments)
        check_positive("detail", detail)
        if n_segments is not None:
            refuse("with n_segments, which fixes the count", detail=detail != 1)
        if method == "auto":
            refuse("with method auto", paper=paper is not None)
        else:
            refuse(
                f"with method {method}",
                min_size=min_size is not None,
                max_size=max_size is not None,
                embedder=embedder is not None and model is None,
                cache=cache is not None and model is None,
            )
            if n_segments is None:
                raise OptionError(f"Method {method} cannot find the count. Give n_segments.")
        self.n_segments, self.method, self.detail, self.paper = n_segments, method, detail, paper
        self.budget = checked_budget(min_size, max_size, size, overlap)
        self.model = None if model is None else _load_model(model, embedder, cache)
        if self.model and embedder is None:
            embedder = self.model.embedder
        self.embedder = load_embedder(embedder, cache)


def _load_model(model: ModelLike, embedder: EmbedderLike, cache: CacheLike) -> TopicModel:
    from topicalign.api.model import TopicModel

    if isinstance(model, TopicModel):
        return model
    if isinstance(model, str | os.PathLike):
        return TopicModel.load(model, embedder=embedder, cache=cache)
    raise OptionError(
        f"model must be a TopicModel or its file, not a {type(model).__name__}. "
        "An alignment has one as its `model`."
    )


def segment_document(document: Document, options: SegmentOptions) -> Segmentation:
    cuts, trace = cut_document(document, options) if document.text else (None, None)
    segments = tuple(build_segments(document, cuts, options)) if cuts else ()
    if document.text.strip() and not any(segment.keywords for segment in segments):
        warn(f"Document {document.id} has no words that name a subject, so it has no topics.")
    return Segmentation(
        document.id,
        segments,
        document.metadata,
        document.language,
        document.unread_pages,
        trace,
        document.unread_parts,
        document.ocr_pages,
        document.comments,
    )


def cut_document(document: Document, options: SegmentOptions) -> tuple[Cuts, PaperTrace | None]:
    budget, sentences = options.budget, len(document.sentences)
    count = options.n_segments if sentences else None
    if budget.is_limited or not sentences:
        return cut_to_fit(document, budget, options.embedder, count, options.detail), None
    if count is not None:
        check_segment_count(document.id, count, sentences)
    if options.method == "auto" or count is None:
        features = extract(document, options.embedder)
        starts = find_starts(features, n_segments=count, detail=options.detail)
        return cut_before(starts, document, features.terms, budget), None
    return _cut_as_published(document, count, options)


def _cut_as_published(
    document: Document, count: int, options: SegmentOptions
) -> tuple[Cuts, PaperTrace]:
    from topicalign.alignment.sun.fit import fit_segments
    from topicalign.alignment.sun.settings import PaperSettings

    terms, settings = count_terms(document), options.paper or PaperSettings()
    fit = fit_segments(terms, count, weighted=options.method == "wmi", settings=settings)
    starts = np.flatnonzero(np.diff(fit.labels[0], prepend=-1))
    return cut_before(starts, document, terms, options.budget), fit.trace


def build_segments(document: Document, cuts: Cuts, options: SegmentOptions) -> Iterator[Segment]:
    firsts, ends = (side.tolist() for side in sentence_ranges(document, cuts.bounds))
    topics = _topics(document, cuts, options.model)
    previous = ""
    for k, span in enumerate(pairwise(cuts.bounds.tolist())):
        where = place(document, firsts[k], ends[k], span)
        text, context = where["text"], cuts.contexts[k]
        yield Segment(
            **where,
            keywords=cuts.keywords[k],
            cut=("topic" if cuts.by_topic[k] else "size") if k else None,
            embed_text=context + overlap(previous, context, text, options.budget) + text,
            topic=(topic := topics[k]),
            label=options.model.labels[topic] if options.model and topic is not None else None,
        )
        previous = text


def _topics(document: Document, cuts: Cuts, model: TopicModel | None) -> list[int | None]:
    if model is None:
        return [None] * len(cuts.contexts)
    from topicalign.api.model import segments_of

    passages = segments_of(model, document)
    return main_topics(cuts.bounds, [(passage.span, passage.topic) for passage in passages])
