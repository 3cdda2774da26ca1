"""The one way kernels are compiled. Importing this module loads numba."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache

from topicalign import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Python gets through so much text in about the time that numba takes to load cached kernels.
INTERPRETED_CHARACTERS = 60_000
_characters = 0


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk. Kernels check no bounds, so validate first."""
    return _compiled(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they use the processor's vector units."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def text_kernel(function: Function) -> Function:
    """A kernel on whole numbers, which Python runs to the same result while the text is short.

    Another kernel cannot call it.
    """
    compiled = kernel(function)

    @wraps(function)
    def run(*arguments: object) -> object:
        if _characters > INTERPRETED_CHARACTERS:
            return compiled(*arguments)
        with np.errstate(over="ignore"):  # digests wrap round, as they do when compiled
            return function(*arguments)

    return cast(Function, run)


def count_text(characters: int) -> None:
    """Say that the text kernels are about to work on so much more text."""
    global _characters
    _characters += characters


def _compiled(function: Function, fastmath: bool | set[str]) -> Function:
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    try:
        dispatcher._cache = _OptionalCache(function)  # as `cache=True` does, with numba's class
    except RuntimeError:  # no folder can be written
        _NOTICE.is_cached = False
    return cast(Function, dispatcher)


class _OptionalCache(FunctionCache):
    """A cache that is damaged or full costs a compilation, where numba's own would raise."""

    def load_overload(self, sig: object, target_context: object) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # unpickling a damaged file may raise anything
            with suppress(OSError):
                self.flush()  # an empty index, so that the next save mends the cache
            return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(Exception):  # saving reads the index too
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


class _CompileNotice(event.Listener):
    given = False
    is_cached = True

    def on_start(self, _: object) -> None:
        if not self.given:
            self.given = True
            progress.notice(
                "Compiling some steps for this machine. Each is compiled only once."
                if self.is_cached
                else "Compiling for this machine. To do so only once, set NUMBA_CACHE_DIR to a "
                "folder that can be written."
            )

    def on_end(self, _: object) -> None:
        pass


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)
