"""A pool of new processes on this machine. It needs no fork and no `__main__` guard."""

import gc
import os
import pickle
import signal
from collections import deque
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
_QUEUED = 3  # batches for each helper, which must last while this process is busy with one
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
    gc.set_threshold(100_000)  # loading modules makes many objects, and no garbage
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
    def __init__(self, jobs: int, work: Callable[[Any], Any]) -> None:
        self._jobs = jobs
        self._notices = get_context().SimpleQueue()
        lifeline, self._held_end = get_context().Pipe(duplex=False)
        arguments = packed(work), self._notices, lifeline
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
                progress.notice(self._notices.get())
            if done:
                finished: Finished = future.result()
                return finished


class _HelpedPool(_ProcessPool):
    """This process works too, and so never waits for the others to start."""

    def __init__(self, helpers: int, work: Callable[[Any], Any]) -> None:
        super().__init__(helpers, work)
        self._work = work
        self._started = self.executor.submit(_run, [])
        self._sent: list[Any] = []
        self._unclaimed: deque[tuple[list[Any], list[Any]]] = deque()

    def size(self) -> int:
        return self._jobs + 1

    def submit(self, batch: list[Any]) -> Callable[[], Finished]:
        claim: list[Any] = []  # gains the batch's future, once some process takes it
        self._unclaimed.append((batch, claim))
        return partial(self._work_until, claim)

    def _work_until(self, awaited: list[Any]) -> Finished:
        while self._unclaimed and not (awaited and awaited[0].done()):
            batch, claim = self._unclaimed.popleft()
            self._hand_out()
            claim.append(own := loky.Future())
            own.set_result(run_batch(self._work, batch))
        return self._wait(awaited[0])

    def _hand_out(self) -> None:
        self._sent = [future for future in self._sent if not future.done()]
        while self._started.done() and self._unclaimed and len(self._sent) < _QUEUED * self._jobs:
            batch, claim = self._unclaimed.popleft()
            claim.append(self.executor.submit(_run, batch))
            self._sent += claim


@contextmanager
def process_pool(jobs: int, work: Callable[[Any], Any], helped: bool) -> Iterator[_ProcessPool]:
    """`jobs` processes, each sent `work` once. If `helped`, this one is among them."""
    pool = _HelpedPool(jobs - 1, work) if helped else _ProcessPool(jobs, work)
    try:
        yield pool
    except loky.process_executor.TerminatedWorkerError as error:
        raise TopicAlignError(_DIED) from error
    finally:
        pool.executor.shutdown(kill_workers=True)
