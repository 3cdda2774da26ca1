"""Text as numbered runs of characters between spaces, so that each is looked up only once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.arrays import Bools, Ints
from topicalign.compiled import kernel

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])
_SPACE, _NEWLINE, _RETURN = map(ord, " \n\r")
_HYPHENS = tuple(map(ord, "-\u2010\u00ad"))
_FNV_PRIME, _GOLDEN_RATIO = np.uint64(0x100000001B3), np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Runs:
    """Row `r` reads `distinct[i] for i in ids[offsets[r]:offsets[r + 1]]`. Runs are numbered as met.

    A hyphen at the end of a line ends no run: the run goes on after one line feed.
    """

    distinct: list[str]
    offsets: Ints
    ids: Ints


def find_runs(text: str, spans: Ints) -> Runs:
    """One row for each (start, end) of `spans`."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    spans = np.minimum(np.maximum(spans, 0), len(codes))
    room = int(np.maximum(spans[:, 1] - spans[:, 0], 0).sum()) + len(spans) + 1
    offsets = np.zeros(len(spans) + 1, np.int64)
    ids, pool = np.empty(room // 2, np.int32), np.empty(room, np.uint32)
    slots = np.zeros(1 << min(room // 4, 1 << 15).bit_length(), np.int32)
    while (used := _number_runs(codes, spans, _IS_SPACE, slots, offsets, ids, pool)) < 0:
        slots = np.zeros(4 * len(slots), np.int32)
    distinct = str(pool[:used].data, "utf-32-le", "surrogatepass").split(" ")[:-1]
    return Runs(distinct, offsets, ids[: offsets[-1]])


def runs_of(texts: Sequence[str]) -> Runs:
    """One row a text."""
    bounds = bounds_of(texts)
    spans = np.empty((len(texts), 2), np.int64)
    spans[:, 0], spans[:, 1] = bounds[:-1], bounds[1:]
    return find_runs("".join(texts), spans)


def bounds_of(parts: Sequence[str | bytes]) -> Ints:
    """Where each part starts once they are joined, and where the last one ends."""
    bounds = np.zeros(len(parts) + 1, np.int64)
    np.add.accumulate(np.fromiter(map(len, parts), np.int64, len(parts)), out=bounds[1:])
    return bounds


@kernel
def _number_runs(
    codes: Ints, spans: Ints, is_space: Bools, slots: Ints, offsets: Ints, ids: Ints, pool: Ints
) -> int:
    """Fill `offsets` and `ids`, and `pool` with the distinct runs, a space after each.

    `slots` is an empty hash table. Returns how much of `pool` is used, or -1 if `slots` is too small.
    """
    bounds = np.zeros(len(slots) // 2 + 1, np.int64)
    n_distinct = n_runs = 0
    mask = len(slots) - 1
    for row in range(len(spans)):
        position, end = spans[row, 0], spans[row, 1]
        while position < end:
            first = last = bounds[n_distinct]
            digest = np.uint64(0)
            while position < end:
                code = codes[position]
                position += 1
                if is_space[min(code, _LAST_SPACE + 1)]:
                    if last == first or pool[last - 1] not in _HYPHENS:
                        break
                    wraps = code in (_NEWLINE, _RETURN)
                    while position < end and is_space[min(codes[position], _LAST_SPACE + 1)]:
                        wraps |= codes[position] in (_NEWLINE, _RETURN)
                        position += 1
                    if not wraps or position == end:
                        break
                    code = np.uint32(_NEWLINE)
                pool[last] = code
                last += 1
                digest = (digest ^ np.uint64(code)) * _FNV_PRIME
            if last == first:
                continue
            pool[last] = _SPACE
            slot = np.int64(digest * _GOLDEN_RATIO >> np.uint64(32)) & mask
            while slots[slot]:
                here, there = first, bounds[slots[slot] - 1]
                while here <= last and pool[here] == pool[there]:
                    here, there = here + 1, there + 1
                if here > last:
                    break
                slot = (slot + 1) & mask
            if not slots[slot]:
                n_distinct += 1
                if n_distinct == len(bounds):
                    return -1
                slots[slot], bounds[n_distinct] = n_distinct, last + 1
            ids[n_runs] = slots[slot] - 1
            n_runs += 1
        offsets[row + 1] = n_runs
    return int(bounds[n_distinct])
