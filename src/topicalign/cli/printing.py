"""Results on standard output."""

import io
import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from rich.console import Console, RenderableType

from topicalign.cli.notices import bars_hidden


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
