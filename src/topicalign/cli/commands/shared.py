"""`topicalign shared`."""

from functools import partial
from typing import Annotated

import topicalign
from topicalign.cli import flags
from topicalign.cli.console import show, show_json
from topicalign.cli.flags import flag


def shared(
    paths: flags.Paths,
    *,
    n_topics: flags.TopicCount = None,
    method: flags.Method = "auto",
    threshold: Annotated[
        float | None, flag("The overlap, from 0 to 1, above which two documents share.", "X")
    ] = None,
    json: flags.Json = False,
    reading: flags.Reading,
    vectors: flags.Vectors,
    jobs: flags.Jobs = None,
    paper: flags.Paper,
) -> int:
    """Find which documents are about the same things."""
    from topicalign.cli.inputs import Inputs
    from topicalign.report.shared import groups

    inputs = Inputs(paths, reading, cache=vectors.cache)
    run = partial(
        topicalign.find_shared,
        n_topics=n_topics,
        method=method,
        threshold=threshold,
        embedder=vectors.embedder,
        cache=vectors.cache,
        paper=paper.settings(method),
        jobs=flags.processes(jobs),
    )
    result = inputs.analysed(run)
    if json:
        show_json(result.to_dict())
    else:
        show(groups(result))
    return inputs.status
