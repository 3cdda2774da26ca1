"""Files and folders, on this machine or behind an fsspec URL."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tarfile import TarError
from typing import IO, Any
from zipfile import BadZipFile

from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError, OnUnreadable, blamed_on
from topicalign.errors import TopicAlignError, UnreadableError

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+]+(?:://|::)")
# Hidden files, Office's lock files, and what Windows and macOS leave in folders.
_CLUTTER = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx|_success)$", re.IGNORECASE)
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


@dataclass(frozen=True)
class RemoteFile:
    """`name` is a URL, or a chain of them such as zip://docs/a.txt::all.zip."""

    name: str

    @property
    def suffix(self) -> str:
        return _suffix(self._around_path()[0])

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        # An archive closes with its file system, which must therefore outlive the stream.
        with self._resolved() as (system, path), system.open(path, "rb") as stream:
            yield stream

    def names(self) -> list[str] | None:
        with self._resolved() as (system, path):
            if not system.isdir(path):
                return None
            entries = {entry.rstrip("/") for entry in system.ls(path, detail=False)}
        return [PurePosixPath(entry).name for entry in entries - {path.rstrip("/")}]

    def child(self, name: str) -> "RemoteFile":
        folder, container = self._around_path()
        slash = "" if folder.endswith("/") else "/"
        return RemoteFile(f"{folder}{slash}{name}{container}")

    def real_name(self) -> str:
        return self.name

    def stamp(self) -> str:
        """Changes when the file does."""
        with self._resolved() as (system, path):
            return str(system.ukey(path))

    def _around_path(self) -> tuple[str, str]:
        """The name up to the end of this file's own path, and the links of the chain after it."""
        end = self.name.find("::", self.name.find("://")) if "://" in self.name else -1
        return (self.name, "") if end < 0 else (self.name[:end], self.name[end:])

    @contextmanager
    def _resolved(self) -> Iterator[tuple[Any, str]]:
        import fsspec

        try:
            try:
                found = fsspec.url_to_fs(self.name)
            except (ImportError, ValueError) as error:
                raise ContentError(f"this kind of URL cannot be opened ({error}).") from None
            yield found
        except KeyError:  # as zipfile and tarfile say that they have no such member
            raise FileNotFoundError(self.name) from None
        except _ARCHIVE_ERRORS as error:
            raise ContentError(
                f"its archive cannot be opened ({error}). Unpack it, and give the files."
            ) from None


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


def walk(location: Location, on_unreadable: OnUnreadable) -> Iterator[Location]:
    """The location itself if it is a file, or else the files under it in order of name."""
    return _walk(location, on_unreadable, ())


def _walk(
    location: Location, on_unreadable: OnUnreadable, above: tuple[str, ...]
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
        yield location
    elif (here := location.real_name()) not in above:  # a link may lead back up
        for name in in_natural_order(names):
            if not _CLUTTER.match(name):
                yield from _walk(location.child(name), on_unreadable, (*above, here))
