"""Text as numbered runs of characters between spaces, so that each is worked on only once.

The numbers, and what was learnt of each run, last from one text to the next. They only save work:
no result depends on them.
"""

import re
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from topicalign.numeric.arrays import Ints
from topicalign.numeric.compiled import count_text, text_kernel
from topicalign.numeric.vectors import ranges
from topicalign.text.words import RUN_END

# Distinct runs that are remembered of a language: the words of several books, in about 20 MB.
CAPACITY = 1 << 17
LANGUAGES, THREADS = 8, 4

Memory = TypeVar("Memory")

CHARACTERS_A_RUN = 16

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])
_END, _NEWLINE, _RETURN, _MINUS = map(ord, RUN_END + "\n\r-")
_HYPHEN, _SOFT_HYPHEN, _LAST_ASCII = 0x2010, 0xAD, 0x7F
_NEWLINES = re.compile("\n\n+")
# A digest reads a run as a numeral. That of a short ASCII run is exact, which spares a comparison.
_BASE, _EXACT_LENGTH, _INEXACT = 131, 8, 1 << 62
_GOLDEN_RATIO = -0x61C8864680B583EB


class Rows(NamedTuple):
    """Row `r` is `values[offsets[r]:offsets[r + 1]]`."""

    offsets: Ints
    values: Ints


class RunTable:
    """Run `i` is `pool[bounds[i]:bounds[i + 1]]`, with `RUN_END` at its end.

    A hyphen at the end of a line ends no run: the run goes on after a line feed.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 0
        self._slots = np.zeros(2 * capacity, np.int32)
        self._digests = np.empty(capacity, np.int64)
        self._bounds = np.zeros(capacity + 1, np.int64)
        self._pool = np.empty(CHARACTERS_A_RUN * capacity, np.uint32)

    def number(self, codes: Ints, found: Ints) -> Ints | None:
        """The number of each run that `locate_runs` found. None if the table fills up."""
        ids = np.empty(len(found), np.int32)
        size = _number(
            codes, found, self._slots, self._digests, self._bounds, self._pool, self.size, ids
        )
        if size < 0:
            return None
        self.size = size
        return ids

    def text_from(self, first: int) -> str:
        """The runs from this number on, each followed by `RUN_END`."""
        codes = self._pool[self._bounds[first] : self._bounds[self.size]]
        text = str(codes.data, "utf-32-le", "surrogatepass")
        return _NEWLINES.sub("\n", text) if "\n" in text else text


def locate_runs(text: str, spans: Ints) -> tuple[Ints, Ints, Ints]:
    """(`codes`, `offsets`, `found`): span `s` has the runs `found[offsets[s]:offsets[s + 1]]`.

    A row of `found` is a run's start and end in `codes`, and its digest. Spans do not overlap.
    """
    codes = np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)
    offsets = np.zeros(len(spans) + 1, np.int64)
    found = np.empty(((len(codes) + len(spans)) // 2 + 1, 3), np.int64)
    _locate(codes, spans, offsets, found)
    return codes, offsets, found[: offsets[-1]]


@text_kernel
def _locate(codes: Ints, spans: Ints, offsets: Ints, found: Ints) -> None:
    """Every step writes a row, and a space keeps it: a branch there would be mispredicted."""
    n = end = 0
    for row in range(len(spans)):
        start = wide = joined = max(spans[row, 0], end)
        end, digest = max(min(spans[row, 1], len(codes)), start), 0
        for position in range(start, end + 1):
            code: Any = np.int64(codes[np.uint64(position)]) if position < end else _END
            is_end = _IS_SPACE[np.uint64(min(code, _LAST_SPACE + 1))] & (position >= joined)
            is_long = (position - start > _EXACT_LENGTH) | (wide > start)
            found[n, 0], found[n, 1], found[n, 2] = start, position, digest | _INEXACT * is_long
            n += is_end & (position > start)
            start = max(start, (position + 1) * is_end)
            digest = (digest * _BASE + code + 1) * (not is_end)
            if code > _LAST_ASCII or code == _MINUS:
                wide = position + 1
                if code == _MINUS or code == _HYPHEN or code == _SOFT_HYPHEN:  # noqa: SIM109
                    joined = _join_lines(codes, position + 1, end)
        offsets[row + 1] = n


@text_kernel
def _join_lines(codes: Ints, start: int, end: int) -> int:
    """If the spaces at `start` hold a line's end, make them line feeds and return their end."""
    stop, wraps = start, False
    while stop < end and codes[stop] <= _LAST_SPACE and _IS_SPACE[codes[stop]]:
        wraps |= (codes[stop] == _NEWLINE) | (codes[stop] == _RETURN)
        stop += 1
    if not wraps or stop == end:
        return start
    for position in range(start, stop):
        codes[position] = _NEWLINE
    return stop


