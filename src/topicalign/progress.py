"""How long work reports on itself. Silent unless a caller, such as the command line, listens."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Listener(Protocol):
    def track(self, items: Iterable[Item], task: str, total: int | None) -> Iterable[Item]: ...

    def notice(self, message: str) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(items: Iterable[Item], task: str, total: int | None = None) -> Iterable[Item]:
    listener = _listener.get()
    return items if listener is None else listener.track(items, task, total)


def notice(message: str) -> None:
    if (listener := _listener.get()) is not None:
        listener.notice(message)
