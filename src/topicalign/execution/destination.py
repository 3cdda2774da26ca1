"""A file of records, on this machine or behind an fsspec URL, that appears only when whole."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO
from uuid import uuid4

from topicalign.atomic import PRIVATE_FILE, PRIVATE_FOLDER, replacing
from topicalign.documents.locations import LocalFile, locate
from topicalign.errors import OptionError, TopicAlignError, unwritable, without_secrets
from topicalign.execution.records import Record
from topicalign.text.json_lines import json_line

SUFFIXES = (".jsonl", ".parquet")


class PartsRemovedError(TopicAlignError):
    """Work that this run had saved is no longer there."""


def encoded(record: Record) -> bytes:
    return f"{json_line(record)}\n".encode()


def decoded(lines: bytes) -> Iterator[Record]:
    return map(json.loads, lines.splitlines())


class Destination:
    """The file, and a hidden folder beside it that holds its parts until it is whole."""

    def __init__(self, name: str) -> None:
        import fsspec

        self.name = without_secrets(name)
        self._suffix = PurePosixPath(name).suffix.lower()
        if self._suffix not in SUFFIXES:
            raise OptionError(f"output must end in {' or '.join(SUFFIXES)}, unlike {self.name!r}.")
        location = locate(name.removeprefix("file://"))
        self._local = location.path if isinstance(location, LocalFile) else None
        if self._local:
            self._system, self._path = fsspec.filesystem("file"), self._local.as_posix()
        else:
            try:
                self._system, self._path = fsspec.url_to_fs(name)
            except (ImportError, ValueError) as error:
                raise TopicAlignError(
                    f"{self.name}: this kind of URL cannot be opened ({error})."
                ) from error
        parent, slash, file = self._path.rpartition("/")
        self._folder = f"{parent}{slash}.{file}.parts"
        self._draft = f"draft-{uuid4().hex}"

    def check(self) -> None:
        """Fail now, not after the work, if nothing can be written here."""
        with self._blamed():
            self._make_folder()
            self._system.pipe_file(self._part(self._draft), b"")
        self.remove_parts([self._draft])

    @contextmanager
    def existing(self) -> Iterator[IO[bytes] | None]:
        """The file that publishing would replace, if there is one with anything in it."""
        with self._blamed():
            self._system.invalidate_cache()
            if self._system.isfile(self._path) and self._system.size(self._path):
                with self._system.open(self._path, "rb") as stream:
                    yield stream
            else:
                yield None

    def part_names(self) -> list[str]:
        """Those of every run, and drafts."""
        with self._blamed(), suppress(FileNotFoundError):
            paths = self._system.ls(self._folder, detail=False, refresh=True)
            return sorted({PurePosixPath(path).name for path in paths})
        return []

    def read_part(self, name: str) -> bytes:
        with self._blamed(), self._shared():
            return bytes(self._system.cat_file(self._part(name)))

    def write_part(self, name: str, lines: bytes) -> None:
        with self._blamed(), self._through_draft(self._part(name)) as stream:
            stream.write(lines)

    def remove_parts(self, names: Iterable[str]) -> None:
        with self._blamed():
            for name in names:
                with suppress(FileNotFoundError):
                    self._system.rm_file(self._part(name))
            if not self.part_names():
                self._clear()

    def publish(self, parts: Iterable[bytes]) -> None:
        """Write the file from runs of JSON lines, and then remove the folder of parts."""
        with self._blamed():
            with self._whole_file() as stream:
                if self._suffix == ".parquet":
                    from topicalign.execution.parquet import write_parquet

                    write_parquet(map(decoded, parts), stream)
                else:
                    for lines in parts:
                        stream.write(lines)
            self._clear()

    def _part(self, name: str) -> str:
        return f"{self._folder}/{name}"

    def _make_folder(self) -> None:
        if self._local:
            Path(self._folder).mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        else:
            self._system.makedirs(self._folder, exist_ok=True)

    def _clear(self) -> None:
        with suppress(OSError):  # another run may be removing it, or adding to it
            self._system.rm(self._folder, recursive=True)

    @contextmanager
    def _whole_file(self) -> Iterator[IO[bytes]]:
        if self._local:
            with replacing(self._local) as draft, draft.open("wb") as stream:
                yield stream
        else:
            with self._through_draft(self._path) as stream:
                yield stream

    @contextmanager
    def _through_draft(self, path: str) -> Iterator[IO[bytes]]:
        self._make_folder()
        draft = self._part(self._draft)
        try:
            with self._shared():
                with self._system.open(draft, "wb") as stream:
                    if self._local:
                        Path(draft).chmod(PRIVATE_FILE)
                    yield stream
                    if self._local:  # a later run trusts a part by its name
                        stream.flush()
                        os.fsync(stream.fileno())
                self._system.mv(draft, path)
        except OSError:
            with suppress(TopicAlignError):
                self.remove_parts([self._draft])  # on a full disk, it holds the last free space
            raise

    @contextmanager
    def _shared(self) -> Iterator[None]:
        """A run that finishes removes the folder of parts, whoever else is using it."""
        try:
            yield
        except FileNotFoundError as error:
            raise PartsRemovedError(
                f"{self.name}: this run's saved parts are gone. Another run with the same output "
                "finished first, or they were deleted. Give each run its own output."
            ) from error

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (OSError, NotImplementedError) as error:
            raise unwritable(self.name, error) from error
