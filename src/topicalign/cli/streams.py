"""`--output`: a record a document, saved as the work goes."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from topicalign import __version__, progress
from topicalign.cli.console import Status, say
from topicalign.cli.flags import decisive_flags
from topicalign.cli.gate import Gate, examine
from topicalign.cli.guard import check_replaceable
from topicalign.cli.inputs import Inputs, expanded, nothing_read
from topicalign.corrections.accounting import report_absent
from topicalign.corrections.fields import refuse_any
from topicalign.documents.locations import locate, walk
from topicalign.errors import UnreadableError
from topicalign.execution.destination import Destination, PartsRemovedError, encoded
from topicalign.execution.mapping import Entry, outcomes
from topicalign.execution.records import Record, error_in, grid_records, skipped_record
from topicalign.execution.resuming import PART_RECORDS, Parts, stamp
from topicalign.execution.workers import Workers
from topicalign.results.grid import Cell, Grid
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.api.consulting import Checked, Checker

# Gives one outcome an entry. It is told how many there are, if that is known.
Outcomes = Callable[[Iterable[Entry], int | None], Iterator[Record | UnreadableError]]


def stream_to(
    output: str, task: str, inputs: Inputs, outcomes_of: Outcomes, read: object = None
) -> Iterator[Record]:
    """Give each readable document's record. The file appears once all have been taken.

    `read` is whatever the work has read from the files that flags name, since they may be pipes.
    """
    parts = Parts(Destination(output), _recipe(task, read))
    done, problems = 0, []

    def make(listed: Iterable[Entry]) -> Iterator[Record]:
        left = total - done if (total := inputs.count()) else None
        for outcome in outcomes_of(listed, left):
            yield skipped_record(outcome) if isinstance(outcome, UnreadableError) else outcome

    try:
        with closing(parts.records(inputs.stream(), make)) as records:
            for record in records:
                if error := error_in(record):
                    inputs.passed_over(error)
                else:
                    done += 1
                    problems += record.get("problems", ())
                    yield record
        if not done:
            parts.discard()  # they hold only errors
            inputs.finish()
            raise nothing_read()
        inputs.finish()
        refuse_any(problems)
        check_replaceable("--output", output)
        parts.publish()
    except PartsRemovedError:
        parts.discard()
        raise
    except BaseException:
        if done and not problems and (saved := parts.count_saved()):
            what = "The finished work" if saved >= done else f"Work on {counted(saved, 'document')}"
            say(f"{output} was not written. {what} is saved: run again to go on.")
        raise
    say(f"Wrote {counted(done, 'document')} to {output}.")


def _recipe(task: str, read: object) -> str:
    """All that records depend on but their documents: the flags, and the files that these name."""
    flags = decisive_flags()
    values = chain.from_iterable(v if isinstance(v, list) else [v] for v in flags.values())
    names = filter(os.path.exists, expanded(value for value in values if isinstance(value, str)))
    files = (file for name in names for file in walk(locate(name), lambda _: None))
    return repr([__version__, task, flags, read, *map(stamp, files)])


def stream_grid(
    output: str, checker: "Checker", gate: Gate, inputs: Inputs, workers: Workers
) -> Status:
    """`review` or `apply` in bounded memory."""
    from topicalign.api.consulting import can_be_read_twice, failure_notes

    plan, work = checker.plan, checker.work

    def records(listed: Iterable[Entry], total: int | None) -> Iterator[Record | UnreadableError]:
        if not (consultation := checker.consultation(workers)):
            return outcomes(lambda d: _record(work(d)), listed, workers, "Checking", total)
        if can_be_read_twice(list(map(Path, inputs.paths))):
            consultation.learn_from(inputs.stream())
        settled = consultation.outcomes(work, listed, total)
        return (each if isinstance(each, UnreadableError) else _record(each) for each in settled)

    refuse_any(plan.problems if plan else [])
    corrections = plan.merged.corrections if plan else ()
    corrected = {c.document for c in corrections} | {c.digest for c in corrections}
    read = plan and (plan.topics, [correction.to_dict() for correction in corrections])
    required, findings, seen = gate.required(checker.blank), set[str](), {}
    failures = Counter[str]()
    for record in stream_to(output, "Checking", inputs, records, read):
        saved = {cell["id"]: cell for cell in (*record["topics"], *record["subtopics"])}
        failures.update(filter(None, (cell["llm_error"] for cell in saved.values())))
        if corrected & {record["id"], record["digest"]}:
            seen[record["id"]] = record["digest"]
        cells = ((row, Cell.from_dict(saved[row.id])) for row in required)
        is_partly_read = bool(record["unread_pages"] or record["unread_parts"])
        findings |= examine(record["id"], is_partly_read, cells)
    report_absent(corrections, seen)
    for note in failure_notes(failures):
        say(f"warning: {note}")
    return gate.status(findings, inputs.status == Status.FILES_SKIPPED or bool(failures))


def _record(checked: "Checked") -> Record:
    """A record with problems is only ever a saved part, since they stop the file being written."""
    for note in checked.grid.notes:
        progress.notice(f"warning: {note}")
    problems = {"problems": checked.problems} if checked.problems else {}
    return next(grid_records(checked.grid)) | problems


def write_records(grid: Grid, output: str) -> None:
    """The same records, from a result that is already whole."""
    unread = (skipped_record(UnreadableError(file.path, file.cause)) for file in grid.skipped)
    lines = map(encoded, chain(grid_records(grid), unread))
    Destination(output).publish(iter(lambda: b"".join(islice(lines, PART_RECORDS)), b""))
