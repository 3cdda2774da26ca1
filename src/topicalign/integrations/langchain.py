"""A LangChain text splitter."""

from typing import Any

from topicalign.api.segmenting import ModelLike
from topicalign.chunking.budget import SizeLike
from topicalign.errors import OptionError, missing_extra
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike
from topicalign.integrations.chunker import DEFAULT_MAX_SIZE, Chunker
from topicalign.options import check_count

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise ImportError(str(missing_extra("langchain", "TopicTextSplitter"))) from error

__all__ = ["TopicTextSplitter"]


class TopicTextSplitter(TextSplitter):
    """Splits at the best topic cuts that fit.

    `chunk_size`, `chunk_overlap` and `length_function` are LangChain's names for the `max_size`,
    `overlap` and `size` of `topicalign.segment`. `with_context` puts each chunk's heading path
    and a cut table's header row before its content. `strip_whitespace` trims each chunk, and its
    offsets with it. The other options are those of `segment`.
    """

    def __init__(
        self,
        chunk_size: int = DEFAULT_MAX_SIZE,
        chunk_overlap: int = 0,
        length_function: SizeLike = len,
        *,
        add_start_index: bool = True,
        strip_whitespace: bool = False,
        min_size: int | None = None,
        detail: float = 1.0,
        embedder: EmbedderLike = None,
        cache: CacheLike = None,
        model: ModelLike = None,
        language: str | None = None,
        with_context: bool = False,
    ) -> None:
        check_count("chunk_size", chunk_size)
        self._chunker = Chunker(
            max_size=chunk_size,
            overlap=chunk_overlap,
            size=length_function,
            min_size=min_size,
            detail=detail,
            embedder=embedder,
            cache=cache,
            model=model,
            language=language,
            with_context=with_context,
            strip=strip_whitespace,
        )
        super().__init__(
            chunk_size,
            chunk_overlap,
            add_start_index=add_start_index,
            strip_whitespace=strip_whitespace,
        )

    def split_text(self, text: str) -> list[str]:
        return [chunk.content for chunk in self._chunker.split(text, {}, "0")]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Offsets are carried from the cut. The base class searches, and finds the wrong repeat."""
        if metadatas and len(metadatas) != len(texts):
            raise OptionError(
                f"There are {len(texts)} texts but {len(metadatas)} metadatas. Give one for each."
            )
        documents = []
        for index, text in enumerate(texts):
            for chunk in self._chunker.split(
                text, metadatas[index] if metadatas else {}, str(index)
            ):
                if self._add_start_index:
                    chunk.metadata.update(start_index=chunk.start, end_index=chunk.end)
                documents.append(Document(chunk.content, metadata=chunk.metadata))
        return documents
