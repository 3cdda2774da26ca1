"""A Haystack component."""

import os
from collections.abc import Iterator, Sequence
from inspect import isroutine
from typing import Any, Self

from topicalign.api.segmenting import ModelLike
from topicalign.chunking.budget import SizeLike, check_sizes
from topicalign.errors import TopicAlignError, missing_extra
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike
from topicalign.integrations.chunker import DEFAULT_MAX_SIZE, Chunk, Chunker, unsavable

try:
    from haystack import Document, component, default_from_dict, default_to_dict
    from haystack.utils import deserialize_callable, serialize_callable
except ImportError as error:
    raise ImportError(str(missing_extra("haystack", "TopicDocumentSplitter"))) from error

__all__ = ["TopicDocumentSplitter"]


@component
class TopicDocumentSplitter:
    """Splits at the best topic cuts that fit.

    `with_context` puts each chunk's heading path and a cut table's header row before its content.
    The other options are those of `topicalign.segment`.
    """

    def __init__(
        self,
        *,
        max_size: int | None = DEFAULT_MAX_SIZE,
        min_size: int | None = None,
        size: SizeLike = "characters",
        overlap: int = 0,
        detail: float = 1.0,
        embedder: EmbedderLike = None,
        cache: CacheLike = None,
        model: ModelLike = None,
        language: str | None = None,
        with_context: bool = False,
    ) -> None:
        check_sizes(min_size, max_size, overlap)
        self._options: dict[str, Any] = {
            "max_size": max_size,
            "min_size": min_size,
            "size": size,
            "overlap": overlap,
            "detail": detail,
            "embedder": embedder,
            "cache": cache,
            "model": model,
            "language": language,
            "with_context": with_context,
        }
        self._chunker: Chunker | None = None

    def warm_up(self) -> None:
        """Load the tokenizer, the embedder and the saved topics."""
        self._loaded()

    def _loaded(self) -> Chunker:
        self._chunker = self._chunker or Chunker(**self._options)
        return self._chunker

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        """Each chunk's meta has the keys of Haystack's own splitter, and `source_idx_start`."""
        return {"documents": [chunk for whole in documents for chunk in self._split(whole)]}

    def _split(self, whole: Document) -> Iterator[Document]:
        if (text := whole.content) is None:
            raise TopicAlignError(f"Document {whole.id} has no text. Convert it to text first.")
        page, counted = 1, 0
        chunks = self._loaded().split(text, whole.meta, whole.id)
        for number, (chunk, start) in enumerate(zip(chunks, _window_starts(chunks), strict=True)):
            # Haystack's converters end a page with a form feed.
            first_word = max(counted, chunk.end - len(text[chunk.start : chunk.end].lstrip()))
            page, counted = page + text.count("\f", counted, first_word), first_word
            place = {
                "source_id": whole.id,
                "split_id": number,
                "split_idx_start": start,
                "source_idx_start": chunk.start,
                "page_number": page,
            }
            yield Document(content=chunk.content, meta=chunk.metadata | place)

    def to_dict(self) -> dict[str, Any]:
        saved = {name: _saved(name, value) for name, value in self._options.items()}
        return default_to_dict(self, **saved)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        options = {
            name: deserialize_callable(value["function"]) if isinstance(value, dict) else value
            for name, value in data["init_parameters"].items()
        }
        return default_from_dict(cls, data | {"init_parameters": options})


def _window_starts(chunks: Sequence[Chunk]) -> Iterator[int]:
    """Where each chunk's content starts, context included, as `SentenceWindowRetriever` needs.

    It orders chunks by this, and drops from each as much as lies before the last one's end.
    A context longer than the chunk before it therefore moves all later chunks on.
    """
    start, shift = -1, 0
    for chunk in chunks:
        natural = chunk.end - len(chunk.content)
        shift = max(shift, start + 1 - natural)
        start = natural + shift
        yield start


def _saved(name: str, value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isroutine(value):
        return {"function": serialize_callable(value)}
    if not isinstance(value, str | int | float | None):
        raise unsavable(name, value)
    return value
