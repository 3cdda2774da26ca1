"""Asking PDFium one question about each of many things.

A page has thousands of letters. Through its usual binding a call costs several times what PDFium
spends on it, so these pass bare addresses, and let the answers land in one array.
"""

import ctypes
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat, starmap
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

_BATCH = 1024
# Shared, since only one thread at a time is in PDFium. An answer is four doubles at most.
_ANSWERS = (ctypes.c_double * (4 * _BATCH))()
_ANSWER_BYTES = np.frombuffer(memoryview(_ANSWERS), np.uint8)

reference: Callable[[int], Any] = ctypes.c_void_p.from_param  # an address, ready to be passed


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


def references(addresses: Iterable[int]) -> list[Any]:
    return list(map(reference, addresses))


@cache
def bare(name: str, returns: bool = True) -> Any:
    """PDFium's function of this name. It checks nothing: it takes small numbers, buffers and
    `reference`s, and gives an address in place of a pointer."""
    function = getattr(raw, name)
    is_pointer = function.restype and issubclass(function.restype, ctypes._Pointer)
    result = ctypes.c_size_t if is_pointer else function.restype
    signature = ctypes.PYFUNCTYPE(result if returns else None)
    unchecked = signature(ctypes.cast(function, ctypes.c_void_p).value or 0)
    unchecked.argtypes = None  # type: ignore[assignment]
    return unchecked


def each(name: str, *arguments: Iterable[Any]) -> list[Any]:
    """What the function returns for each, as with `map`."""
    return list(starmap(bare(name), zip(*arguments, strict=False)))  # `zip` reuses its tuple


def children(name: str, parent: Any, count: int) -> list[int]:
    return each(name, repeat(parent), range(count))


def filled(name: str, numbers: str, *arguments: Sequence[Any]) -> NDArray[Any]:
    """What the function writes through its pointers, as a row for each. `numbers` is as "4f"."""
    width, function = int(numbers[0]), bare(name, returns=False)
    outputs = _slots(name, numbers, len(arguments))
    rows = np.empty((len(arguments[0]), width), numbers[1])
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH].reshape(-1).view(np.uint8)
        _ANSWER_BYTES[: len(batch)] = 0
        inputs = [given[start : start + _BATCH] for given in arguments]
        list(starmap(function, zip(*inputs, *outputs, strict=False)))
        batch[:] = _ANSWER_BYTES[: len(batch)]
    return rows


@cache
def asker(name: str, numbers: str) -> Callable[[Any], tuple[Any, ...]]:
    """As `filled`, for one thing at a time."""
    function, layout = bare(name), struct.Struct(numbers)
    outputs, nothing = [slots[0] for slots in _slots(name, numbers, 1)], (0,) * int(numbers[0])
    return lambda item: layout.unpack_from(_ANSWERS) if function(item, *outputs) else nothing


@cache
def _slots(name: str, numbers: str, given: int) -> list[list[Any]]:
    size, pointers = struct.calcsize(numbers[1]), len(getattr(raw, name).argtypes) - given
    return [_column(at * size, int(numbers[0]) * size) for at in range(pointers)]


@cache
def _column(offset: int, stride: int) -> list[Any]:
    return [ctypes.byref(_ANSWERS, offset + row * stride) for row in range(_BATCH)]


class PageTexts:
    """PDFium's texts of some pages, as one. A step on arrays costs less for all than for each."""

    def __init__(self, addresses: Sequence[int]) -> None:
        self.pages = np.array(references(addresses), object)
        self.counts = [max(0, count) for count in each("FPDFText_CountChars", self.pages)]
        self.starts = np.cumsum([0, *self.counts])

    def pages_of(self, indices: NDArray[np.intp]) -> NDArray[np.intp]:
        return self.starts[1:].searchsorted(indices, "right")

    def letters(self, indices: NDArray[np.intp]) -> tuple[list[Any], list[int]]:
        """The arguments by which PDFium knows them: their pages, and their indices in those."""
        pages = self.pages_of(indices)
        return self.pages[pages].tolist(), (indices - self.starts[pages]).tolist()
