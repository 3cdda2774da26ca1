"""Work on a Dask cluster. Dask places the batches, and repeats those of a worker that dies."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from topicalign import progress
from topicalign.errors import OptionError, TopicAlignError, missing_extra
from topicalign.execution.batches import Finished, packed, run_batch

try:
    from distributed import Client, Future, KilledWorker
    from distributed.comm import CommClosedError
except ImportError as error:
    raise missing_extra("dask", "Running on a cluster") from error

CONNECT_SECONDS = 3
RECOUNT_SECONDS = 5  # workers come and go


@contextmanager
def connected(address: str) -> Iterator[Client]:
    """A client of the scheduler at `address`, for a program that reports its own errors."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise OptionError(
            f"scheduler must be an address such as tcp://HOST:8786, not {address!r} ({error})."
        ) from error
    except OSError as error:
        raise TopicAlignError(
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} seconds. "
            "Check the address, or start one with: dask scheduler"
        ) from error
    with client:
        yield client


class _ClusterPool:
    def __init__(self, client: Client, work: bytes) -> None:
        self._client = client
        # A task, unlike scattered data, can be run again when the worker that held it dies.
        self._work = client.submit(pickle.loads, work, pure=False)
        self._size, self._counted = self._count(), time.monotonic()
        if not self._size:
            progress.notice("The cluster has no workers yet. Waiting for one.")

    def _count(self) -> int:
        return sum(self._client.nthreads().values())

    def size(self) -> int:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._size, self._counted = self._count(), time.monotonic()
        return max(1, self._size)

    def submit(self, batch: list[Any]) -> Callable[[], Finished]:
        # Inside a partial, Dask does not search the batch for futures and tasks.
        task = partial(run_batch, batch=batch)
        future: Future[Finished] = self._client.submit(task, self._work, pure=False)
        return future.result


@contextmanager
def cluster_pool(client: Client, work: Callable[[Any], Any]) -> Iterator[_ClusterPool]:
    try:
        yield _ClusterPool(client, packed(work))
    except KilledWorker as error:
        raise TopicAlignError(
            "Several Dask workers died on the same documents, most likely for lack of memory. "
            "Give the workers more, or leave out the largest documents."
        ) from error
    except (CancelledError, CommClosedError) as error:
        raise TopicAlignError(
            "The connection to the Dask scheduler was lost. Check that it is up, and run again."
        ) from error
