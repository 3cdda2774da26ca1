"""Sending items to other processes in batches, and taking their results back in order."""

import pickle
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol

from topicalign.errors import TopicAlignError

BATCH_SECONDS = 0.2  # long enough to hide the cost of sending, short enough to share out the end
LARGEST_BATCH = 64  # bounds memory where long documents follow very short ones
BATCHES_PER_WORKER = 4  # in flight, so that one slow document does not leave the others idle

# Catching warnings changes the whole process, and a Dask worker may have several threads.
_one_batch_at_a_time = threading.Lock()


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
    failures: list[Exception] = []
    remaining = _until_failure(items, failures)
    waiting: deque[Callable[[], Finished]] = deque()
    length = 1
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
    if failures:
        raise failures[0]


def _until_failure(items: Iterable[Any], failures: list[Exception]) -> Iterator[Any]:
    """Hold back an error of the input until the work that came before it has been handed over."""
    try:
        yield from items
    except Exception as error:
        failures.append(error)
