"""The flags by which `align`, `apply` and `review` print, write and gate their grids."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Annotated

from topicalign.cli.flags import OUTPUT, Html, Json, Output, flag, switch
from topicalign.cli.notices import say
from topicalign.options import refuse

GATE = "As a gate"

Require = Annotated[
    list[str] | None, flag("Exit with 3 if a document fails this topic.", "TOPIC", GATE)
]
RequireAll = Annotated[
    bool, switch("--require-all", "Exit with 3 if a document fails any topic.", GATE)
]


@dataclass(frozen=True)
class GridOutputs:
    show: Annotated[
        list[str] | None, flag("Print a topic's passages, by label or number.", "TOPIC", OUTPUT)
    ] = None
    json: Json = False
    html: Html = None
    xlsx: Annotated[str | None, flag("Write the review workbook.", "FILE", OUTPUT)] = None
    csv: Annotated[str | None, flag("Write a row a document and topic.", "FILE", OUTPUT)] = None
    output: Output = None

    def __post_init__(self) -> None:
        refuse("with --json, which already holds every passage", show=self.json and bool(self.show))

    @property
    def files(self) -> dict[str, str | None]:
        """Each flag that names a file to write, with its value."""
        names = (field.name for field in fields(self) if field.name not in ("show", "json"))
        return {f"--{name.replace('_', '-')}": getattr(self, name) for name in names}

    @property
    def only_streams(self) -> bool:
        """Whether --output is all that is asked for, so that nothing need be held in memory."""
        return self.output is not None and self == type(self)(output=self.output)


def write_files(writers: Iterable[tuple[str | None, Callable[[str], object]]]) -> None:
    for path, write in writers:
        if path:
            write(path)
            say(f"Wrote {path}")
