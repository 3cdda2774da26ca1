"""Text as numbered runs of characters between spaces, so that each is worked on only once.

The numbers, and what was learnt of each run, last from one text to the next. They only save work:
no result depends on them.
"""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from topicalign.features.tokens.run_table import RunTable, locate_runs
from topicalign.numeric.arrays import Ints
from topicalign.numeric.compiled import count_text, text_kernel

# Distinct runs that are remembered of a language: the words of several books, in about 20 MB.
CAPACITY = 1 << 17
LANGUAGES, THREADS = 8, 4

Memory = TypeVar("Memory")


class Rows(NamedTuple):
    """Row `r` is `values[offsets[r]:offsets[r + 1]]`."""

    offsets: Ints
    values: Ints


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
        offsets = np.zeros(len(runs.rows.offsets), np.int64)
        _count_values(*runs.rows, ends, offsets)
        translated = np.empty(offsets[-1] + 1, np.int32)
        _copy_values(runs.rows.values, ends, values, translated)
        return Rows(offsets, translated[:-1])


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


@text_kernel
def _count_values(run_offsets: Ints, ids: Ints, ends: Ints, offsets: Ints) -> None:
    total = 0
    for row in range(1, len(offsets)):
        for i in range(run_offsets[row - 1], run_offsets[row]):
            total += ends[ids[i] + 1] - ends[ids[i]] - 1
        offsets[row] = total


@text_kernel
def _copy_values(ids: Ints, ends: Ints, values: Ints, copied: Ints) -> None:
    """Most runs have one value, so one is copied unasked. `copied` has a spare place for that."""
    filled = 0
    for i in range(len(ids)):
        first, end = ends[ids[i]] + 1, ends[ids[i] + 1]
        copied[filled] = values[first]
        for j in range(1, end - first):
            copied[filled + j] = values[first + j]
        filled += end - first
