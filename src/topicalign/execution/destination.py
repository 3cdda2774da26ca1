"""A file of records, on this machine or behind an fsspec URL, that appears only when whole."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import IO

import fsspec

from topicalign.atomic import replacing
from topicalign.documents.locations import LocalFile, locate
from topicalign.errors import OptionError, TopicAlignError
from topicalign.execution.records import Kind, Record
from topicalign.text.json_lines import json_line

SUFFIXES = (".jsonl", ".parquet")
_DRAFT = "draft"


def encoded(record: Record) -> bytes:
    return f"{json_line(record)}\n".encode()


def decoded(lines: bytes) -> Iterator[Record]:
    return map(json.loads, lines.splitlines())


class Destination:
    """The file, and a hidden folder beside it that holds its parts until it is whole."""

    def __init__(self, name: str, kind: Kind = "segments") -> None:
        self.name = name
        self._kind = kind
        self._suffix = PurePosixPath(name).suffix.lower()
        if self._suffix not in SUFFIXES:
            raise OptionError(f"output must end in {' or '.join(SUFFIXES)}, unlike {name!r}.")
        location = locate(name)
        self._local = location.path if isinstance(location, LocalFile) else None
        if self._local:
            self._system, self._path = fsspec.filesystem("file"), self._local.as_posix()
        else:
            try:
                self._system, self._path = fsspec.url_to_fs(name)
            except (ImportError, ValueError) as error:
                raise TopicAlignError(
                    f"{name}: this kind of URL cannot be opened ({error})."
                ) from error
        parent, slash, file = self._path.rpartition("/")
        self._folder = f"{parent}{slash}.{file}.parts"

    def check(self) -> None:
        """Fail now, not after the work, if nothing can be written here."""
        with self._blamed():
            self._system.makedirs(self._folder, exist_ok=True)
            self._system.pipe_file(self._part(_DRAFT), b"")
        self.remove_parts([_DRAFT])

    def part_names(self) -> list[str]:
        with self._blamed(), suppress(FileNotFoundError):
            paths = self._system.ls(self._folder, detail=False, refresh=True)
            return sorted({PurePosixPath(path).name for path in paths} - {_DRAFT})
        return []

    def read_part(self, name: str) -> bytes:
        with self._blamed():
            return bytes(self._system.cat_file(self._part(name)))

    def write_part(self, name: str, lines: bytes) -> None:
        with self._blamed(), self._through_draft(self._part(name)) as stream:
            stream.write(lines)

    def remove_parts(self, names: Iterable[str]) -> None:
        with self._blamed():
            for name in names:
                self._system.rm_file(self._part(name))
            if not self.part_names():
                self._clear()

    def publish(self, parts: Iterable[bytes]) -> None:
        """Write the file from runs of JSON lines, and then remove the folder of parts."""
        with self._blamed():
            with self._whole_file() as stream:
                if self._suffix == ".parquet":
                    from topicalign.execution.parquet import write_parquet

                    write_parquet(map(decoded, parts), stream, self._kind)
                else:
                    for lines in parts:
                        stream.write(lines)
            self._clear()

    def _part(self, name: str) -> str:
        return f"{self._folder}/{name}"

    def _clear(self) -> None:
        with suppress(FileNotFoundError):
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
        self._system.makedirs(self._folder, exist_ok=True)
        with self._system.open(self._part(_DRAFT), "wb") as stream:
            yield stream
        self._system.mv(self._part(_DRAFT), path)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (OSError, NotImplementedError) as error:
            cause = getattr(error, "strerror", None) or str(error) or "it is read-only"
            raise TopicAlignError(
                f"{self.name}: cannot be written ({cause}). "
                "Check the path, its permissions and the free space."
            ) from error
