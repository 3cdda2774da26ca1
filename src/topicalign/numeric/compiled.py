"""The one way kernels are compiled. Importing this module loads numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from topicalign import progress

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk. Kernels check no bounds, so validate first."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they use the processor's vector units."""
    compile_ = numba.njit(
        cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
    )
    return cast(Function, compile_(function))


class _CompileNotice(event.Listener):
    given = False

    def on_start(self, _: object) -> None:
        if not self.given:
            self.given = True
            progress.notice("Compiling for this machine. Only a first run does this.")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]
