"""`topicalign segment`."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from topicalign.cli import flags
from topicalign.cli.console import show, show_json
from topicalign.cli.flags import flag
from topicalign.errors import OptionError, UnreadableError
from topicalign.options import refuse

if TYPE_CHECKING:
    from topicalign.cli.inputs import Inputs
    from topicalign.execution.mapping import Entry
    from topicalign.execution.records import Record
    from topicalign.results.segmentation import Segmentation

    Outcome = Segmentation | UnreadableError

SIZES = "Chunks for retrieval"
UNITS = "characters", "words"


@dataclass(frozen=True)
class Cutting:
    """Named as the arguments of `topicalign.segment`."""

    n_segments: Annotated[int | None, flag("The exact count. Left out, it is found.", "N")] = None
    method: flags.Method = "auto"
    detail: flags.Detail = 1.0
    min_size: Annotated[int | None, flag("The least size of a segment.", "N", SIZES)] = None
    max_size: Annotated[int | None, flag("The most size of a segment.", "N", SIZES)] = None
    size: Annotated[
        str, flag("characters (the default), words, or a tokenizer's name.", "UNIT", SIZES)
    ] = "characters"
    overlap: Annotated[int, flag("How much embed_text may repeat.", "N", SIZES)] = 0
    model: Annotated[str | None, flag("Label segments with saved topics.", "FILE", SIZES)] = None

    def __post_init__(self) -> None:
        # A bare word is a mistyped unit far more often than a name to look up on the hub.
        if self.size.isalpha() and self.size not in UNITS and not Path(self.size).is_dir():
            raise OptionError(
                f"--size must be {', '.join(UNITS)}, or a tokenizer's folder or hub name, not "
                f"{self.size!r}. To count tokens, name your model, as in "
                "--size sentence-transformers/all-MiniLM-L6-v2."
            )


@dataclass(frozen=True)
class Results:
    json: flags.Json = False
    html: flags.Html = None
    output: flags.Output = None

    def __post_init__(self) -> None:
        if self.output is not None:
            refuse("with --output, which streams", json=self.json, html=self.html is not None)


def segment(
    paths: flags.Paths,
    cutting: Cutting,
    results: Results,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
    paper: flags.Paper,
) -> int:
    """Split each document where its topic changes."""
    from topicalign.api.segmenting import SegmentOptions, segment_document
    from topicalign.cli.guard import check_outputs
    from topicalign.cli.inputs import Inputs
    from topicalign.execution.mapping import outcomes

    inputs = Inputs(paths, reading, cutting.model, cache=vectors.cache)
    check_outputs({"--html": results.html, "--output": results.output}, inputs.files)
    settings = paper.settings(cutting.method)
    options = SegmentOptions(**asdict(cutting), **asdict(vectors), paper=settings)
    work = partial(segment_document, options=options)
    with scaling.workers() as workers:
        if results.output is None:
            found = outcomes(work, inputs.stream(), workers, "Segmenting", inputs.count())
            _present(found, inputs, results)
        else:
            from topicalign.cli.streams import stream_to

            def records(
                listed: Iterable[Entry], total: int | None
            ) -> Iterator[Record | UnreadableError]:
                return outcomes(lambda d: work(d).to_dict(), listed, workers, "Segmenting", total)

            deque(stream_to(results.output, "Segmenting", inputs, records), maxlen=0)
    return inputs.status


def _present(outcomes: Iterable[Outcome], inputs: Inputs, results: Results) -> None:
    """Print each result as it comes, unless a page is wanted, which is written first."""
    from topicalign.cli.guard import write_files
    from topicalign.cli.inputs import nothing_read
    from topicalign.execution.records import skipped_record
    from topicalign.report.segments import outline, write_segmentation_page

    def noted(outcome: Outcome) -> Outcome:
        if isinstance(outcome, UnreadableError):
            inputs.passed_over(outcome)
        return outcome

    outcomes, gap = map(noted, outcomes), list[str]()
    if results.html:
        outcomes = list(outcomes)
        inputs.finish()
        if not (read := [each for each in outcomes if not isinstance(each, UnreadableError)]):
            raise nothing_read()
        write_files({"--html": (results.html, partial(write_segmentation_page, read))})
    for outcome in outcomes:
        if isinstance(outcome, UnreadableError):
            if results.json and inputs.skips:
                show_json(skipped_record(outcome))
        elif results.json:
            show_json(outcome.to_dict())
        else:
            show([*gap, *outline(outcome)])
            gap = [""]
    inputs.finish()
