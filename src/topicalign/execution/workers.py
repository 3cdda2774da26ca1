"""Where work is done. Items go to other processes in batches, and results come back in order."""

import pickle
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from numbers import Integral
from typing import Any, Protocol, TypeVar

from topicalign.errors import OptionError, TopicAlignError
from topicalign.options import refuse, thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

ALL_CORES = -1
AS_NEEDED = -2  # the command line's default
MOST_UNASKED = 8  # processes, since each holds the models
SECONDS_ALONE = 0.3  # after the first item, which loads them. Shorter work needs no help
UNTIMED_SECONDS = 0.003  # an item, until one is timed. Merely reading a few pages takes so long

BATCH_SECONDS = 0.1  # long enough to hide the cost of sending, short enough to share out the end
LARGEST_BATCH = 64  # bounds memory where long documents follow very short ones
BATCHES_PER_WORKER = 8  # in flight, so that one slow document does not leave the others idle

# Catching warnings changes the whole process, and a Dask worker may have several threads.
_one_batch_at_a_time = threading.Lock()


class Client(Protocol):
    """A `dask.distributed.Client`, which need not be installed."""

    def nthreads(self) -> Any: ...


@dataclass(frozen=True)
class Workers:
    """This process, `jobs` others (-1 for one a core), or the cluster behind a Dask `client`."""

    jobs: int = 1
    client: Client | None = None

    def __post_init__(self) -> None:
        whole = isinstance(self.jobs, Integral) and not isinstance(self.jobs, bool)
        if not whole or not (self.jobs >= 1 or self.jobs in (ALL_CORES, AS_NEEDED)):
            raise OptionError(
                f"jobs must be a whole number of at least 1, or -1 for all, not {self.jobs!r}."
            )
        if self.client is not None:
            refuse("on a cluster, which has its own workers", jobs=self.jobs != 1)
            if not hasattr(self.client, "nthreads"):
                raise OptionError(f"client must be a dask.distributed.Client, not {self.client!r}.")

    @cached_property
    def processes(self) -> int:
        """How many work on this machine."""
        if self.jobs >= 1:
            return self.jobs
        import loky

        cores: int = loky.cpu_count()  # a container's share, where it has one
        return cores if self.jobs == ALL_CORES else min(cores, thread_count(), MOST_UNASKED)

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], total: int | None = None
    ) -> Generator[Result]:
        """Give each item's result in order. Closing the generator stops the workers.

        With the `total` of items, long work is foreseen, and gets help sooner.
        """
        if self.client is not None:
            from topicalign.execution.cluster import ClusterPool

            yield from in_order(ClusterPool(self.client, work), items)
        elif self.jobs == 1:
            yield from map(work, items)
        elif self.jobs != AS_NEEDED:
            yield from self._in_processes(work, items)
        else:
            remaining, spent = iter(items), 0.0
            for number, item in enumerate(remaining):
                each = spent / (number - 1) if number > 1 else UNTIMED_SECONDS
                foreseen = each * (total - 1) if total else spent
                if foreseen > SECONDS_ALONE and self.processes > 1:
                    yield from self._in_processes(work, chain([item], remaining))
                    return
                start, result = time.perf_counter(), work(item)
                spent += (time.perf_counter() - start) * bool(number)
                yield result

    def _in_processes(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        from topicalign.execution.processes import process_pool

        is_unasked = self.jobs == AS_NEEDED
        with ExitStack() as stack:
            try:
                pool = stack.enter_context(process_pool(self.processes, work, helped=is_unasked))
            except (OSError, NotImplementedError):  # a sandbox may allow no semaphore or process
                if not is_unasked:
                    raise
                pool = None
            yield from in_order(pool, items) if pool else map(work, items)


@dataclass
class Finished:
    """What a worker sends back. `error` is what stopped it after `results`."""

    results: list[Any] = field(default_factory=list)
    warnings: list[Warning] = field(default_factory=list)
    error: Exception | None = None
    seconds: float = 0.0


class Pool(Protocol):
    def size(self) -> int: ...

    def submit(self, batch: list[Any]) -> Callable[[], Finished]:
        """Start a batch, and return the function that waits for it."""
        ...


def packed(work: Callable[[Any], Any]) -> bytes:
    """`work` as bytes, with the code of any lambda or notebook function in it."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(work))
    except (pickle.PicklingError, TypeError) as error:
        raise TopicAlignError(
            f"A function that you passed cannot be sent to other processes ({error}). "
            "Let it load what it needs when first called, or work in one process."
        ) from error


def run_batch(work: Callable[[Any], Any], batch: list[Any]) -> Finished:
    finished = Finished()
    with _one_batch_at_a_time, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        start = time.perf_counter()
        try:
            for item in batch:
                finished.results.append(work(item))
        except Exception as error:
            if not isinstance(error, TopicAlignError):
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
            finished.error = error
        finished.seconds = time.perf_counter() - start
    finished.warnings = [w.message for w in caught if isinstance(w.message, Warning)]
    return finished


def in_order(pool: Pool, items: Iterable[Any]) -> Iterator[Any]:
    """Results, warnings and errors come as they would from a loop in this process."""
    waiting: deque[Callable[[], Finished]] = deque()
    length = 1
    with error_held_back(items) as remaining:
        while True:
            room = BATCHES_PER_WORKER * pool.size()
            while len(waiting) < room and (batch := list(islice(remaining, length))):
                waiting.append(pool.submit(batch))
            if not waiting:
                break
            finished = waiting.popleft()()
            for warning in finished.warnings:
                warnings.warn(warning, stacklevel=2)
            yield from finished.results
            if finished.error:
                raise finished.error
            fitting = int(BATCH_SECONDS * len(finished.results) / max(finished.seconds, 1e-6))
            length = max(1, min(fitting, 2 * length, LARGEST_BATCH))


@contextmanager
def error_held_back(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """An error of the input waits for the block's end, so the work before it is handed over."""
    failures = []

    def until_failure() -> Iterator[Item]:
        try:
            yield from items
        except Exception as error:
            failures.append(error)

    yield until_failure()
    if failures:
        raise failures[0]
