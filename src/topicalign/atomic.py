"""Writing a file so that a failure, or a loss of power, leaves the old one or the new one whole."""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from topicalign.errors import unwritable

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
_DRAFT = ".topicalign-{}.part"
_SECONDS_TO_LOCK = 60  # a younger draft that is empty may not have been locked yet


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft beside `path` that only its owner can read, and move it there on success."""
    target = Path(path).resolve()
    draft = target.with_name(_DRAFT.format(uuid4().hex))
    try:
        _clear_abandoned(target.parent)
        mode = stat.S_IMODE(target.stat().st_mode) if target.is_file() else _usual_mode(draft)
        draft.touch(PRIVATE_FILE, exist_ok=False)
        try:
            with draft.open("r+b") as held:
                with suppress(OSError):  # not every file system has locks
                    _lock(held.fileno())
                yield draft
                os.fsync(held.fileno())
                with suppress(PermissionError):  # nor modes
                    draft.chmod(mode)
                if sys.platform == "win32":  # which cannot rename an open file
                    held.close()
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(target.parent)
    except OSError as error:
        raise unwritable(Path(path), error) from error


def _usual_mode(unused: Path) -> int:
    """That of a new file here. Python can read the umask only by changing it, for all threads."""
    unused.touch(exist_ok=False)
    mode = stat.S_IMODE(unused.stat().st_mode)
    unused.unlink()
    return mode


def _clear_abandoned(folder: Path) -> None:
    """A living run's draft is locked, or on Windows open, and so stays."""
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):
            status = draft.stat()
            if status.st_size or time.time() - status.st_mtime > _SECONDS_TO_LOCK:
                with draft.open("r+b") as stream:
                    _lock(stream.fileno())
                draft.unlink()


def _lock(descriptor: int) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network disks cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
