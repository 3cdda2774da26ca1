"""Files and folders, on this machine or behind an fsspec URL."""

import io
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from tarfile import TarError
from typing import IO, Any
from urllib.parse import unquote
from zipfile import BadZipFile

from topicalign.documents.decoding import Labelled, media_type_of, peek, read_bytes
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError, OnUnreadable, blamed_on
from topicalign.errors import TopicAlignError, UnreadableError, without_secrets

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+]+(?:://|::)")
_WEB = re.compile(r"(?<![a-z])https?://", re.IGNORECASE)
_PATH_END, _WEB_PATH_END = re.compile(r"::|\?(?=\w+=)"), re.compile(r"::|[?#]")
_FILE_SUFFIX = re.compile(r"\.[a-z]\w{1,9}")
_INDEX = re.compile(rb"<(?:title|h1)>\s*(?:Index of|Directory listing for) /", re.IGNORECASE)
_INDEX_HEAD = 1024
# Hidden files, Office's lock files, what Windows and macOS leave in folders, and what `serve` does.
_CLUTTER = re.compile(
    r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx|_success"
    r"|topicalign-(?:checklist\.toml|corrections\.jsonl|removed\.jsonl))$",
    re.IGNORECASE,
)
# What browsers and Word call the folder of a saved page's parts, after the page's own name.
_PARTS_OF_A_PAGE = re.compile(
    r"(.+)[_.-](?:files?|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki"
    r"|soubory|elemei|dosyalar|tiedostot|fld)"
)
_WEB_PAGE, _WEB_CODE = (".htm", ".html", ".xhtml"), (".css", ".js")
_NO_PART_OF_A_PAGE = (
    ".pdf", ".doc", ".docm", ".docx", ".rtf", ".odt", ".odp", ".ppsx", ".pptm", ".pptx", ".eml",
    ".markdown", ".md",
)  # fmt: skip
# zipfile raises RuntimeError for a password, and its subclass for an unknown compression.
_ARCHIVE_ERRORS = BadZipFile, TarError, zlib.error, EOFError, RuntimeError


@dataclass(frozen=True)
class LocalFile:
    """`name` is the path as given. `path` is absolute, so that any process finds the file."""

    name: str
    path: Path

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def names(self) -> list[str] | None:
        """What a folder holds, but for pipes, which might never end. None for a file."""
        if not self.path.is_dir():
            return None
        with os.scandir(self.path) as entries:
            return [e.name for e in entries if e.is_symlink() or e.is_file() or e.is_dir()]

    def child(self, name: str) -> "LocalFile":
        return LocalFile(_portable(Path(self.name, name)), self.path / name)

    def real_name(self) -> str:
        return str(self.path.resolve())

    @property
    def address(self) -> str:
        return Path(os.path.normpath(self.path)).as_uri()

    def linked(self, address: str) -> "LocalFile | None":
        """The place of a `file:` address. A page may reach nothing outside its own folder."""
        folder, url = self.path.parent, address.partition("?")[0]
        start = self.address.rpartition("/")[0] + "/"
        with suppress(OSError, ValueError, RuntimeError):
            name = unquote(url.removeprefix(start)).replace("\\", "/").lstrip("/")
            if url.startswith(start) and (folder / name).resolve().is_relative_to(folder.resolve()):
                return LocalFile(name, folder / name)
        return None

    def read_linked(self, address: str) -> bytes | None:
        with suppress(OSError, ContentError):
            if (file := self.linked(address)) and file.path.is_file():
                with file.open() as stream:
                    return read_bytes(stream)
        return None


@dataclass(frozen=True)
class HeldFile:
    """Standard input, or an email's attachment."""

    name: str
    data: bytes
    charset: str | None = None

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    def open(self) -> IO[bytes]:
        return Labelled(io.BytesIO(self.data), self.charset)


@dataclass(frozen=True)
class RemoteFile:
    """`url` may be a chain such as zip://docs/a.txt::all.zip. Only `name` is fit to be shown."""

    url: str = field(repr=False)

    @property
    def name(self) -> str:
        return without_secrets(self.url)

    @property
    def suffix(self) -> str:
        return _suffix(self._around_path()[0])

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        # Many web servers cannot send a part of a file, so it is taken as one stream.
        options = {"block_size": 0} if _WEB.match(self.url) else {}
        # An archive closes with its file system, which must therefore outlive the stream.
        with self._resolved() as (system, path), system.open(path, "rb", **options) as stream:
            # fsspec keeps the server's response as `r`, and has no other way to its headers.
            if options:
                yield Labelled(peek(stream, 0)[1], stream.r.charset, stream.r.content_type)
            else:
                yield stream

    @property
    def media_type(self) -> str:
        """What a web server calls it."""
        return self._glimpse[1] if _WEB.match(self.url) else ""

    @cached_property
    def _glimpse(self) -> tuple[bytes, str]:
        with self.open() as stream:
            return peek(stream, _INDEX_HEAD)[0], media_type_of(stream)

    def names(self) -> list[str] | None:
        if _WEB.match(self.url) and not self._is_index():
            return None
        with self._resolved() as (system, path):
            if not system.isdir(path):
                return None
            entries = {entry.rstrip("/") for entry in system.ls(path, detail=False)}
            names = [PurePosixPath(entry).name for entry in entries - {path.rstrip("/")}]
        return [name for name in names if not (_WEB.match(self.url) and name.startswith("?"))]

    def child(self, name: str) -> "RemoteFile":
        folder, rest = self._around_path()
        slash = "" if folder.endswith("/") else "/"
        return RemoteFile(f"{folder}{slash}{name}{rest}")

    def real_name(self) -> str:
        return self.url

    def stamp(self) -> str:
        """Changes when the file does."""
        with self._resolved() as (system, path):
            return str(system.ukey(path))

    def _is_index(self) -> bool:
        """Whether a web server lists a folder here. Any other page is itself the document."""
        if _FILE_SUFFIX.fullmatch(self.suffix) and self._around_path()[0].count("/") > 2:
            return False
        return _INDEX.search(self._glimpse[0]) is not None

    def _around_path(self) -> tuple[str, str]:
        """The URL up to the end of this file's own path, and its query or the rest of its chain."""
        start = self.url.find("://")
        ending = _WEB_PATH_END if _WEB.search(self.url[: start + len("://")]) else _PATH_END
        end = (
            ending.search(self.url, max(start, self.url.find("]", start, start + 50)))
            if start >= 0
            else None
        )
        return (self.url[: end.start()], self.url[end.start() :]) if end else (self.url, "")

    @contextmanager
    def _resolved(self) -> Iterator[tuple[Any, str]]:
        import fsspec

        try:
            try:
                found = fsspec.url_to_fs(self.url)
            except (ImportError, ValueError) as error:
                raise ContentError(
                    f"this kind of URL cannot be opened ({self._told(error)})."
                ) from None
            yield found
        except (TopicAlignError, MemoryError):
            raise
        except (KeyError, FileNotFoundError) as error:  # KeyError is how archives say it
            cause = error.__cause__
            if (
                not _WEB.search(self.url)
                or cause is None
                or getattr(cause, "status", 0) == 404
                or isinstance(cause, FileNotFoundError)
            ):
                raise FileNotFoundError(self.name) from None
            raise ContentError(
                f"cannot be fetched ({self._told(cause)}). Check the address."
            ) from None
        except _ARCHIVE_ERRORS as error:
            raise ContentError(
                f"its archive cannot be opened ({self._told(error)}). "
                "Unpack it, and give the files."
            ) from None
        except Exception as error:  # each protocol's package has errors of its own
            raise ContentError(
                f"cannot be fetched ({self._told(error)}). Check the address."
            ) from None

    def _told(self, error: BaseException) -> str:
        """Libraries quote the URL in their errors, perhaps spelt otherwise."""
        if status := getattr(error, "status", None):
            return f"status {status}"
        text = str(getattr(error, "strerror", None) or error) or type(error).__name__
        is_safe = self.name == self.url
        return text if is_safe else type(error).__name__


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


Location = LocalFile | RemoteFile


def locate(given: str | os.PathLike[str]) -> Location:
    if isinstance(given, str) and _URL.match(given):
        return RemoteFile(given)
    if given == "" or "\0" in os.fspath(given):
        raise TopicAlignError(f"{given!r} is not a path. Name a file or a folder.")
    path = Path(given)
    return LocalFile(_portable(path), path.absolute())


def _portable(path: Path) -> str:
    """Forward slashes, and no bytes that UTF-8 output would choke on."""
    return os.fsencode(path.as_posix()).decode("utf-8", "backslashreplace")


def in_natural_order(paths: Iterable[str]) -> list[str]:
    """As a file manager lists them, 2 before 10 and a before B, whatever order they came in."""
    from natsort import natsorted, ns

    return natsorted(paths, alg=ns.PATH | ns.IGNORECASE | ns.PRESORT)


def is_clutter(name: str) -> bool:
    return _CLUTTER.match(name) is not None


def walk(location: Location, on_unreadable: OnUnreadable) -> Iterator[Location]:
    """The location itself if it is a file, or else the documents under it in order of name."""
    return _walk(location, on_unreadable, ())


def _walk(
    location: Location, on_unreadable: OnUnreadable, above: tuple[str, ...], of_page: bool = False
) -> Iterator[Location]:
    try:
        with blamed_on(location.name):
            names = location.names()
            if names is not None and len(above) > DEEPEST_NESTING:
                raise ContentError(f"lies over {DEEPEST_NESTING} folders deep. Move it up.")
    except UnreadableError as error:
        on_unreadable(error)
        return
    if names is None:
        is_part = of_page or (bool(above) and location.suffix in _WEB_CODE)
        if not is_part or location.suffix in _NO_PART_OF_A_PAGE:
            yield location
    elif (here := location.real_name()) not in above:  # a link may lead back up
        pages = {name.rpartition(".")[0] for name in names if name.lower().endswith(_WEB_PAGE)}
        for name in in_natural_order(names):
            parts = _PARTS_OF_A_PAGE.fullmatch(name) if pages else None
            is_part = of_page or bool(parts and parts[1] in pages)
            if not is_clutter(name):
                yield from _walk(location.child(name), on_unreadable, (*above, here), is_part)
