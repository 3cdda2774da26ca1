"""Listing documents, which is cheap, apart from parsing them, which any process may do."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NoReturn

from topicalign.documents.decoding import check_size, read_bytes
from topicalign.documents.document import Document
from topicalign.documents.formats import read_file, suffix_of
from topicalign.documents.ids import Ids
from topicalign.documents.limits import LARGEST_DOCUMENT, MEGABYTE
from topicalign.documents.locations import Location, locate, walk
from topicalign.documents.records import Record, check_record
from topicalign.documents.refusals import (
    ContentError,
    OnUnreadable,
    blamed_on,
    printable,
    unreadable,
)
from topicalign.documents.tables import TABLE_READERS, table_suffix
from topicalign.documents.tables.columns import Columns, Row
from topicalign.documents.tables.frames import frame_rows, is_frame
from topicalign.errors import OptionError, TopicAlignError, UnreadableError
from topicalign.text.language import check_language

STANDARD_INPUT = "-"
_INPUT_IN_MEMORY = 8 * MEGABYTE
_INPUT_HEAD = 1024


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    id_column: str | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        check_language(self.language)
        for name in ("text_column", "id_column"):
            if not isinstance(value := getattr(self, name), str | None) or value == "":
                raise OptionError(f"{name} must be the name of a column, not {value!r}.")


@dataclass(frozen=True)
class Source:
    """One document that has its final id, but may not have been parsed yet. It pickles."""

    id: str
    content: Location | bytes | Record | Document
    language: str | None = None

    def load(self) -> Document:
        content = self.content
        if isinstance(content, Record):
            return content.to_document(self.id, self.language)
        if isinstance(content, Document):
            language = self.language or content.language
            unchanged = (self.id, language) == (content.id, content.language)
            return content if unchanged else replace(content, id=self.id, language=language)
        if isinstance(content, bytes):
            with blamed_on(self.id):
                check_size(len(content))
                return read_file(content, "", self.id, self.language)
        with blamed_on(content.name), content.open() as stream:
            return read_file(read_bytes(stream), suffix_of(content.name), self.id, self.language)


def _raise(error: UnreadableError) -> NoReturn:
    raise error


def iter_sources(
    inputs: Any, options: ReadOptions, on_unreadable: OnUnreadable | None = None
) -> Iterator[Source]:
    """The documents in a path, a URL, "-" or a data frame, or in several of those.

    What cannot be listed goes to `on_unreadable`, or else is raised at once.
    """
    if isinstance(inputs, str | os.PathLike) or is_frame(inputs):
        inputs = [inputs]
    with closing(_Listing(options, on_unreadable or _raise)) as listing:
        for given in inputs if isinstance(inputs, Iterable) else [inputs]:
            yield from listing.of_input(given)
        if (options.text_column or options.id_column) and not listing.tables:
            name = "text_column" if options.text_column else "id_column"
            raise OptionError(f"{name} cannot be used, since no input is a table. Leave it out.")


def as_sources(
    given: Any, language: str | None = None, on_unreadable: OnUnreadable | None = None
) -> Iterator[Source]:
    """The documents in a `Path`, a data frame or an iterable. Here a `str` is always text."""
    options = ReadOptions(language=language)
    if isinstance(given, os.PathLike) or is_frame(given):
        given = [given]
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TopicAlignError(
            f"Expected several documents, but got one {type(given).__name__}. "
            "Pass a list of documents, or the pathlib.Path of a folder or a table."
        )
    return _given_sources(given, options, on_unreadable or _raise)


def _given_sources(
    given: Iterable[Any], options: ReadOptions, on_unreadable: OnUnreadable
) -> Iterator[Source]:
    with closing(_Listing(options, on_unreadable)) as listing:
        for index, item in enumerate(given):
            if isinstance(item, os.PathLike) or is_frame(item):
                yield from listing.of_input(item)
            else:
                yield listing.of_document(item, f"Document {index}")


def as_record(given: object, where: str) -> Record:
    if isinstance(given, str):
        return Record(None, str(given))
    if not isinstance(given, Mapping):
        raise TopicAlignError(
            f"{where} is of type {type(given).__name__}. "
            'Give a str, a pathlib.Path, a Document, or a mapping with "text" or "sentences".'
        )
    try:
        return check_record(given)
    except ContentError as error:
        raise TopicAlignError(f"{where}: {error}") from None


class _Listing:
    """One pass over the inputs, which gives each document a distinct id."""

    def __init__(self, options: ReadOptions, on_unreadable: OnUnreadable) -> None:
        self.tables: set[str] = set()
        self._language = options.language
        self._columns = Columns(options.text_column, options.id_column)
        self._on_unreadable = on_unreadable
        self._ids = Ids()
        self._count = self._errors = 0

    def close(self) -> None:
        self._ids.close()

    def of_document(self, given: object, where: str) -> Source:
        if isinstance(given, Source):
            source = self._source(given.id, given.content)
            return replace(source, language=self._language or given.language)
        if isinstance(given, Document):
            return self._source(given.id, given)
        record = as_record(given, where)
        return self._source(record.id, record, written_at=where)

    def of_input(self, given: object) -> Iterator[Source]:
        if is_frame(given):
            yield from self._of_table("The data frame", self._frame_rows(given))
        elif given == STANDARD_INPUT:
            yield from self._of_standard_input()
        elif isinstance(given, str | os.PathLike):
            yield from self._of_location(locate(given))
        else:
            raise TopicAlignError(
                f"Cannot read a value of type {type(given).__name__}. Give a path or a data frame."
            )

    def _of_location(self, location: Location) -> Iterator[Source]:
        before = (self._count, self._errors)
        for file in walk(location, self._report):
            if suffix_of(file.name) in TABLE_READERS:
                yield from self._of_table(file.name, self._file_rows(file))
            else:
                yield self._source(file.name, file)
        if (self._count, self._errors) == before:
            cause = "holds no documents. Check the path; hidden files are left out."
            self._report(unreadable(location.name, cause))

    def _of_standard_input(self) -> Iterator[Source]:
        with SpooledTemporaryFile(_INPUT_IN_MEMORY) as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
            stream.seek(0)
            suffix = table_suffix(stream.read(_INPUT_HEAD), self._columns)
            stream.seek(0)
            if suffix:
                yield from self._of_table(STANDARD_INPUT, self._stream_rows(stream, suffix))
            else:  # one byte over the limit is enough to have it refused
                yield self._source(STANDARD_INPUT, stream.read(LARGEST_DOCUMENT + 1))

    def _report(self, error: UnreadableError) -> None:
        self._errors += 1
        self._on_unreadable(error)

    def _stream_rows(self, stream: IO[bytes], suffix: str) -> Iterator[Row]:
        yield from TABLE_READERS[suffix](stream, self._columns)

    def _frame_rows(self, frame: object) -> Iterator[Row]:
        yield from frame_rows(frame, self._columns)

    def _file_rows(self, file: Location) -> Iterator[Row]:
        with file.open() as stream:
            yield from self._stream_rows(stream, suffix_of(file.name))

    def _of_table(self, name: str, rows: Iterator[Row]) -> Iterator[Source]:
        given_again = name in self.tables  # then its ids gain "#2", as a file's would
        self.tables.add(name)
        for place, record in _records(name, rows, self._columns):
            if isinstance(record, UnreadableError):
                self._report(record)
            else:
                where = "" if given_again else f"{printable(name)}: {place}"
                yield self._source(record.id, record, written_at=where)

    def _source(
        self, id: str | None, content: Location | bytes | Record | Document, written_at: str = ""
    ) -> Source:
        if id is None:
            id, written_at = str(self._count), ""
        self._count += 1
        id = self._ids.claim(id, written=bool(written_at), where=written_at)
        return Source(id, content, self._language)


def _records(
    name: str, rows: Iterator[Row], columns: Columns
) -> Iterator[tuple[str, Record | UnreadableError]]:
    """Each row's record or error. A fault in the table as a whole is the last error."""
    try:
        with blamed_on(name):
            for place, row in rows:
                try:
                    if isinstance(row, ContentError):
                        raise row
                    yield place, check_record(columns.rename(row))
                except ContentError as error:
                    yield place, unreadable(name, f"{place}: {error}")
    except UnreadableError as error:
        yield "", error
