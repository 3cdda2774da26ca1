"""Taking a dropped file into the folder, without ever replacing one."""

import filecmp
import os
import re
import shutil
from collections.abc import AsyncIterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool

from topicalign.documents.limits import LARGEST_DOCUMENT, MEGABYTE
from topicalign.documents.locations import is_clutter
from topicalign.documents.refusals import printable
from topicalign.errors import TopicAlignError, unwritable
from topicalign.servers.folder import Folder

_NOT_IN_A_NAME = re.compile(r"[/\\\x00-\x1f]" + r'|[:*?"<>|]' * (os.name == "nt"))


@contextmanager
def scratch(folder: Folder, name: str) -> Iterator[Path]:
    """A hidden, private place within the folder. `name` is what a failure is blamed on."""
    try:
        with TemporaryDirectory(prefix=".topicalign-", dir=folder.root) as place:
            yield Path(place)
    except OSError as error:
        raise unwritable(printable(name), error) from error


async def receive(folder: Folder, name: str, chunks: AsyncIterable[bytes]) -> str:
    """Return the name that the file has there. It appears whole, or not at all."""
    if not name.strip() or _NOT_IN_A_NAME.search(name) or is_clutter(name):
        raise TopicAlignError(f"{printable(name)}: is no name for a document. Rename the file.")
    with scratch(folder, name) as place:
        with (draft := place / "upload").open("wb") as stream:
            async for chunk in chunks:
                if stream.tell() + len(chunk) > LARGEST_DOCUMENT:
                    limit = f"{LARGEST_DOCUMENT // MEGABYTE} MB"
                    raise TopicAlignError(f"{printable(name)}: is over {limit}. Split it.")
                stream.write(chunk)
            stream.flush()
            await run_in_threadpool(os.fsync, stream.fileno())
        return await run_in_threadpool(_placed, draft, folder.root, PurePosixPath(name))


def _placed(draft: Path, root: Path, name: PurePosixPath) -> str:
    for copy in count(1):
        target = root / (name if copy == 1 else f"{name.stem} ({copy}){name.suffix}")
        try:
            _create(target, draft)
        except FileExistsError:
            if target.is_symlink() or not filecmp.cmp(draft, target, shallow=False):
                continue
        break
    return target.name


def _create(target: Path, draft: Path) -> None:
    try:
        target.hardlink_to(draft)
    except FileExistsError:
        raise
    except OSError:  # not every file system has hard links
        with target.open("xb") as stream, draft.open("rb") as source:
            shutil.copyfileobj(source, stream)
