"""Work on a Dask cluster. Dask places the batches, and repeats those of a worker that dies."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from topicalign import progress
from topicalign.errors import OptionError, TopicAlignError, missing_extra
from topicalign.execution.workers import Finished, packed, run_batch

try:
    import distributed
    from distributed.client import ClosedClientError
except ImportError as error:
    raise missing_extra("dask", "Running on a cluster") from error

CONNECT_SECONDS = 3
RECOUNT_SECONDS = 5  # workers come and go

Client: Any = distributed.Client  # most of its methods have no types


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`, for a program that reports its own errors."""
    with ExitStack() as stack:
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()  # Dask logs a traceback for each connection that fails
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise OptionError(
                f"scheduler must be an address such as tcp://HOST:8786, not {address!r}."
            ) from error
        except OSError as error:
            raise TopicAlignError(
                f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} seconds. "
                "Check the address, or start one with: dask scheduler"
            ) from error
        yield stack.enter_context(client)


@contextmanager
def _explained() -> Iterator[None]:
    """The work's own errors come back in its results, so those raised here are the cluster's."""
    try:
        yield
    except distributed.KilledWorker as error:
        raise TopicAlignError(
            "Several Dask workers died on the same documents, most likely for lack of memory. "
            "Give the workers more, or leave out the largest documents."
        ) from error
    except (CancelledError, ClosedClientError, OSError) as error:
        raise TopicAlignError(
            "The connection to the Dask scheduler was lost. Check that it is up, and run again."
        ) from error
    except (AttributeError, ImportError, RuntimeError) as error:
        cause = str(error).split(". ")[0]
        raise TopicAlignError(
            f"The cluster cannot load the work ({cause}). Install the same Python, topicalign "
            "and Dask on the scheduler and on every worker."
        ) from error


class ClusterPool:
    """A batch's task is forgotten by the cluster once the function that waits for it is dropped."""

    def __init__(self, client: Any, work: Callable[[Any], Any]) -> None:
        self._client = client
        sent = packed(work)
        with _explained():
            # A task, unlike scattered data, can be run again when the worker that held it dies.
            self._work = client.submit(pickle.loads, sent, pure=False)
        self._count_workers()
        if not self._size:
            progress.notice("The cluster has no workers yet. Waiting for one.")

    @_explained()
    def _count_workers(self) -> None:
        self._size: int = sum(self._client.nthreads().values())
        self._counted = time.monotonic()

    def size(self) -> int:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._count_workers()
        return max(1, self._size)

    @_explained()
    def submit(self, batch: list[Any]) -> Callable[[], Finished]:
        # Inside a partial, Dask does not search the batch for futures and tasks.
        future = self._client.submit(partial(run_batch, batch=batch), self._work, pure=False)
        wait: Callable[[], Finished] = _explained()(future.result)
        return wait
