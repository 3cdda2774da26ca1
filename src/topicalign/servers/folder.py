"""The one folder that a server may read and write, and its documents, each read once."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from topicalign import iter_documents
from topicalign.documents.document import Document
from topicalign.documents.ids import Ids
from topicalign.documents.locations import LocalFile, locate, walk
from topicalign.documents.refusals import ContentError, printable
from topicalign.documents.sources import linked_files
from topicalign.errors import TopicAlignError, UnreadableError
from topicalign.results.passages import Skipped

# What `serve` saves. Reading a folder leaves these out: see `documents/locations.py`.
CHECKLIST, CORRECTIONS = "topicalign-checklist.toml", "topicalign-corrections.jsonl"

_LEADS_OUT = "leads out of the folder that is served. Copy the file into it."


@dataclass(frozen=True)
class Contents:
    """Ids and paths are relative to the folder, as those of a command that is run within it."""

    documents: tuple[Document, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def state(self) -> tuple[object, ...]:
        return *((document.id, hash(document.text)) for document in self.documents), self.skipped


@dataclass(frozen=True)
class _Reading:
    """A file's documents, with the state of the file and of its style sheets at the time."""

    stamps: Mapping[LocalFile, object]
    contents: Contents

    @property
    def holds(self) -> bool:
        return all(_stamp(file) == stamp for file, stamp in self.stamps.items())


@dataclass(frozen=True)
class _Confined(LocalFile):
    """The walk asks each entry for its names first, and so never goes through a link out."""

    root: Path

    def names(self) -> list[str] | None:
        if not _is_within(self.path, self.root):
            raise ContentError(_LEADS_OUT)
        if self.path.exists() and not (self.path.is_file() or self.path.is_dir()):
            raise ContentError("is neither a file nor a folder. Remove the link.")
        return super().names()

    def child(self, name: str) -> "_Confined":
        plain = super().child(name)
        return _Confined(plain.name, plain.path, self.root)


def _is_within(path: Path, root: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(root)


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(path))
        if not self.root.is_dir():
            name = printable(Path(path).as_posix())
            raise TopicAlignError(f"{name}: is not a folder. Name one, or make it first.")
        self._read: dict[str, _Reading] = {}

    def path(self, name: str) -> Path:
        """The place of a file, which need not exist. One outside is refused, links included."""
        if "\0" in name or not _is_within(self.root / name, self.root):
            raise TopicAlignError(f"{printable(name)}: {_LEADS_OUT}")
        return self.root / name

    def relative(self, message: str) -> str:
        """A message that names files as their ids do."""
        return message.replace(self.root.as_posix() + "/", "")

    def contents(
        self, track: Callable[[list[LocalFile]], Iterable[LocalFile]] = lambda files: files
    ) -> Contents:
        """As it now is. Only new and changed files are read, and `track` may count or stop those.

        A file that has not changed gives the very same `Document` again.
        """
        errors: list[UnreadableError] = []
        found = walk(_Confined(".", self.root, self.root), errors.append)
        files = {file.name: file for file in found if isinstance(file, LocalFile)}
        self._read = read = {name: x for name, x in self._read.items() if name in files and x.holds}
        for file in track([file for name, file in files.items() if name not in read]):
            stamps = {file: _stamp(file)}  # taken first, so that a change meanwhile is not missed
            stamps |= {sheet: _stamp(sheet) for sheet in linked_files(file)}
            read[file.name] = _Reading(stamps, self._contents_of(file))
        parts = [read[name].contents for name in files if name in read]
        with closing(Ids()) as ids:  # two tables may use one id
            documents = tuple(_named(d, ids.claim(d.id)) for part in parts for d in part.documents)
        unlisted = (Skipped(error.path, error.cause) for error in errors)
        return Contents(documents, (*unlisted, *(s for part in parts for s in part.skipped)))

    def _contents_of(self, file: LocalFile) -> Contents:
        errors: list[UnreadableError] = []
        try:
            documents = list(iter_documents(file.path, on_unreadable=errors.append))
        except TopicAlignError as error:
            return Contents(skipped=(Skipped(file.name, str(error)),))
        prefix = locate(self.root).name.rstrip("/") + "/"
        return Contents(
            tuple(_named(d, d.id.removeprefix(prefix)) for d in documents),
            tuple(Skipped(e.path.removeprefix(printable(prefix)), e.cause) for e in errors),
        )


def _stamp(file: LocalFile) -> tuple[object, ...]:
    try:
        status = file.path.stat()
    except OSError:
        return (file.name,)
    return file.name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _named(document: Document, id: str) -> Document:
    return document if document.id == id else replace(document, id=id)
