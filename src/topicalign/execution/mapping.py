"""Applying one function to each of any number of documents."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from topicalign import progress
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentsLike
from topicalign.documents.ocr.options import Ocr
from topicalign.documents.refusals import OnUnreadable
from topicalign.documents.sources import Source, as_sources
from topicalign.errors import UnreadableError
from topicalign.execution.skipping import without_unreadable
from topicalign.execution.workers import Workers

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")

# A document to read, or what kept one from being listed.
Entry = Source | UnreadableError


def map_documents(
    work: Callable[[Document], Result],
    documents: DocumentsLike,
    *,
    jobs: int = 1,
    client: Client | None = None,
    language: str | None = None,
    ocr: Ocr | None = None,
    task: str = "Reading",
) -> Iterator[Result]:
    """Lazily give `work(document)` for each document, in order and in bounded memory.

    Files are read where the work is done. An unreadable file has no result, so never pair results
    with inputs by position: it goes to the handler of `skipping.unreadable_to` or, with none,
    into one error for all such files, raised after the last result.
    """
    listed = entries(partial(as_sources, documents, language, ocr=ocr))
    return without_unreadable(
        outcomes(work, listed, Workers(jobs, client), task, _count(documents))
    )


def _count(documents: DocumentsLike) -> int | None:
    if isinstance(documents, Sequence) and not any(isinstance(d, PathLike) for d in documents):
        return len(documents)
    return None  # a path may hold any number


def entries(list_sources: Callable[[OnUnreadable], Iterator[Source]]) -> Iterator[Entry]:
    """The sources, with each error of the listing in its place among them."""
    errors: deque[UnreadableError] = deque()
    sources = list_sources(errors.append)

    def merged() -> Iterator[Entry]:
        for source in sources:
            while errors:
                yield errors.popleft()
            yield source
        yield from errors

    return merged()


def outcomes(
    work: Callable[[Document], Result],
    listed: Iterable[Entry],
    workers: Workers,
    task: str,
    total: int | None = None,
) -> Iterator[Result | UnreadableError]:
    """Exactly one item an entry: its result, or why it could not be read."""
    if total and (spare := workers.processes // total) > 1:
        listed = (_with_threads(entry, spare) for entry in listed)
    with closing(workers.map(partial(_outcome, work), listed)) as results:
        yield from progress.track(results, task, total)


def _with_threads(entry: Entry, threads: int) -> Entry:
    """A few long scans would leave most of the jobs idle."""
    if isinstance(entry, Source) and entry.ocr:
        return replace(entry, ocr=replace(entry.ocr, threads=threads))
    return entry


def _outcome(work: Callable[[Document], Result], entry: Entry) -> Result | UnreadableError:
    if isinstance(entry, UnreadableError):
        return entry
    try:
        document = entry.load()
    except UnreadableError as error:
        return UnreadableError(error.path, error.cause)  # a traceback would hold the file's bytes
    return work(document)
