"""What `align`, `apply` and `review` do with a grid: write it, print it, and gate on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from topicalign.cli.console import Status, show, show_json, width
from topicalign.cli.flags import OUTPUT, Compact, Html, Json, Output, flag, switch
from topicalign.cli.gate import Gate, examine
from topicalign.errors import OptionError
from topicalign.options import refuse

if TYPE_CHECKING:
    from topicalign.api.grids import PublicGrid
    from topicalign.corrections.fields import Entry

_SPREADSHEETS = ".xlsx", ".xls", ".xlsm", ".ods", ".csv"


@dataclass(frozen=True)
class Delivery:
    show: Annotated[
        list[str] | None, flag("Print a topic's passages, by label or number.", "TOPIC", OUTPUT)
    ] = None
    unfold: Annotated[
        bool, switch("--unfold", "Print the subtopics too, in the grid or with --show.", OUTPUT)
    ] = False
    json: Json = False
    compact: Compact = False
    html: Html = None
    xlsx: Annotated[str | None, flag("Write the review workbook.", "FILE", OUTPUT)] = None
    csv: Annotated[str | None, flag("Write a row a document and topic.", "FILE", OUTPUT)] = None
    output: Output = None
    save_corrections: Annotated[
        str | None, flag("Save all the corrections, merged, as one file.", "FILE", OUTPUT)
    ] = None

    def __post_init__(self) -> None:
        refuse("with --json, which already holds every passage", show=self.json and bool(self.show))
        refuse("with --compact, which holds every topic", show=self.compact and bool(self.show))
        if self.json or self.compact:
            refuse("with JSON, which already holds every subtopic", unfold=self.unfold)
        if Path(self.save_corrections or "").suffix.lower() in _SPREADSHEETS:
            raise OptionError("--save-corrections writes JSON Lines. End its name in .jsonl.")

    @property
    def stream(self) -> str | None:
        """--output, if it is all that is asked for, so that nothing need be held in memory."""
        return self.output if self == type(self)(output=self.output) else None

    @property
    def _files(self) -> dict[str, str]:
        given = {f"--{f.name.replace('_', '-')}": getattr(self, f.name) for f in fields(self)}
        return {name: value for name, value in given.items() if isinstance(value, str)}

    def check(self, inputs: Sequence[str], corrections: Sequence["Entry"] | None) -> None:
        from topicalign.cli.guard import check_outputs
        from topicalign.corrections.fields import parse
        from topicalign.corrections.record import Correction

        held = [each for each in map(parse, corrections or ()) if isinstance(each, Correction)]
        if len(held) == len(corrections or ()):  # or else the run stops, to name their faults
            check_outputs(self._files, inputs, held)

    def foresee(self, labels: Sequence[str], gate: Gate) -> None:
        """Catch a misspelt --show or --require before the work, where the topics are known."""
        from topicalign.results.grid import Grid, Row

        blank = Grid(tuple(Row(id, label, {}) for id, label in enumerate(labels)), ())
        for name in self.show or ():
            blank.topic(name)
        gate.required(blank)

    def deliver(self, grid: "PublicGrid", gate: Gate) -> Status:
        """Files come first, so that a misspelt topic or a closed pipe loses none of the work."""
        from topicalign.cli.guard import write_files

        files, writers = self._files, self._writers(grid)
        paired = {name: (files.get(name), write) for name, write in writers.items()}
        write_files(paired, grid.all_corrections)
        self._print(grid)
        required, findings = gate.required(grid), set[str]()
        for document in (d for d in grid.documents if d.id != grid.template):
            cells = ((row, row.coverage[document.id]) for row in required)
            findings |= examine(document.id, document.is_partly_read, cells)
        return gate.status(findings, bool(grid.skipped or grid.llm_errors))

    def _writers(self, grid: Any) -> dict[str, Callable[[str], object]]:
        from topicalign.cli.streams import write_records

        return {
            "--save-corrections": grid.write_corrections,
            "--output": partial(write_records, grid),
            "--csv": grid.write_csv,
            "--xlsx": grid.write_xlsx,
            "--html": grid.write_html,
        }

    def _print(self, grid: "PublicGrid") -> None:
        from topicalign.api.grids import Alignment
        from topicalign.report.grid.terminal import compared_pairs, overview, row_cells, rows_named

        if self.compact:
            from topicalign.report.compact import compact_grid, sparse

            show_json(sparse(compact_grid(grid)))
        elif self.json:
            show_json(grid.to_dict())
        elif not self.show:
            show(overview(grid, width(), self.unfold))
        named = (row for name in self.show or () for row in rows_named(grid, name, self.unfold))
        for index, row in enumerate(named):
            wordings = []
            if isinstance(grid, Alignment):
                from topicalign.api.coupling import couple_pairs

                wordings = list(couple_pairs(grid, compared_pairs(row)))
            show([*([""] if index else []), *row_cells(grid, row, wordings)])


@dataclass(frozen=True)
class TopicDelivery(Delivery):
    """An alignment's topics can be saved too."""

    save_model: Annotated[str | None, flag("Save the topics, for apply.", "FILE", OUTPUT)] = None
    save_examples: Annotated[
        bool, switch("--save-examples", "Keep your checklist's examples in the model.", OUTPUT)
    ] = False
    save_checklist: Annotated[
        str | None, flag("Save the topics, to edit for --checklist.", "FILE", OUTPUT)
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        refuse("without --save-model", save_examples=self.save_examples and not self.save_model)

    def _writers(self, grid: Any) -> dict[str, Callable[[str], object]]:
        """The checklist comes last, as it alone may be refused for what the run found."""
        return super()._writers(grid) | {
            "--save-model": lambda path: grid.model.save(path, examples=self.save_examples),
            "--save-checklist": grid.write_checklist,
        }
