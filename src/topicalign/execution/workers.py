"""The choice of where work is done."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, TypeVar

from topicalign.errors import OptionError
from topicalign.execution.batches import in_order
from topicalign.options import refuse

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Result = TypeVar("Result")

ALL_CORES = -1


@dataclass(frozen=True)
class Workers:
    """This process, `jobs` others (-1 for one a core), or the cluster behind a Dask `client`."""

    jobs: int = 1
    client: Client | None = None

    def __post_init__(self) -> None:
        whole = isinstance(self.jobs, Integral) and not isinstance(self.jobs, bool)
        if not whole or not (self.jobs >= 1 or self.jobs == ALL_CORES):
            raise OptionError(
                f"jobs must be a whole number of at least 1, or -1 for all, not {self.jobs!r}."
            )
        if self.client is not None:
            refuse("on a cluster, which has its own workers", jobs=self.jobs != 1)
            if not hasattr(self.client, "nthreads"):
                raise OptionError(f"client must be a dask.distributed.Client, not {self.client!r}.")

    @property
    def processes(self) -> int:
        """How many work on this machine."""
        return (os.cpu_count() or 1) if self.jobs == ALL_CORES else self.jobs

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
        """Give each item's result in order. Closing the generator stops the workers."""
        if self.client is not None:
            from topicalign.execution.cluster import ClusterPool

            yield from in_order(ClusterPool(self.client, work), items)
        elif self.jobs != 1:
            from topicalign.execution.processes import process_pool

            with process_pool(None if self.jobs == ALL_CORES else self.jobs, work) as pool:
                yield from in_order(pool, items)
        else:
            yield from map(work, items)
