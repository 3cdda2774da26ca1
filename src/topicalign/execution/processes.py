"""A pool of new processes on this machine. It needs no fork and no `__main__` guard."""

import gc
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from threading import Thread
from typing import Any

import loky
from loky.backend import get_context

from topicalign import progress
from topicalign.errors import TopicAlignError
from topicalign.execution.workers import Finished, packed, run_batch

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
_WORKER_ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS} | {
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"  # a model loaded after the first batch is no leak
}
_NOTICE_SECONDS = 0.25
_DIED = (
    "A worker process died, most likely for lack of memory. "
    "Run again with fewer jobs, or without the largest documents."
)


class _Worker:
    """One process's copy of the work. It passes notices on to the parent."""

    current: "_Worker"

    def __init__(self, work: bytes, notices: Any) -> None:
        self._packed = work
        self._notices = notices

    @cached_property
    def work(self) -> Any:
        return pickle.loads(self._packed)

    def track(
        self, items: Iterable[progress.Item], task: str, total: int | None
    ) -> Iterable[progress.Item]:
        return items

    def notice(self, message: str) -> None:
        self._notices.put(message)


def _start(work: bytes, notices: Any, lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops us
    Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
    _Worker.current = _Worker(work, notices)


def _end_with_parent(lifeline: Any) -> None:
    """Nothing is ever sent on the lifeline. It closes when the parent goes, even if killed."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _run(batch: list[Any]) -> Finished:
    worker = _Worker.current
    with progress.reported_to(worker):
        finished = run_batch(worker.work, batch)
    if not gc.get_freeze_count():
        gc.freeze()  # loky may collect every second, and numba's many objects would make that slow
    return finished


class _ProcessPool:
    def __init__(self, jobs: int, work: bytes) -> None:
        self._jobs = jobs
        self._notices = get_context().SimpleQueue()
        self._given: set[str] = set()
        lifeline, self._held_end = get_context().Pipe(duplex=False)
        arguments = work, self._notices, lifeline
        self.executor = loky.ProcessPoolExecutor(
            jobs, initializer=_start, initargs=arguments, env=_WORKER_ENVIRONMENT
        )

    def size(self) -> int:
        return self._jobs

    def submit(self, batch: list[Any]) -> Callable[[], Finished]:
        return partial(self._wait, self.executor.submit(_run, batch))

    def _wait(self, future: Any) -> Finished:
        while True:
            done = loky.wait([future], _NOTICE_SECONDS).done
            while not self._notices.empty():
                if (message := self._notices.get()) not in self._given:
                    self._given.add(message)
                    progress.notice(message)
            if done:
                finished: Finished = future.result()
                return finished


@contextmanager
def process_pool(jobs: int | None, work: Callable[[Any], Any]) -> Iterator[_ProcessPool]:
    """`jobs` processes, or one a core, each sent `work` once."""
    pool = _ProcessPool(jobs or loky.cpu_count(), packed(work))
    try:
        yield pool
    except loky.process_executor.TerminatedWorkerError as error:
        raise TopicAlignError(_DIED) from error
    finally:
        pool.executor.shutdown(kill_workers=True)
