"""Turning what a caller passes as a document into a `Document`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import nupunkt

from topicalign.documents.document import Document, Heading

DocumentLike = Document | str | Path | Mapping[str, Any]
DocumentsLike = Path | Iterable[DocumentLike]


def as_document(given: DocumentLike, *, language: str | None = None, id: str = "0") -> Document:
    if isinstance(given, Document):
        return given
    if isinstance(given, Path):
        given = {"id": given.as_posix(), "text": given.read_text(encoding="utf-8")}
    record: Mapping[str, Any] = {"text": given} if isinstance(given, str) else given
    if "sentences" not in record:
        text = record["text"]
        spans = [(a, b) for a, b in nupunkt.sent_spans(text) if text[a:b].strip()]
        return Document(record.get("id", id), text, tuple(spans), language=language or "en")
    starts = set(record.get("paragraph_starts", ()))
    text, spans = "", []
    for index, sentence in enumerate(record["sentences"]):
        text += ("\n\n" if index in starts else " ") if index else ""
        spans.append((len(text), len(text) + len(sentence)))
        text += sentence
    headings = tuple(
        Heading(h["sentence"], h["level"], record["sentences"][h["sentence"]])
        for h in record.get("headings", ())
    )
    return Document(
        record.get("id", id), text, tuple(spans), tuple(sorted(starts)), headings,
        language=language or "en",
    )  # fmt: skip


def as_documents(given: DocumentsLike, *, language: str | None = None) -> Iterator[Document]:
    items = sorted(given.iterdir()) if isinstance(given, Path) else given
    for index, item in enumerate(items):
        yield as_document(item, language=language, id=str(index))
