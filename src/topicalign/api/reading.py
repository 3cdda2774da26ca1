"""Reading files, folders and tables."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Protocol

from topicalign import progress
from topicalign.documents.document import Document
from topicalign.documents.given import load_all
from topicalign.documents.ocr.options import ocr_alone
from topicalign.documents.sources import ReadOptions, iter_sources
from topicalign.errors import UnreadableError
from topicalign.options import check_function


class DataFrame(Protocol):
    """A pandas, polars or Arrow table."""

    @property
    def columns(self) -> Any: ...


Input = str | os.PathLike[str] | DataFrame


def read(
    path: Input | Iterable[Input],
    *,
    on_unreadable: Callable[[UnreadableError], object] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    language: str | None = None,
    ocr: bool = False,
    cache: str | os.PathLike[str] | None = None,
) -> list[Document]:
    """Read a file, a folder, a table with a row a document, or several of those.

    Args:
        path: A path, an fsspec URL, "-" for standard input, or a data frame.
        on_unreadable: Receives each unreadable file's error, so that reading goes on.
            Without it, one `UnreadableError` names them all.
        text_column: The column of a table that holds the text, if it is not "text".
        id_column: The column of a table that holds the id, if it is not "id".
        language: An ISO 639-1 code such as "de". By default each document's is detected.
        ocr: Whether to read scanned pages and pictures, which needs the ocr extra.
        cache: A folder that keeps what OCR read between runs.
    """
    documents = iter_documents(
        path,
        on_unreadable=on_unreadable,
        text_column=text_column,
        id_column=id_column,
        language=language,
        ocr=ocr,
        cache=cache,
    )
    return list(progress.track(documents, "Reading"))


def iter_documents(
    path: Input | Iterable[Input],
    *,
    on_unreadable: Callable[[UnreadableError], object] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    language: str | None = None,
    ocr: bool = False,
    cache: str | os.PathLike[str] | None = None,
) -> Iterator[Document]:
    """Like `read`, but one document at a time, in bounded memory."""
    check_function("on_unreadable", on_unreadable)
    options = ReadOptions(text_column, id_column, language, ocr_alone(ocr, cache))
    return load_all(partial(iter_sources, path, options), on_unreadable)
