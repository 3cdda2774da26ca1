"""Turning what a caller passes as a document into a `Document`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from topicalign.documents.document import Document
from topicalign.documents.ocr.options import Ocr
from topicalign.documents.records import as_record
from topicalign.documents.refusals import OnUnreadable, all_at_once, printable
from topicalign.documents.sources import Source, as_sources
from topicalign.errors import TopicAlignError, UnreadableError
from topicalign.text.language import checked_language

DocumentLike = Document | Source | str | Path | Mapping[str, Any]
DocumentsLike = Path | Iterable[DocumentLike]

# Past so many, the fault is in the collection as a whole, and a longer list would not help.
_MOST_ERRORS = 1000


def as_document(
    given: DocumentLike, *, language: str | None = None, ocr: Ocr | None = None, id: str = "0"
) -> Document:
    """One document. `id` names a text or mapping that has no id of its own."""
    language = checked_language(language)
    if isinstance(given, Document):
        return Source(given.id, given, language).load()
    if isinstance(given, Source):
        return replace(given, language=language or given.language, ocr=ocr or given.ocr).load()
    if isinstance(given, os.PathLike):
        sources = list(islice(as_sources(given, language, ocr=ocr), 2))
        if len(sources) != 1:
            raise TopicAlignError(
                f"{printable(os.fspath(given))}: holds {'several' if sources else 'no'} documents, "
                "but one is expected. Read it with topicalign.read, and pass one at a time."
            )
        return sources[0].load()
    record = as_record(given, "The document")
    return record.to_document(record.id or id, language)


def as_documents(given: DocumentsLike, *, language: str | None = None) -> Iterator[Document]:
    """Several documents, lazily and with distinct ids."""
    return load_all(partial(as_sources, given, language), None)


def load_all(
    list_sources: Callable[[OnUnreadable], Iterator[Source]], on_unreadable: OnUnreadable | None
) -> Iterator[Document]:
    """Without `on_unreadable`, the first error ends the documents, and all are raised as one."""
    errors: list[UnreadableError] = []

    def collect(error: UnreadableError) -> None:
        errors.append(error)
        if len(errors) == _MOST_ERRORS:
            raise all_at_once(errors)

    def load(sources: Iterator[Source], report: OnUnreadable) -> Iterator[Document]:
        for source in sources:
            try:
                document = source.load()
            except UnreadableError as error:
                report(error)
            else:
                if not errors:
                    yield document
        if errors:
            raise all_at_once(errors)

    report = on_unreadable or collect
    return load(list_sources(report), report)
