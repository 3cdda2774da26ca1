"""Users' text made safe for a terminal, and the pieces that every display shares."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from topicalign.documents.refusals import printable

COLUMN_GAP = 2

Display = Iterator[RenderableType]


def plain(text: str, style: str = "") -> Text:
    """A name or a message. A `Text` is never read as markup."""
    return Text(printable(text), style)


def flowed(text: str, style: str = "") -> Text:
    """Prose without its line breaks, to be wrapped anew."""
    return plain(" ".join(text.split()), style)


def percent(part: float, whole: float) -> str:
    """Rounding never turns some into none, or most into all."""
    share = 100 * part / whole if whole else 0
    return "<1%" if 0 < share < 1 else ">99%" if 99 < share < 100 else f"{share:.0f}%"


def column(header: str, *, width: int | None = None) -> Column:
    return Column(plain(header), overflow="fold", width=width)


def number_column(header: str) -> Column:
    return Column(plain(header), justify="right", no_wrap=True)


def table(*columns: Column, header: bool = True) -> Table:
    return Table(
        *columns, box=None, show_header=header, padding=(0, COLUMN_GAP, 0, 0), pad_edge=False
    )


def notes(lines: Iterable[str]) -> Display:
    for index, line in enumerate(lines):
        if not index:
            yield ""
        yield flowed(f"Note: {line}")


def listed(names: Sequence[str], separator: str = ", ", most: int = 10) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + rest
