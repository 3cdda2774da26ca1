"""Segmenting any number of documents."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from topicalign.api.results import Segmentation
from topicalign.api.segmenting import SegmentOptions, segment_document
from topicalign.chunking.sizes import SizeLike
from topicalign.documents.given import DocumentsLike
from topicalign.documents.ocr.options import ocr_options
from topicalign.errors import UnreadableError
from topicalign.execution.mapping import Corpus
from topicalign.execution.skipping import unreadable_to
from topicalign.execution.workers import Workers
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike

if TYPE_CHECKING:
    from distributed import Client

    from topicalign.alignment.sun.settings import PaperSettings
    from topicalign.api.segmenting import ModelLike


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
