"""`topicalign segment`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from topicalign.cli import flags
from topicalign.cli.flags import flag
from topicalign.cli.notices import say
from topicalign.cli.printing import show, show_json
from topicalign.errors import OptionError, UnreadableError
from topicalign.options import refuse

if TYPE_CHECKING:
    from topicalign.cli.inputs import Inputs
    from topicalign.documents.document import Document
    from topicalign.execution.records import Record
    from topicalign.results.segmentation import Segmentation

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
    from topicalign.cli.inputs import Inputs
    from topicalign.cli.outputs import check_outputs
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
            from topicalign.cli.streams import Job, stream_to

            decisive = [*asdict(cutting).values(), vectors.embedder, settings]
            job = Job("Segmenting", partial(_record, work), decisive)
            for _ in stream_to(results.output, job, inputs, workers):
                pass
    return inputs.status


def _record(work: Callable[[Document], Segmentation], document: Document) -> Record:
    return work(document).to_dict()


def _present(
    outcomes: Iterable[Segmentation | UnreadableError], inputs: Inputs, results: Results
) -> None:
    """Print each result as it comes. Only a page needs them all in memory."""
    from topicalign.execution.records import skipped_record
    from topicalign.report.segments import outline

    kept, gap = [], list[str]()
    for outcome in outcomes:
        if isinstance(outcome, UnreadableError):
            inputs.passed_over(outcome)
            if results.json and inputs.skips:
                show_json(skipped_record(outcome))
            continue
        if results.json:
            show_json(outcome.to_dict())
        else:
            show([*gap, *outline(outcome)])
            gap = [""]
        if results.html:
            kept.append(outcome)
    inputs.finish()
    if results.html:
        from topicalign.report.segments import write_segmentation_page

        write_segmentation_page(kept, results.html)
        say(f"Wrote {results.html}")
