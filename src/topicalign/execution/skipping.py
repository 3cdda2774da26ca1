"""What becomes of a file that turns out to be unreadable in the middle of the work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from topicalign.documents.refusals import OnUnreadable, all_at_once
from topicalign.errors import UnreadableError
from topicalign.options import check_function

Result = TypeVar("Result")

MOST_HELD = 1000  # then the work ends early, so that a stream of bad input cannot fill memory

_handler: ContextVar[OnUnreadable | None] = ContextVar("on_unreadable", default=None)


@contextmanager
def unreadable_to(handler: OnUnreadable | None) -> Iterator[None]:
    """Let work that starts in this block go on past unreadable files, telling `handler`."""
    check_function("on_unreadable", handler)
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)


def without_unreadable(outcomes: Iterable[Result | UnreadableError]) -> Iterator[Result]:
    # The handler is taken now, since the results may be asked for after its block has ended.
    return _results(outcomes, _handler.get())


def _results(
    outcomes: Iterable[Result | UnreadableError], handler: OnUnreadable | None
) -> Iterator[Result]:
    held: list[UnreadableError] = []
    for outcome in outcomes:
        if not isinstance(outcome, UnreadableError):
            yield outcome
        elif handler:
            handler(outcome)
        else:
            held.append(outcome)
            if len(held) == MOST_HELD:
                break
    if held:
        raise all_at_once(held)
