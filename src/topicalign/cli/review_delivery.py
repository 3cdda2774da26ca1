"""What `review` does with its result: write it, print it, and use it as a gate."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from topicalign.cli.flags import OUTPUT, flag
from topicalign.cli.notices import say
from topicalign.cli.printing import show, show_json, width
from topicalign.cli.result_flags import GridOutputs, Require, RequireAll, write_files
from topicalign.cli.status import Status

if TYPE_CHECKING:
    from topicalign.api.grids import Review
    from topicalign.results.grid import Cell, Row


@dataclass(frozen=True)
class ReviewDelivery(GridOutputs):
    save_corrections: Annotated[
        str | None, flag("Save all the corrections, merged, as one file.", "FILE", OUTPUT)
    ] = None

    def write(self, review: "Review") -> None:
        from topicalign.cli.streams import write_records
        from topicalign.execution.records import reviewed_records

        def write_output(path: str) -> None:
            write_records(reviewed_records(review), review.skipped, path, "review")

        write_files(
            [
                (self.save_corrections, review.write_corrections),
                (self.output, write_output),
                (self.csv, review.write_csv),
                (self.xlsx, review.write_xlsx),
                (self.html, review.write_html),
            ]
        )

    def print(self, review: "Review") -> None:
        from topicalign.report.grid.terminal import overview, row_cells, rows_named

        if self.json:
            show_json(review.to_dict())
        elif not self.show:
            show(overview(review, width()))
        for index, name in enumerate(self.show or ()):
            show([""] if index else [])
            show(row_cells(review, rows_named(review, name)[0]))


@dataclass(frozen=True)
class ReviewGate:
    require: Require = None
    require_all: RequireAll = False

    def required(self, topics: Sequence["Row"]) -> list["Row"]:
        from topicalign.results.grid import find_topic

        named = {find_topic(topics, name).id for name in self.require or ()}
        return [topic for topic in topics if self.require_all or topic.id in named]


def deliver(review: "Review", delivery: ReviewDelivery, gate: ReviewGate) -> Status:
    """Files come first, so that a closed pipe loses none of the work."""
    delivery.write(review)
    delivery.print(review)
    required = gate.required(review.topics)
    failures = sum(
        fails(document.id, ((topic, topic.coverage[document.id]) for topic in required))
        for document in review.documents
    )
    if failures:
        return Status.TOPIC_MISSING
    return Status.FILES_SKIPPED if review.skipped else Status.DONE


def record_fails(record: Mapping[str, Any], required: Sequence["Row"]) -> bool:
    from topicalign.results.grid import Cell

    cells = ((topic, Cell.from_dict(record["topics"][topic.id])) for topic in required)
    return fails(record["id"], cells)


def fails(document: str, cells: Iterable[tuple["Row", "Cell"]]) -> bool:
    """Say what a document lacks and which rules it breaks. An undecided rule is only named."""
    from topicalign.report.grid.cells import is_gap, standing

    found: dict[str, list[str]] = {"lacks": [], "breaks": [], "leaves undecided": []}
    for topic, cell in cells:
        doubt = ", doubtful" * cell.doubtful
        if cell.verdict == "empty" or is_gap(topic, cell):
            found["lacks"].append(f"{topic.label} ({cell.verdict}{doubt})")
        elif standing(topic, cell) in ("breach", "undecided"):
            verb = "breaks" if cell.meets is False else "leaves undecided"
            found[verb].append(
                f"{topic.label} ({(cell.reason or topic.rule or '').rstrip('.')}{doubt})"
            )
    for verb, topics in found.items():
        if topics:
            say(f"{document} {verb}: {'; '.join(topics)}")
    return bool(found["lacks"] or found["breaks"])
