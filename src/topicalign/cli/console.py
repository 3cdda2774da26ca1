"""Results on standard output; progress, notices and warnings on standard error."""

import io
import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from enum import IntEnum
from typing import Any, TextIO

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from topicalign import progress
from topicalign.cli.messages import in_flags
from topicalign.documents.refusals import printable
from topicalign.errors import TopicAlignWarning
from topicalign.progress import Item

INNER_BAR_SECONDS = 0.5  # a task within a task gets a bar only once it proves slow

_shown: ContextVar[Progress | None] = ContextVar("bars", default=None)


class Status(IntEnum):
    DONE = 0
    BAD_INPUT = 1
    WRONG_USAGE = 2
    FAILED = 3
    CHANGED = 3
    FILES_SKIPPED = 4
    UNSETTLED = 5
    INTERRUPTED = 130  # as a shell reports SIGINT
    PIPE_CLOSED = 141  # and SIGPIPE


def use_utf8() -> None:
    """Windows would write a redirected stream in a code page that lacks most characters."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def width() -> int:
    return Console().width


def show(display: Iterable[RenderableType]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for part in display:
        with _writing():
            if console.is_terminal:
                console.print(part)
            else:  # without the spaces that pad each row
                for line in console.render_lines(part, pad=False):
                    print("".join(piece.text for piece in line).rstrip())
    sys.stdout.flush()


def show_json(record: Mapping[str, Any]) -> None:
    from topicalign.text.json_lines import json_line

    with _writing():
        print(json_line(record), flush=True)


def _writing() -> AbstractContextManager[None]:
    return bars_hidden() if sys.stdout.isatty() else nullcontext()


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
    """A reader that has gone, as after `2>&1 | head`, must not stop the files being written."""
    try:
        with bars_hidden():
            print(printable(message), file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Otherwise Python fails on its unwritten text again as it exits, with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
