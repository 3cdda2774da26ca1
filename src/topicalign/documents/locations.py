"""Files and folders, on this machine or behind an fsspec URL."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError, OnUnreadable, blamed_on
from topicalign.errors import TopicAlignError, UnreadableError, missing_extra

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+]+(?:://|::)")
# Hidden files, Office's lock files, and what Windows and macOS leave in folders.
_CLUTTER = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx|_success)$", re.IGNORECASE)


@dataclass(frozen=True)
class LocalFile:
    """`name` is the path as given. `path` is absolute, so that any process finds the file."""

    name: str
    path: Path

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def is_folder(self) -> bool:
        return self.path.is_dir()

    def children(self) -> Iterator[tuple[str, "Location"]]:
        here = self.path.resolve()
        if any(parent.resolve() == here for parent in self.path.parents if ".." not in self.name):
            return  # a link back to a folder that is being read
        for name in sorted(entry.name for entry in self.path.iterdir()):
            path = self.path / name
            if path.is_file() or path.is_dir() or not path.exists():  # a pipe would never end
                yield name, LocalFile(_portable(Path(self.name, name)), path)


@dataclass(frozen=True)
class RemoteFile:
    name: str

    def open(self) -> IO[bytes]:
        system, path = self._resolve()
        return cast(IO[bytes], system.open(path, "rb"))

    def is_folder(self) -> bool:
        system, path = self._resolve()
        return bool(system.isdir(path))

    def children(self) -> Iterator[tuple[str, "Location"]]:
        system, path = self._resolve()
        entries = {entry.rstrip("/") for entry in system.ls(path, detail=False)}
        for entry in sorted(entries - {path.rstrip("/")}):
            name = PurePosixPath(entry).name
            yield name, RemoteFile(f"{self.name.removesuffix('/')}/{name}")

    def _resolve(self) -> tuple[Any, str]:
        try:
            import fsspec
        except ImportError:
            raise missing_extra("dask", f"Reading {self.name}") from None
        try:
            system, path = fsspec.url_to_fs(self.name)
        except (ImportError, ValueError) as error:
            raise ContentError(f"this kind of URL cannot be opened ({error}).") from None
        return system, path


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


def walk(location: Location, on_unreadable: OnUnreadable, depth: int = 0) -> Iterator[Location]:
    """The location itself if it is a file, or else the files under it in order of name."""
    try:
        with blamed_on(location.name):
            if not location.is_folder():
                yield location
            elif depth > DEEPEST_NESTING:
                raise ContentError(f"lies over {DEEPEST_NESTING} folders deep. Move it up.")
            else:
                for name, child in location.children():
                    if not _CLUTTER.match(name):
                        yield from walk(child, on_unreadable, depth + 1)
    except UnreadableError as error:
        on_unreadable(error)
