"""Saving a stream's records in parts, so that an interrupted run can go on from them.

A part's name holds its place, its number of records, and a digest of the run's options and of
the inputs behind those records. A later run uses a part only if it arrives at the same name.
It leaves the others until it has finished, so that a mistyped command destroys no work.
"""

import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import chain, islice, takewhile

from topicalign import progress
from topicalign.documents.locations import LocalFile, Location, RemoteFile
from topicalign.documents.refusals import ContentError
from topicalign.documents.sources import linked_files
from topicalign.errors import TopicAlignError, UnreadableError
from topicalign.execution.destination import Destination, decoded, encoded
from topicalign.execution.mapping import Entry
from topicalign.execution.records import Record

# A part ends at the first of these. They bound memory, and the work that a crash can lose.
PART_RECORDS = 1000
PART_BYTES = 8_000_000
PART_SECONDS = 5.0

_PART_NAME = re.compile(r"(?P<place>\d+)-(?P<length>\d{1,4})-\w+")


class Parts:
    """`recipe` is everything, other than the documents, on which the records depend."""

    def __init__(self, destination: Destination, recipe: str) -> None:
        self._destination = destination
        self._recipe = recipe
        self._names: list[str] = []

    def records(
        self, listed: Iterator[Entry], make: Callable[[Iterable[Entry]], Iterator[Record]]
    ) -> Generator[Record]:
        """A record an entry: first those that were saved, then those that `make` gives."""
        unsaved = self._keep_matching(listed)
        for name in self._names:
            yield from decoded(self._destination.read_part(name))
        marks: deque[str] = deque()

        def marked(entry: Entry) -> Entry:
            marks.append(fingerprint(entry))
            return entry

        made = make(map(marked, chain(unsaved, listed)))
        yield from self._saved((marks.popleft(), record) for record in made)

    def publish(self) -> None:
        """Join the parts into the output. Call it only once `records` is exhausted."""
        names = progress.track(self._names, "Writing", len(self._names))
        self._destination.publish(map(self._destination.read_part, names))

    def count_saved(self) -> int:
        """How many of this run's records a later run would find."""
        try:
            present = set(self._destination.part_names())
        except TopicAlignError:
            return 0
        return sum(int(name.split("-")[1]) for name in takewhile(present.__contains__, self._names))

    def discard(self) -> None:
        """Remove this run's parts, and leave those of other runs."""
        self._destination.remove_parts(self._names)

    def _name(self, marks: Sequence[str]) -> str:
        return f"{len(self._names)}-{len(marks)}-{digest([self._recipe, *marks])}"

    def _keep_matching(self, listed: Iterator[Entry]) -> list[Entry]:
        """Keep the leading parts that still hold. Return the entries taken beyond them."""
        found = set(self._destination.part_names())
        lengths: defaultdict[int, set[int]] = defaultdict(set)
        for name in filter(None, map(_PART_NAME.fullmatch, found)):
            lengths[int(name["place"])].add(int(name["length"]))
        ahead: list[Entry] = []
        done = 0
        while choices := lengths[len(self._names)]:
            ahead += islice(listed, max(0, max(choices) - len(ahead)))
            marks = [fingerprint(entry) for entry in ahead]
            length = max((n for n in choices if self._name(marks[:n]) in found), default=0)
            if not length:
                progress.notice("The inputs or options have changed, so saved work is done again.")
                break
            self._names.append(self._name(marks[:length]))
            done += len(marks[:length])
            del ahead[:length]
        if done:
            progress.notice(f"Resuming: an earlier run finished {done:,} of the documents.")
        return ahead

    def _saved(self, made: Iterable[tuple[str, Record]]) -> Iterator[Record]:
        held: list[tuple[str, bytes]] = []
        size, deadline = 0, time.monotonic() + PART_SECONDS
        try:
            for mark, record in made:
                held.append((mark, line := encoded(record)))
                size += len(line)
                if len(held) >= PART_RECORDS or size >= PART_BYTES or time.monotonic() > deadline:
                    self._save(held)
                    size, deadline = 0, time.monotonic() + PART_SECONDS
                yield record
        finally:
            if held:
                self._save(held)

    def _save(self, held: list[tuple[str, bytes]]) -> None:
        marks, lines = zip(*held, strict=True)
        held.clear()
        name = self._name(marks)
        self._destination.write_part(name, b"".join(lines))
        self._names.append(name)


def digest(parts: Iterable[str]) -> str:
    return blake2b(ascii(list(parts)).encode(), digest_size=16).hexdigest()


def fingerprint(entry: Entry) -> str:
    """A table's row is known by its content, a file and its style sheets by size and time."""
    if isinstance(entry, UnreadableError):
        return digest([str(entry)])
    content = entry.content
    mark = stamp(content) if isinstance(content, LocalFile | RemoteFile) else repr(content)
    if isinstance(content, LocalFile):
        mark += "".join(map(stamp, linked_files(content)))
    return digest([entry.id, entry.language or "", mark, *(["ocr"] if entry.ocr else [])])


def stamp(file: Location) -> str:
    try:
        if isinstance(file, LocalFile):
            status = file.path.stat()
            return f"{file.path} {status.st_size} {status.st_mtime_ns} {status.st_mode}"
        return file.stamp()
    except (OSError, ContentError) as error:  # reading it will say more
        return type(error).__name__
