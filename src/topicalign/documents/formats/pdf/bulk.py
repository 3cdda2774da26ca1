"""Asking PDFium one question about each of many things.

A page has thousands of letters. Through its usual binding a call costs several times what PDFium
spends on it, so these pass bare addresses, and let the answers land in one array.
"""

import ctypes
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count, repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import DTypeLike, NDArray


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
    function = ctypes.PYFUNCTYPE(bare(name).restype)(ctypes.cast(bare(name), ctypes.c_void_p).value)  # type: ignore[arg-type]
    function.argtypes = None  # type: ignore[assignment]
    return function


def _reference(place: int) -> Any:
    return ctypes.byref(ctypes.c_char.from_address(place))


def each(name: str, items: Iterable[int], owner: int | None = None) -> list[Any]:
    """What the function returns for each handle, or for each index into `owner`."""
    if owner is None:
        return list(map(bare(name), items))
    return list(map(_unchecked(name), repeat(_reference(owner)), items))


def filled(
    name: str, items: Sequence[int], width: int, kind: DTypeLike, owner: int | None = None
) -> NDArray[Any]:
    """What the function writes through its pointers, as a row of `width` numbers for each item."""
    function, rows = bare(name), np.zeros((len(items), width), kind)
    inputs = (repeat(owner), items) if owner else (items,)
    start = rows.ctypes.data
    outputs = (
        count(start + column * rows.itemsize, width * rows.itemsize)
        for column in range(len(function.argtypes) - len(inputs))
    )
    list(map(function, *inputs, *outputs))
    return rows
