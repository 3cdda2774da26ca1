"""The one way kernels are compiled. numba loads when the first of them is needed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from topicalign import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Python gets through so much text in about the time that numba takes to load.
INTERPRETED_CHARACTERS = 60_000
_characters = 0
_notice: str | None = "Compiling some steps for this machine. Each is compiled only once."
_NO_CACHE = (
    "Compiling for this machine. To do so only once, set NUMBA_CACHE_DIR to a folder that can be "
    "written."
)


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk. Kernels check no bounds, so validate first."""
    return cast(Function, _Kernel(function))


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they use the processor's vector units."""
    return cast(Function, _Kernel(function, fastmath={"reassoc", "contract"}))


def text_kernel(function: Function) -> Function:
    """A kernel on whole numbers, which Python runs to the same result while the text is short."""
    return cast(Function, _TextKernel(function))


def count_text(characters: int) -> None:
    """Say that the text kernels are about to work on so much more text."""
    global _characters
    _characters += characters


class _Kernel:
    """A cache that is damaged or full costs a compilation, where numba would raise."""

    def __init__(self, function: Any, **options: object) -> None:
        update_wrapper(self, function)
        self._function = function
        self._options = {"nogil": True, "error_model": "numpy", **options}

    @cached_property
    def uncached(self) -> Any:
        return _numba().njit(**self._options)(self._function)

    @cached_property
    def compiled(self) -> Any:
        global _notice
        try:
            return _numba().njit(cache=True, **self._options)(self._function)
        except RuntimeError:  # no folder can be written
            _notice = _notice and _NO_CACHE
            return self.uncached

    def __call__(self, *arguments: object) -> object:
        compiled = self.compiled
        try:
            return compiled(*arguments)
        except SystemError:  # Ctrl-C, as a kernel returns
            raise
        except Exception:  # unpickling a damaged file may raise anything, and kernels nothing
            self.compiled = self.uncached
            if not compiled.signatures:
                with suppress(OSError):
                    compiled.recompile()  # this empties the cache, which the next run fills
            return self.uncached(*arguments)


class _TextKernel(_Kernel):
    def __call__(self, *arguments: object) -> object:
        if _characters > INTERPRETED_CHARACTERS:
            return super().__call__(*arguments)
        with np.errstate(over="ignore"):  # digests wrap round, as they do when compiled
            return self._function(*arguments)


@cache
def _numba() -> Any:
    import numba
    from numba.core import event
    from numba.extending import typeof_impl

    class Notice(event.Listener):
        def on_start(self, _: object) -> None:
            global _notice
            if _notice:
                progress.notice(_notice)
                _notice = None

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Notice())
    # A kernel that another calls is cached as a part of that one.
    typeof_impl.register(_Kernel, lambda inner, context: typeof_impl(inner.uncached, context))
    return numba
