"""Applying one function to each of any number of documents, some of which cannot be read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from typing import TypeVar

from topicalign import progress
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentsLike
from topicalign.documents.ocr.options import Ocr
from topicalign.documents.refusals import OnUnreadable, all_at_once
from topicalign.documents.sources import Source, as_sources
from topicalign.errors import NoDocumentsError, UnreadableError
from topicalign.execution.workers import AS_NEEDED, Workers
from topicalign.options import check_function

Result = TypeVar("Result")

# A document to read, or what kept one from being listed.
Entry = Source | UnreadableError

MOST_HELD = 1000  # then the work ends early, so that a stream of bad input cannot fill memory

_handler: ContextVar[OnUnreadable | None] = ContextVar("on_unreadable", default=None)


@dataclass(frozen=True)
class Corpus:
    """Documents as they were given, with where they are worked on and how they are read."""

    documents: DocumentsLike
    workers: Workers = field(default_factory=Workers)
    language: str | None = None
    ocr: Ocr | None = None

    def map(self, work: Callable[[Document], Result], task: str = "Reading") -> Iterator[Result]:
        """Lazily give `work(document)` for each document, in order and in bounded memory.

        Files are read where the work is done. An unreadable file has no result, so never pair
        results with inputs by position: it goes to the handler of `unreadable_to` or, with none,
        into one error for all such files, raised after the last result.
        """
        return without_unreadable(outcomes(work, self.entries(), self.workers, task, self._count()))

    def read(self) -> list[Document]:
        if not (documents := list(self.map(lambda document: document))):
            raise NoDocumentsError
        return documents

    def entries(self) -> Iterator[Entry]:
        return entries(partial(as_sources, self.documents, self.language, ocr=self.ocr))

    def _count(self) -> int | None:
        given = self.documents
        if isinstance(given, Sequence) and not any(isinstance(each, PathLike) for each in given):
            return len(given)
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
    if total and workers.jobs != AS_NEEDED and (spare := workers.processes // total) > 1:
        listed = (_with_threads(entry, spare) for entry in listed)
    with closing(workers.map(partial(_outcome, work), listed, total)) as results:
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


@contextmanager
def unreadable_to(handler: OnUnreadable | None) -> Iterator[None]:
    """Let work that starts in this block go on past unreadable files, telling `handler`."""
    check_function("on_unreadable", handler)
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)


def without_unreadable(outcomes: Iterable[Result | UnreadableError]) -> Iterator[Result]:
    # The handler is taken now, since the results may be asked for after its block has ended.
    return _results(outcomes, _handler.get())


def _results(
    outcomes: Iterable[Result | UnreadableError], handler: OnUnreadable | None
) -> Iterator[Result]:
    held: list[UnreadableError] = []
    for outcome in outcomes:
        if not isinstance(outcome, UnreadableError):
            yield outcome
        elif handler:
            handler(outcome)
        else:
            held.append(outcome)
            if len(held) == MOST_HELD:
                break
    if held:
        raise all_at_once(held)
