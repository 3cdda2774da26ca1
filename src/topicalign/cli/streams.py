"""`--output`: a record a document, saved as the work goes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice

from topicalign import __version__
from topicalign.cli.inputs import Inputs
from topicalign.cli.notices import say
from topicalign.documents.document import Document
from topicalign.documents.locations import locate, walk
from topicalign.errors import UnreadableError
from topicalign.execution.destination import Destination, PartsRemovedError, encoded
from topicalign.execution.fingerprints import stamp
from topicalign.execution.mapping import Entry, outcomes
from topicalign.execution.records import Kind, Record, error_in, skipped_record
from topicalign.execution.resuming import PART_RECORDS, Parts
from topicalign.execution.workers import Workers
from topicalign.results.passages import Skipped
from topicalign.text.plurals import counted


@dataclass(frozen=True)
class Job:
    """`options` are all the values, other than the documents, on which `work` depends."""

    task: str
    work: Callable[[Document], Record]
    options: Sequence[object]
    kind: Kind = "segments"

    def recipe(self) -> str:
        """An option that names a file or a folder, such as a model, also depends on its state."""
        paths = (locate(value) for value in self.options if isinstance(value, str) and value)
        files = (file for path in paths for file in walk(path, lambda _: None))
        return repr([__version__, self.task, self.options, *map(stamp, files)])


def stream_to(
    output: str, job: Job, inputs: Inputs, workers: Workers, check: Callable[[], None] | None = None
) -> Iterator[Record]:
    """Give each readable document's record.

    The file appears once all have been taken, unless `check` then raises.
    """
    parts = Parts(Destination(output, job.kind), job.recipe())
    done = 0

    def make(listed: Iterable[Entry]) -> Iterator[Record]:
        left = total - done if (total := inputs.count()) else None
        for outcome in outcomes(job.work, listed, workers, job.task, left):
            yield skipped_record(outcome) if isinstance(outcome, UnreadableError) else outcome

    try:
        with closing(parts.records(inputs.stream(), make)) as records:
            for record in records:
                if error := error_in(record):
                    inputs.passed_over(error)
                else:
                    done += 1
                    yield record
        if not done and not inputs.skips:
            parts.discard()  # they hold only errors
        inputs.finish()
        if check:
            check()
        parts.publish()
    except PartsRemovedError:
        parts.discard()
        raise
    except BaseException:
        if done and (saved := parts.count_saved()):
            work = "The finished work" if saved >= done else f"Work on {counted(saved, 'document')}"
            say(f"{output} was not written. {work} is saved: run again to go on.")
        raise
    say(f"Wrote {counted(done, 'document')} to {output}.")


def write_records(
    records: Iterable[Record], skipped: Iterable[Skipped], output: str, kind: Kind = "segments"
) -> None:
    """The same records, from a result that is already whole."""
    unread = (skipped_record(UnreadableError(file.path, file.cause)) for file in skipped)
    lines = map(encoded, chain(records, unread))
    Destination(output, kind).publish(iter(lambda: b"".join(islice(lines, PART_RECORDS)), b""))
