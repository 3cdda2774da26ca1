"""What `align` and `apply` do with an alignment: write it, print it, and use it as a gate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from topicalign.cli.flags import OUTPUT, flag
from topicalign.cli.notices import say
from topicalign.cli.printing import show, show_json, width
from topicalign.cli.result_flags import GridOutputs, Require, RequireAll, write_files
from topicalign.cli.status import Status
from topicalign.errors import TopicAlignError

if TYPE_CHECKING:
    from topicalign.api.grids import Alignment


@dataclass(frozen=True)
class Delivery(GridOutputs):
    save_model: Annotated[str | None, flag("Save the topics, for apply.", "FILE", OUTPUT)] = None
    save_checklist: Annotated[
        str | None, flag("Save the topics, to edit for --checklist.", "FILE", OUTPUT)
    ] = None

    def check(self, inputs: Sequence[str]) -> None:
        from topicalign.checklists.writer import check_checklist_path
        from topicalign.cli.outputs import check_outputs

        check_outputs(self.files, inputs)
        if self.save_checklist:
            check_checklist_path(self.save_checklist)

    def write(self, alignment: "Alignment") -> None:
        """The checklist comes last, as it alone is refused where no topic was found."""
        from topicalign.cli.streams import write_records
        from topicalign.execution.records import aligned_records

        def write_output(path: str) -> None:
            write_records(aligned_records(alignment), alignment.skipped, path)

        write_files(
            [
                (self.save_model, lambda path: alignment.model.save(path)),
                (self.output, write_output),
                (self.csv, alignment.write_csv),
                (self.xlsx, alignment.write_xlsx),
                (self.html, alignment.write_html),
                (self.save_checklist, alignment.write_checklist),
            ]
        )

    def print(self, alignment: "Alignment") -> None:
        from topicalign.api.coupling import couple_pairs
        from topicalign.report.grid.terminal import compared_pairs, overview, row_cells, rows_named

        if self.json:
            show_json(alignment.to_dict())
        elif not self.show:
            show(overview(alignment, width()))
        rows = [row for name in self.show or () for row in rows_named(alignment, name)]
        for index, row in enumerate(rows):
            show([""] if index else [])
            wordings = list(couple_pairs(alignment, compared_pairs(row)))
            show(row_cells(alignment, row, wordings))


@dataclass(frozen=True)
class Gate:
    require: Require = None
    require_all: RequireAll = False

    def required(self, alignment: "Alignment") -> dict[int, str]:
        """The labels of the required topics, by id."""
        if self.require_all and not alignment.topics:
            raise TopicAlignError(
                "There is no topic, so --require-all can check nothing. "
                "Name the topics with --checklist or --template."
            )
        named = [alignment.topic(name) for name in self.require or ()]
        return {t.id: t.label for t in (alignment.topics if self.require_all else named)}

    def passes(self, alignment: "Alignment") -> bool:
        """Name each document that lacks a required topic."""
        required = self.required(alignment)
        lacking = [
            id
            for id in (document.id for document in alignment.documents)
            if id != alignment.template
            and lacks(id, {t.id: t.coverage[id].verdict for t in alignment.topics}, required)
        ]
        return not lacking


def lacks(document: str, verdicts: Mapping[int, str], required: Mapping[int, str]) -> bool:
    """A passing mention is not enough: only a passage on the topic covers it."""
    absent = [
        f"{label} ({verdicts[id]})" for id, label in required.items() if verdicts[id] != "covered"
    ]
    if absent:
        say(f"{document} lacks: {'; '.join(absent)}")
    return bool(absent)


def foreseen(labels: Sequence[str], delivery: Delivery, gate: Gate) -> dict[int, str]:
    """Check --show and --require against topics known beforehand, and return the required."""
    from topicalign.api.grids import Alignment
    from topicalign.results.grid import Row

    topics = Alignment(tuple(Row(id, label, {}) for id, label in enumerate(labels)), ())
    for name in delivery.show or ():
        topics.topic(name)
    return gate.required(topics)


def deliver(alignment: "Alignment", delivery: Delivery, gate: Gate) -> Status:
    """Files come first, so that a misspelt topic or a closed pipe loses none of the work."""
    delivery.write(alignment)
    delivery.print(alignment)
    if not gate.passes(alignment):
        return Status.TOPIC_MISSING
    return Status.FILES_SKIPPED if alignment.skipped else Status.DONE
