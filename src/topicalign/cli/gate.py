"""The gate of `align`, `apply` and `review`, which passes only what is settled."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from topicalign.cli.console import Status, say
from topicalign.cli.flags import GATE, flag, switch
from topicalign.errors import TopicAlignError
from topicalign.options import refuse

if TYPE_CHECKING:
    from topicalign.results.grid import Cell, Grid, Row

# What a document does to a required topic, and the status that this gives.
_FINDINGS = {
    "lacks": Status.FAILED,
    "breaks": Status.FAILED,
    "leaves undecided": Status.UNSETTLED,
    "leaves in doubt": Status.UNSETTLED,
}


@dataclass(frozen=True)
class Gate:
    require: Annotated[
        list[str] | None,
        flag("Exit with 3 if a document fails this topic, or 5 if in doubt.", "TOPIC", GATE),
    ] = None
    require_all: Annotated[bool, switch("--require-all", "Require every topic.", GATE)] = False
    allow_doubt: Annotated[
        bool, switch("--allow-doubt", "Pass what is doubtful or undecided.", GATE)
    ] = False

    def __post_init__(self) -> None:
        if not (self.require or self.require_all):
            refuse("without --require or --require-all", allow_doubt=self.allow_doubt)

    def required(self, grid: "Grid") -> list["Row"]:
        """A subtopic is required only by name: few documents have every one."""
        if self.require_all and not grid.topics:
            raise TopicAlignError(
                "There is no topic, so --require-all can check nothing. "
                "Name the topics with --checklist or --template."
            )
        named = {grid.topic(name).id for name in self.require or ()}
        named |= {topic.id for topic in grid.topics if self.require_all}
        return [row for row in grid.rows if row.id in named]

    def status(self, findings: Iterable[str], is_partial: bool) -> Status:
        """A failure comes before a doubt, and a doubt before a skipped file or a lost reply."""
        found = {_FINDINGS[finding] for finding in findings}
        if Status.FAILED in found:
            return Status.FAILED
        if found and not self.allow_doubt:
            return Status.UNSETTLED
        return Status.FILES_SKIPPED if is_partial else Status.DONE


def examine(document: str, is_partly_read: bool, cells: Iterable[tuple["Row", "Cell"]]) -> set[str]:
    """Say which of a document's required cells do not pass, and return the kinds of finding."""
    found = defaultdict(list)
    for row, cell in cells:
        if finding := _finding(row, cell, is_partly_read):
            found[finding[0]].append(f"{row.label} ({finding[1].rstrip('.')})")
    for verb in filter(found.__contains__, _FINDINGS):
        say(f"{document} {verb}: {'; '.join(found[verb])}")
    return set(found)


def _finding(row: "Row", cell: "Cell", is_partly_read: bool) -> tuple[str, str] | None:
    """A passing mention does not cover a topic, and a blank document meets no rule."""
    doubt = ", doubtful" * cell.doubtful
    if row.forbidden and is_partly_read and cell.meets is not False and not cell.corrected:
        return "leaves in doubt", "it may be in a part that could not be read"
    if cell.verdict == "empty" or (cell.verdict != "covered" and not row.forbidden):
        return "lacks", cell.verdict + doubt
    if cell.meets is False:
        return "breaks", (cell.reason or row.rule or "its rule").rstrip(".") + doubt
    if cell.meets is None and row.rule:
        return "leaves undecided", cell.reason or row.rule
    return ("leaves in doubt", cell.reason or cell.verdict + doubt) if cell.doubtful else None
