"""Documents that are listed, which is cheap, but not yet parsed, which any process may do."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from topicalign.documents.decoding import charset_of, media_type_of, read_bytes
from topicalign.documents.document import Document
from topicalign.documents.formats import Context, is_web_page, read_file
from topicalign.documents.listing import Content, Listing
from topicalign.documents.locations import LocalFile
from topicalign.documents.ocr.options import Ocr
from topicalign.documents.records import Record
from topicalign.documents.refusals import ContentError, OnUnreadable, blamed_on
from topicalign.documents.tables.columns import Columns
from topicalign.documents.tables.frames import is_frame
from topicalign.errors import OptionError, TopicAlignError, UnreadableError
from topicalign.text.language import checked_language


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    id_column: str | None = None
    language: str | None = None
    ocr: Ocr | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", checked_language(self.language))
        for name in ("text_column", "id_column"):
            if not isinstance(value := getattr(self, name), str | None) or value == "":
                raise OptionError(f"{name} must be the name of a column, not {value!r}.")


@dataclass(frozen=True)
class Source:
    """One document that has its final id, but may not have been parsed yet. It pickles."""

    id: str
    content: Content
    language: str | None = None
    ocr: Ocr | None = None

    def load(self) -> Document:
        content = self.content
        if isinstance(content, Record):
            return content.to_document(self.id, self.language)
        if isinstance(content, Document):
            language = self.language or content.language
            unchanged = (self.id, language) == (content.id, content.language)
            return content if unchanged else replace(content, id=self.id, language=language)
        with blamed_on(content.name):
            with content.open() as stream:
                data = read_bytes(stream)
            context = Context(
                self.id, content.suffix, charset_of(stream), self.ocr, media_type_of(stream)
            )
            if isinstance(content, LocalFile):
                context = replace(context, address=content.address, files=content.read_linked)
            return read_file(data, self.language, context)


def linked_files(file: LocalFile) -> list[LocalFile]:
    """The style sheets on which a web page's text depends, whether or not they exist."""
    addresses: list[str] = []

    def noted(address: str) -> bytes | None:
        addresses.append(address)
        return file.read_linked(address)

    with suppress(OSError, ContentError):  # reading it will say more
        if file.path.is_file() and is_web_page(file.suffix, file.open):
            from topicalign.documents.formats.html import follow_links

            with file.open() as stream:
                context = Context(file.name, address=file.address, files=noted)
                follow_links(read_bytes(stream), context)
    return [linked for address in addresses if (linked := file.linked(address))]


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
    columns = Columns(options.text_column, options.id_column)
    with closing(Listing(columns, on_unreadable or _raise)) as listing:
        for given in inputs if isinstance(inputs, Iterable) else [inputs]:
            yield from (
                Source(*found, options.language, options.ocr) for found in listing.of_input(given)
            )
        if (options.text_column or options.id_column) and not listing.tables:
            name = "text_column" if options.text_column else "id_column"
            raise OptionError(f"{name} cannot be used, since no input is a table. Leave it out.")


def as_sources(
    given: Any,
    language: str | None = None,
    on_unreadable: OnUnreadable | None = None,
    *,
    ocr: Ocr | None = None,
) -> Iterator[Source]:
    """The documents in a `Path`, a data frame or an iterable. Here a `str` is always text."""
    language = checked_language(language)
    if isinstance(given, os.PathLike) or is_frame(given):
        given = [given]
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TopicAlignError(
            f"Expected several documents, but got one {type(given).__name__}. "
            "Pass a list of documents, or the pathlib.Path of a folder or a table."
        )
    return _given_sources(given, language, ocr, on_unreadable or _raise)


def _given_sources(
    given: Iterable[Any], language: str | None, ocr: Ocr | None, on_unreadable: OnUnreadable
) -> Iterator[Source]:
    with closing(Listing(Columns(None, None), on_unreadable)) as listing:
        for index, item in enumerate(given):
            if isinstance(item, os.PathLike) or is_frame(item):
                yield from (Source(*found, language, ocr) for found in listing.of_input(item))
            elif isinstance(item, Source):
                yield Source(
                    *listing.claim(item.id, item.content),
                    language or item.language,
                    ocr or item.ocr,
                )
            else:
                yield Source(*listing.of_document(item, f"Document {index}"), language)
