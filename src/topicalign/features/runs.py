"""Text as numbered runs of characters between spaces, so that each is worked on only once.

The numbers, and what was learnt of each run, last from one text to the next. They only save work:
no result depends on them.
"""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, TypeVar

import numpy as np

from topicalign.arrays import Ints
from topicalign.compiled import kernel

# Distinct runs that are remembered: the words of several books, in about 40 MB.
CAPACITY = 1 << 17
CHARACTERS_A_RUN = 16

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])
_SPACE, _NEWLINE, _RETURN = map(ord, " \n\r")
_HYPHENS = tuple(map(ord, "-\u2010\u00ad"))
_FNV_PRIME, _GOLDEN_RATIO = np.uint64(0x100000001B3), np.uint64(0x9E3779B97F4A7C15)

Memory = TypeVar("Memory")


class _Table:
    """A hash table of runs. Run `i` is `pool[bounds[i]:bounds[i + 1]]`, with a space at its end."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.slots = np.zeros(2 * capacity, np.int32)
        self.bounds = np.zeros(capacity + 1, np.int64)
        self.pool = np.empty(CHARACTERS_A_RUN * capacity, np.uint32)
        self.runs: list[str] = []
        self.memories: dict[object, Any] = {}

    def number(self, codes: Ints, spans: Ints) -> "Runs | None":
        """None if the table fills up, which leaves it unusable."""
        known = len(self.runs)
        count, offsets, ids = _number(codes, spans, self.slots, self.bounds, self.pool, known)
        if count < 0:
            return None
        if count > known:
            new = self.pool[self.bounds[known] : self.bounds[count] - 1]
            self.runs += str(new.data, "utf-32-le", "surrogatepass").split(" ")
        return Runs(offsets, ids, self)


@dataclass(frozen=True)
class Runs:
    """Row `r` is the runs `ids[offsets[r]:offsets[r + 1]]`.

    A hyphen at the end of a line ends no run: the run goes on after one line feed.
    """

    offsets: Ints
    ids: Ints
    table: _Table

    def memory(self, key: object, create: Callable[[], Memory]) -> Memory:
        """An object that lives as long as these numbers do."""
        if key not in self.table.memories:
            self.table.memories[key] = create()
        remembered: Memory = self.table.memories[key]
        return remembered

    def translate(
        self, key: object, work: Callable[[list[str]], tuple[Iterable[int], Iterable[int]]]
    ) -> tuple[Ints, Ints]:
        """(`spans`, `values`), where run `i` stands for `values[spans[i, 0]:spans[i, 1]]`.

        `work` takes the runs that are new under this key, and gives how many values each has, and
        all the values.
        """
        # Values start at 1, so that an end of 0 marks a run that is not translated yet.
        spans, values = self.memory(
            key, lambda: (np.zeros((self.table.capacity, 2), np.int32), array("i", [0]))
        )
        new = _claim_new(self.ids, spans)
        if len(new):
            counts, added = work(list(map(self.table.runs.__getitem__, new.tolist())))
            bounds = np.fromiter(accumulate(counts, initial=len(values)), np.int32)
            values.fromlist(list(added))
            _set_spans(spans, new, bounds)
        return spans, np.frombuffer(values, np.int32)


# A table is lent to one thread at a time, and one that an error interrupted is never returned.
_IDLE: deque[_Table] = deque(maxlen=4)


@contextmanager
def find_runs(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Runs]:
    """The runs of each span. Keep nothing of them beyond the `with` block."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    rows = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2)
    try:
        table = _IDLE.pop()
    except IndexError:
        table = _Table(CAPACITY)
    while (runs := table.number(codes, rows)) is None:
        table = _Table(CAPACITY if table.runs else 4 * table.capacity)
    yield runs
    if table.capacity == CAPACITY:
        _IDLE.append(table)


def forget_runs() -> None:
    """Return to the state of a new process."""
    _IDLE.clear()


@kernel
def _claim_new(ids: Ints, spans: Ints) -> Ints:
    """The distinct `ids` that have no span yet."""
    new = np.empty(len(ids), np.int32)
    count = 0
    for run in ids:
        if spans[run, 1] == 0:
            spans[run, 1] = 1
            new[count] = run
            count += 1
    return new[:count]


@kernel
def _set_spans(spans: Ints, new: Ints, bounds: Ints) -> None:
    for i in range(len(new)):
        spans[new[i], 0], spans[new[i], 1] = bounds[i], bounds[i + 1]


@kernel
def _number(
    codes: Ints, spans: Ints, slots: Ints, bounds: Ints, pool: Ints, n_distinct: int
) -> tuple[int, Ints, Ints]:
    """Add new runs to the table. Returns its size, or -1 if it is full, and the rows of runs."""
    room = n_runs = 0
    for row in range(len(spans)):
        room += max(min(spans[row, 1], len(codes)) - max(spans[row, 0], 0) + 1, 0) // 2
    offsets, ids = np.zeros(len(spans) + 1, np.int64), np.empty(room, np.int32)
    mask = len(slots) - 1
    for row in range(len(spans)):
        position, end = max(spans[row, 0], 0), min(spans[row, 1], len(codes))
        if bounds[n_distinct] + end - position >= len(pool):
            return -1, offsets, ids
        while position < end:
            first = last = bounds[n_distinct]
            digest = np.uint64(0)
            while position < end:
                code = codes[np.uint64(position)]
                position += 1
                if _IS_SPACE[min(code, np.uint32(_LAST_SPACE + 1))]:
                    if last == first or pool[last - 1] not in _HYPHENS:
                        break
                    wraps = code in (_NEWLINE, _RETURN)
                    while position < end and _IS_SPACE[min(codes[position], _LAST_SPACE + 1)]:
                        wraps |= codes[position] in (_NEWLINE, _RETURN)
                        position += 1
                    if not wraps or position == end:
                        break
                    code = np.uint32(_NEWLINE)
                pool[np.uint64(last)] = code
                last += 1
                digest = (digest ^ np.uint64(code)) * _FNV_PRIME
            if last == first:
                continue
            pool[last] = _SPACE
            slot = np.int64(digest * _GOLDEN_RATIO >> np.uint64(32)) & mask
            while slots[slot]:
                here, there = first, bounds[slots[slot] - 1]
                while here <= last and pool[np.uint64(here)] == pool[np.uint64(there)]:
                    here, there = here + 1, there + 1
                if here > last:
                    break
                slot = (slot + 1) & mask
            if not slots[slot]:
                n_distinct += 1
                if n_distinct == len(bounds):
                    return -1, offsets, ids
                slots[slot], bounds[n_distinct] = n_distinct, last + 1
            ids[n_runs] = slots[slot] - 1
            n_runs += 1
        offsets[row + 1] = n_runs
    return n_distinct, offsets, ids[:n_runs]
