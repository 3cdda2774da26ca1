"""`topicalign align`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import topicalign
from topicalign.cli import flags
from topicalign.cli.delivery import TopicDelivery
from topicalign.cli.flags import flag
from topicalign.cli.gate import Gate
from topicalign.options import refuse


@dataclass(frozen=True)
class Topics:
    n_topics: flags.TopicCount = None
    checklist: Annotated[
        list[str] | None, flag("A file of topics, or a built-in; may be repeated.", "FILE|NAME")
    ] = None
    corrections: flags.Corrections = None
    no_rerank: flags.NoRerank = False
    template: Annotated[str | None, flag("A document whose clauses are the topics.", "FILE")] = None
    level: Annotated[int | None, flag("The depth of the template's clauses.", "N")] = None
    method: flags.Method = "auto"
    order: flags.Order = "free"
    detail: flags.Detail = 1.0


def align(
    paths: flags.Paths,
    topics: Topics,
    delivery: TopicDelivery,
    gate: Gate,
    language_model: flags.LanguageModel,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
    paper: flags.Paper,
) -> int:
    """Line up the topics of several documents, and show what each lacks."""
    from topicalign.checklists.checklist import as_checklist
    from topicalign.cli.inputs import (
        Inputs,
        checklist_files,
        named_topics,
        one_document,
        read_corrections,
    )

    if topics.method in ("mi", "wmi"):
        refuse(f"with --method {topics.method}", save_model=delivery.save_model is not None)
    settings = paper.settings(topics.method)
    if not topics.checklist:
        refuse("without --checklist", save_corrections=delivery.save_corrections is not None)
    others = *checklist_files(topics.checklist), topics.template, *(topics.corrections or ())
    inputs = Inputs(paths, reading, *others, cache=vectors.cache)
    corrections = read_corrections(topics.corrections)
    delivery.check(inputs.files, corrections)
    checklist = as_checklist(named_topics(topics.checklist, ())) if topics.checklist else None
    template = None
    if topics.template is not None:
        template = one_document(topics.template, "a template", reading.language, inputs.ocr)
    run = partial(
        topicalign.align,
        n_topics=topics.n_topics,
        checklist=checklist,
        corrections=corrections,
        rerank=not topics.no_rerank,
        llm=language_model.chosen(),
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
        delivery.foresee([topic.name for topic in checklist], gate)
    elif topics.template and (delivery.show or gate.require):
        delivery.foresee(run([""], llm=None).model.labels, gate)  # a blank document costs no work
    with scaling.workers() as workers:
        alignment = inputs.analysed(partial(run, jobs=workers.jobs, client=workers.client))
    return delivery.deliver(alignment, gate)
