"""Keeping NumPy's matrix products on one thread.

Ours are small, so more threads only spin, and they add in another order, which changes results.
"""

from contextlib import ContextDecorator
from functools import cached_property
from threading import Lock
from typing import Any

import numpy  # noqa: F401 (loads the library that is sought below)
from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so it holds until the last of our threads has left."""

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0

    @cached_property
    def _libraries(self) -> list[Any]:
        """Only those of NumPy's and SciPy's wheels. Another may be running the user's embedder."""
        return list(ThreadpoolController().select(prefix="libscipy_openblas").lib_controllers)

    def _set(self, counts: list[int]) -> None:
        for library, count in zip(self._libraries, counts, strict=True):
            # threadpoolctl heeds only the thread that set a count first, until that is cleared.
            library.clear_controlling_thread(force=True)
            library.set_num_threads(count)
            library.clear_controlling_thread()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._before = [library.get_num_threads() for library in self._libraries]
                self._set([1] * len(self._before))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._set(self._before)


one_blas_thread = _OneThread()