@text_kernel
def _number(
    codes: Ints,
    found: Ints,
    slots: Ints,
    digests: Ints,
    bounds: Ints,
    pool: Ints,
    size: int,
    ids: Ints,
) -> int:
    """Fill `ids`, adding new runs to the table. Returns its size, or -1 if it is full."""
    mask = len(slots) - 1
    for k in range(len(found)):
        start, length, digest = found[k, 0], found[k, 1] - found[k, 0], found[k, 2]
        slot = digest * _GOLDEN_RATIO >> 32 & mask
        while slots[slot]:
            run = slots[slot] - 1
            if digests[run] == digest:
                if not digest & _INEXACT:
                    break
                same, first = 0, bounds[run]
                while same < length and pool[first + same] == codes[start + same]:
                    same += 1
                if same == length and pool[first + same] == _END:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            first = bounds[size]
            if size == len(digests) or first + length >= len(pool):
                return -1
            for i in range(length):
                pool[first + i] = codes[start + i]
            pool[first + length], digests[size] = _END, digest
            size += 1
            slots[slot], bounds[size] = size, first + length + 1
        ids[k] = slots[slot] - 1
    return size


class Runs(NamedTuple):
    rows: Rows
    table: RunTable
    memories: dict[object, Any]

    def memory(self, create: Callable[[], Memory]) -> Memory:
        """What `create` makes, which then lives as long as these numbers do."""
        if create not in self.memories:
            self.memories[create] = create()
        remembered: Memory = self.memories[create]
        return remembered


class Translation:
    """The numbers, such as those of words or tokens, that each run of one table stands for."""

    def __init__(self) -> None:
        self._values, self._ends = array("i"), array("q", [-1])

    def translate(self, runs: Runs, work: Callable[[str], Ints]) -> Rows:
        """`work` turns the text of new runs into int32 numbers, one of which means `RUN_END`."""
        if (known := len(self._ends) - 1) < runs.table.size:
            new = work(runs.table.text_from(known))
            self._ends.frombytes(((new == new[-1]).nonzero()[0] + len(self._values)).tobytes())
            self._values.frombytes(new.tobytes())
        ends, values = np.frombuffer(self._ends, np.int64), np.frombuffer(self._values, np.int32)
        starts = ends[runs.rows.values] + 1
        lengths = ends[1:][runs.rows.values] - starts
        offsets = np.append(0, lengths.cumsum())[runs.rows.offsets]
        return Rows(offsets, values[ranges(starts, lengths)])


@contextmanager
def find_runs(text: str, spans: Iterable[tuple[int, int]], language: str = "") -> Iterator[Runs]:
    """The runs of each span. Keep nothing of them beyond the `with` block."""
    rows = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2)
    count_text(len(text))
    codes, offsets, found = locate_runs(text, rows)
    idle = _idle_tables(language)
    try:
        table, memories = idle.pop()
    except IndexError:
        table, memories = RunTable(CAPACITY), {}
    while (ids := table.number(codes, found)) is None:
        table, memories = RunTable(CAPACITY if table.size else 4 * table.capacity), {}
    del codes, found  # the largest arrays that a long text needs
    yield Runs(Rows(offsets, ids), table, memories)
    if table.capacity == CAPACITY:
        idle.append((table, memories))


@lru_cache(maxsize=LANGUAGES)
def _idle_tables(language: str) -> deque[tuple[RunTable, dict[object, Any]]]:
    """A table is lent to one thread at a time, and one that an error interrupted never returns."""
    return deque(maxlen=THREADS)


def forget_runs() -> None:
    """Return to the state of a new process."""
    _idle_tables.cache_clear()
