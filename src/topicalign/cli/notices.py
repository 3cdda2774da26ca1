"""Progress, notices and warnings on standard error."""

import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from topicalign import progress
from topicalign.cli.messages import in_flags
from topicalign.documents.refusals import printable
from topicalign.errors import TopicAlignWarning
from topicalign.progress import Item

INNER_BAR_SECONDS = 0.5  # a task within a task gets a bar only once it proves slow

_shown: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def reporting() -> Iterator[None]:
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    token = _shown.set(bars)
    try:
        with progress.reported_to(_Listener(bars)), warnings.catch_warnings():
            # Remembering which warnings were given would grow with the number of documents.
            warnings.simplefilter("always", TopicAlignWarning)
            warnings.showwarning = _show_warning
            yield
    finally:
        bars.live.stop()
        _shown.reset(token)


@contextmanager
def bars_hidden() -> Iterator[None]:
    """Clear the bars from the terminal while something else is written to it."""
    bars = _shown.get()
    if bars is None or not bars.live.is_started:
        yield
        return
    bars.live.stop()
    yield
    bars.live.start()


def say(message: str) -> None:
    with bars_hidden():
        print(printable(message), file=sys.stderr, flush=True)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    say(f"warning: {in_flags(message)}")


class _Listener:
    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._given: set[str] = set()

    def notice(self, message: str) -> None:
        if message not in self._given:
            self._given.add(message)
            say(message)

    def track(self, items: Iterable[Item], task: str, total: int | None) -> Iterable[Item]:
        if not (sys.stderr.isatty() and self._bars.console.is_interactive):
            return items
        return self._with_bar(items, task, len(items) if isinstance(items, Sized) else total)

    def _with_bar(self, items: Iterable[Item], task: str, total: int | None) -> Iterator[Item]:
        bars, due = self._bars, time.monotonic() + INNER_BAR_SECONDS
        outermost = not bars.tasks
        bar = bars.add_task(printable(task), total=total) if outermost else None
        bars.live.start(refresh=True)
        try:
            for done, item in enumerate(items, 1):
                yield item
                if bar is None and time.monotonic() > due:
                    bar = bars.add_task(printable(task), total=total)
                if bar is not None:
                    bars.update(bar, completed=done)
        finally:
            if outermost:
                bars.live.stop()
            if bar is not None:
                bars.remove_task(bar)
