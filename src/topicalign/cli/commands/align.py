"""`topicalign align`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import topicalign
from topicalign.cli import flags
from topicalign.cli.delivery import Delivery, Gate, deliver, foreseen
from topicalign.cli.flags import flag
from topicalign.options import refuse


@dataclass(frozen=True)
class Topics:
    n_topics: flags.TopicCount = None
    checklist: Annotated[
        str | None, flag("Your own topics in a file, or a built-in checklist.", "FILE|NAME")
    ] = None
    template: Annotated[str | None, flag("A document whose clauses are the topics.", "FILE")] = None
    level: Annotated[int | None, flag("The depth of the template's clauses.", "N")] = None
    method: flags.Method = "auto"
    order: flags.Order = "free"
    detail: flags.Detail = 1.0


def align(
    paths: flags.Paths,
    topics: Topics,
    delivery: Delivery,
    gate: Gate,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
    paper: flags.Paper,
) -> int:
    """Line up the topics of several documents, and show what each lacks."""
    from topicalign.checklists.checklist import as_checklist
    from topicalign.cli.checklist_flag import file_or_name
    from topicalign.cli.inputs import Inputs, one_document

    if topics.method in ("mi", "wmi"):
        refuse(f"with --method {topics.method}", save_model=delivery.save_model is not None)
    settings = paper.settings(topics.method)
    inputs = Inputs(paths, reading, topics.checklist, topics.template, cache=vectors.cache)
    delivery.check(inputs.files)
    checklist = None if topics.checklist is None else as_checklist(file_or_name(topics.checklist))
    template = None
    if topics.template is not None:
        template = one_document(topics.template, "a template", reading.language, inputs.ocr)
    run = partial(
        topicalign.align,
        n_topics=topics.n_topics,
        checklist=checklist,
        template=template,
        level=topics.level,
        method=topics.method,
        order=topics.order,
        detail=topics.detail,
        embedder=vectors.embedder,
        cache=vectors.cache,
        language=reading.language,
        paper=settings,
    )
    if checklist:
        foreseen([topic.name for topic in checklist], delivery, gate)
    elif topics.template and (delivery.show or gate.require):
        foreseen(run([""]).model.labels, delivery, gate)  # a blank document costs no work
    with scaling.workers() as workers:
        alignment = inputs.analysed(partial(run, jobs=workers.jobs, client=workers.client))
    return deliver(alignment, delivery, gate)
