"""Listing the documents in the inputs and giving each its id, without parsing any."""

import os
import sys
from collections.abc import Iterator

from topicalign.documents.decoding import peek, read_bytes
from topicalign.documents.document import Document
from topicalign.documents.formats import MAIL, is_known
from topicalign.documents.ids import Ids
from topicalign.documents.limits import DEEPEST_EMBEDDING
from topicalign.documents.locations import HeldFile, Location, RemoteFile, locate, walk
from topicalign.documents.records import Record, as_record, check_record
from topicalign.documents.refusals import (
    ContentError,
    OnUnreadable,
    blamed_on,
    printable,
    unreadable,
)
from topicalign.documents.tables import TABLE_READERS, TABLE_TYPES, table_suffix
from topicalign.documents.tables.columns import Columns, Row
from topicalign.documents.tables.frames import frame_rows, is_frame
from topicalign.errors import TopicAlignError, UnreadableError, warn

STANDARD_INPUT = "-"
_INPUT_HEAD = 1024


File = Location | HeldFile
Content = File | Record | Document
Listed = tuple[str, Content]  # a document's id, and what to make it from


class Listing:
    """One pass over the inputs, which gives each document a distinct id."""

    def __init__(self, columns: Columns, on_unreadable: OnUnreadable) -> None:
        self.tables: set[str] = set()
        self._columns = columns
        self._on_unreadable = on_unreadable
        self._ids = Ids()
        self._count = self._errors = 0

    def close(self) -> None:
        self._ids.close()

    def of_document(self, given: object, where: str) -> Listed:
        if isinstance(given, Document):
            return self.claim(given.id, given)
        record = as_record(given, where)
        return self.claim(record.id, record, written_at=where)

    def of_input(self, given: object) -> Iterator[Listed]:
        if is_frame(given):
            yield from self._of_table("The data frame", frame_rows(given, self._columns))
        elif given == STANDARD_INPUT:
            yield from self._of_standard_input()
        elif isinstance(given, str | os.PathLike):
            yield from self._of_location(locate(given))
        else:
            raise TopicAlignError(
                f"Cannot read a value of type {type(given).__name__}. Give a path or a data frame."
            )

    def _of_location(self, location: Location) -> Iterator[Listed]:
        before = (self._count, self._errors)
        for file in walk(location, self._report):
            yield from self._of_file(file, 0)
        if (self._count, self._errors) == before:
            cause = "holds no documents. Check the path; hidden files are left out."
            self._report(unreadable(location.name, cause))

    def _of_file(self, file: File, depth: int) -> Iterator[Listed]:
        try:
            table = _kind_of_table(file)
            attached = _attachments(file, depth) if file.suffix == MAIL else []
        except UnreadableError as error:
            self._report(error)
            return
        if table:
            yield from self._of_table(file.name, self._file_rows(file, table))
            return
        yield self.claim(file.name, file)
        for name, data, charset in attached:
            yield from self._of_file(HeldFile(f"{file.name}/{name}", data, charset), depth + 1)

    def _of_standard_input(self) -> Iterator[Listed]:
        head, stream = peek(sys.stdin.buffer, _INPUT_HEAD)
        if suffix := table_suffix(head, self._columns):
            rows = TABLE_READERS[suffix](stream, STANDARD_INPUT, self._columns)
            yield from self._of_table(STANDARD_INPUT, rows)
            return
        try:
            with blamed_on(STANDARD_INPUT):
                data = read_bytes(stream)
        except UnreadableError as error:
            self._report(error)
        else:
            yield self.claim(STANDARD_INPUT, HeldFile(STANDARD_INPUT, data))

    def _report(self, error: UnreadableError) -> None:
        self._errors += 1
        self._on_unreadable(error)

    def _file_rows(self, file: File, suffix: str) -> Iterator[Row]:
        with file.open() as stream:
            yield from TABLE_READERS[suffix](stream, file.name, self._columns)

    def _of_table(self, name: str, rows: Iterator[Row]) -> Iterator[Listed]:
        given_again = name in self.tables  # then its ids gain "#2", as a file's would
        self.tables.add(name)
        for place, record in _records(name, rows, self._columns):
            if isinstance(record, UnreadableError):
                self._report(record)
            else:
                where = "" if given_again else f"{printable(name)}: {place}"
                yield self.claim(record.id, record, written_at=where)

    def claim(self, id: str | None, content: Content, written_at: str = "") -> Listed:
        if id is None:
            id, written_at = str(self._count), ""
        self._count += 1
        return self._ids.claim(id, written=bool(written_at), where=written_at), content


def _kind_of_table(file: File) -> str | None:
    """By its suffix, or by its server's word where the address has none that we know."""
    if isinstance(file, RemoteFile) and not (file.suffix in TABLE_READERS or is_known(file.suffix)):
        with blamed_on(file.name):
            return TABLE_TYPES.get(file.media_type)
    return file.suffix if file.suffix in TABLE_READERS else None


def _attachments(file: File, depth: int) -> list[tuple[str, bytes, str | None]]:
    from topicalign.documents.formats.mail import attachments

    with blamed_on(file.name), file.open() as stream:
        if depth > DEEPEST_EMBEDDING:
            raise ContentError(f"is attached over {DEEPEST_EMBEDDING} emails deep. Save it apart.")
        return attachments(read_bytes(stream))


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
                    if isinstance(row, str):
                        warn(printable(f"{name}: {place}: {row}"))
                        continue
                    yield place, check_record(columns.rename(row))
                except ContentError as error:
                    yield place, unreadable(name, f"{place}: {error}")
    except UnreadableError as error:
        yield "", error
