"""Splitting one document by topic."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from topicalign.documents.document import Document
from topicalign.documents.given import DocumentLike, as_document
from topicalign.errors import OptionError, TopicAlignError, warn
from topicalign.features.embedders import CacheLike, EmbedderLike, load_embedder
from topicalign.options import METHODS, check_choice, check_count, check_positive, refuse
from topicalign.results.passages import place
from topicalign.results.segmentation import Segment, Segmentation

if TYPE_CHECKING:
    from topicalign.alignment.sun.settings import PaperSettings
    from topicalign.api.model import TopicModel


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
        size: Any = len,
        overlap: int = 0,
        embedder: EmbedderLike = None,
        cache: CacheLike = None,
        model: TopicModel | str | os.PathLike[str] | None = None,
        paper: PaperSettings | None = None,
    ) -> None:
        check_choice("method", method, METHODS)
        check_count("n_segments", n_segments)
        check_positive("detail", detail)
        if n_segments is not None:
            refuse("with n_segments", detail=detail != 1)
        if method == "auto":
            refuse("with method auto", paper=paper is not None)
        elif n_segments is None:
            raise OptionError(f"method {method} cannot find the count. Give n_segments.")
        self.n_segments, self.method, self.detail, self.paper = n_segments, method, detail, paper
        self.embedder = load_embedder(embedder, cache)


def segment(document: DocumentLike, *, language: str | None = None, **options: Any) -> Segmentation:
    return segment_document(as_document(document, language=language), SegmentOptions(**options))


def segment_document(document: Document, options: SegmentOptions) -> Segmentation:
    import numpy as np

    from topicalign.features.extract import extract
    from topicalign.features.keywords import segment_keywords
    from topicalign.segmentation.auto import find_starts

    count = len(document.sentences)
    if not count:
        blank = (Segment(**place(document, 0, 0)),) if document.text else ()
        return Segmentation(document.id, blank, document.metadata, document.language)
    if (options.n_segments or 0) > count:
        raise TopicAlignError(f"{document.id} has only {count} sentences.")
    features = extract(document, options.embedder)
    if not features.terms.is_content.any():
        warn(f"Document {document.id} has no content words.")
    trace = None
    if options.method == "auto":
        starts = find_starts(features, n_segments=options.n_segments, detail=options.detail)
    else:
        from topicalign.alignment.sun.fit import fit_segments
        from topicalign.results.paper import PaperTrace

        fit = fit_segments(
            features.terms,
            options.n_segments,
            weighted=options.method == "wmi",
            settings=options.paper,
        )
        starts, trace = np.flatnonzero(np.diff(fit.labels[0], prepend=-1)), PaperTrace.of(fit)
    firsts = starts.tolist()
    segments = []
    for first, end, words in zip(
        firsts, [*firsts[1:], count], segment_keywords(features.terms, starts), strict=True
    ):
        where = place(document, first, end)
        segments.append(
            Segment(
                **where, keywords=words, cut="topic" if first else None, embed_text=where["text"]
            )
        )
    return Segmentation(
        document.id,
        tuple(segments),
        document.metadata,
        document.language,
        document.unread_pages,
        trace,
    )
