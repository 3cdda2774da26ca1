"""Asking PDFium one question about each of many things.

A page has thousands of letters. Through its usual binding a call costs several times what PDFium
spends on it, so these pass bare addresses, and let the answers land in one array.
"""

import ctypes
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import DTypeLike, NDArray

_BATCH = 1024
# Shared, since only one thread at a time is in PDFium. An answer is four doubles at most.
_ANSWERS = (ctypes.c_double * (4 * _BATCH))()


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


@cache
def bare(name: str) -> Any:
    """PDFium's function of this name, taking and giving addresses in place of pointers."""
    function = getattr(raw, name)
    result, *arguments = (
        ctypes.c_void_p if kind and issubclass(kind, ctypes._Pointer) else kind
        for kind in (function.restype, *function.argtypes)
    )
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value or 0)


@cache
def _unchecked(name: str) -> Any:
    """Twice as fast again, but it takes only small numbers and ready-made references."""
    result = ctypes.c_size_t if bare(name).restype is ctypes.c_void_p else bare(name).restype
    function = ctypes.PYFUNCTYPE(result)(ctypes.cast(bare(name), ctypes.c_void_p).value or 0)
    function.argtypes = None  # type: ignore[assignment]
    return function


def _reference(place: int) -> Any:
    return ctypes.byref(ctypes.c_char.from_address(place))


def each(name: str, items: Iterable[int], owner: int | None = None) -> list[Any]:
    """What the function returns for each handle, or for each index into `owner`."""
    if owner is None:
        return list(map(_unchecked(name), map(ctypes.c_void_p, items)))
    return list(map(_unchecked(name), repeat(_reference(owner)), items))


def filled(
    name: str, items: Sequence[int], width: int, kind: DTypeLike, owner: int | None = None
) -> NDArray[Any]:
    """What the function writes through its pointers, as a row of `width` numbers for each item."""
    if not items:
        return np.empty((0, width), kind)
    function, size = _unchecked(name), np.dtype(kind).itemsize
    pointers = len(bare(name).argtypes) - (2 if owner else 1)
    rows = np.empty((len(items), width), kind)
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        inputs = (repeat(_reference(owner)), batch) if owner else (map(ctypes.c_void_p, batch),)
        ctypes.memset(_ANSWERS, 0, len(batch) * width * size)
        outputs = (_slots(column * size, width * size) for column in range(pointers))
        list(map(function, *inputs, *outputs))
        answers = np.frombuffer(memoryview(_ANSWERS), kind, len(batch) * width)
        rows[start : start + _BATCH] = answers.reshape(-1, width)
    return rows


@cache
def _slots(offset: int, stride: int) -> list[Any]:
    return [ctypes.byref(_ANSWERS, offset + row * stride) for row in range(_BATCH)]
