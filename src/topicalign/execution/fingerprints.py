"""Telling whether an input is the one that an earlier run saw, without parsing it."""

from collections.abc import Iterable
from hashlib import blake2b

from topicalign.documents.locations import LocalFile, Location, RemoteFile
from topicalign.documents.refusals import ContentError
from topicalign.errors import UnreadableError
from topicalign.execution.mapping import Entry


def digest(parts: Iterable[str]) -> str:
    return blake2b(ascii(list(parts)).encode(), digest_size=16).hexdigest()


def fingerprint(entry: Entry) -> str:
    """A table's row is known by its content, and a file by its size and time of change."""
    if isinstance(entry, UnreadableError):
        return digest([str(entry)])
    content = entry.content
    mark = stamp(content) if isinstance(content, LocalFile | RemoteFile) else repr(content)
    return digest([entry.id, entry.language or "", mark, *(["ocr"] if entry.ocr else [])])


def stamp(file: Location) -> str:
    try:
        if isinstance(file, LocalFile):
            status = file.path.stat()
            return f"{file.path} {status.st_size} {status.st_mtime_ns} {status.st_mode}"
        return file.stamp()
    except (OSError, ContentError) as error:  # reading it will say more
        return type(error).__name__
