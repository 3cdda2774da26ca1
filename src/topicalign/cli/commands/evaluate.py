"""`topicalign evaluate`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from topicalign.cli import flags
from topicalign.cli.console import Status, show, show_json
from topicalign.cli.flags import flag


@dataclass(frozen=True)
class Trial:
    """Named as the arguments of `topicalign.evaluation.evaluate`."""

    task: Annotated[str, flag("segment, align or shared. Left out, the labels decide.", "T")] = (
        "auto"
    )
    method: flags.Method = "auto"
    count: Annotated[
        str, flag("given passes the gold count; found withholds it, as auto does.", "C")
    ] = "auto"
    order: flags.Order = "free"
    detail: flags.Detail = 1.0
    group_size: Annotated[int | None, flag("Align this many documents at a time.", "N")] = None
    language: flags.Language = None


def evaluate(
    paths: Annotated[
        list[str], typer.Argument(metavar="GOLD.jsonl", help="Documents with known segments.")
    ],
    *,
    trial: Trial,
    json: flags.Json = False,
    vectors: flags.Vectors,
    paper: flags.Paper,
) -> int:
    """Score a method against documents whose segments are known."""
    from topicalign import evaluation, iter_documents
    from topicalign.cli.inputs import expanded
    from topicalign.report.terminal import scores

    settings = paper.settings(trial.method)
    for index, path in enumerate(expanded(paths)):
        gold = iter_documents(path, language=trial.language) if path == "-" else Path(path)
        result = evaluation.evaluate(gold, **asdict(trial), **asdict(vectors), paper=settings)
        if json:
            show_json(result.to_dict() | {"gold": Path(path).as_posix()})
        else:
            show([*([""] if index else []), *scores(path, result)])
    return Status.DONE
