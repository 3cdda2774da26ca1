"""`topicalign align`, `apply` and `review`, which give a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import topicalign
from topicalign.cli import flags
from topicalign.cli.delivery import Delivery, TopicDelivery
from topicalign.cli.flags import flag, switch
from topicalign.cli.gate import Gate
from topicalign.errors import OptionError
from topicalign.options import refuse

if TYPE_CHECKING:
    from topicalign.cli.inputs import Inputs
    from topicalign.corrections.fields import Entry

Checklists = Annotated[
    list[str] | None, flag("A file of topics, or a built-in; may be repeated.", "FILE|NAME")
]


@dataclass(frozen=True, kw_only=True)
class CommonFlags:
    """The flags that all three have."""

    corrections: Annotated[
        list[str] | None, flag("A corrections file or an edited workbook; may be repeated.", "FILE")
    ] = None
    no_rerank: Annotated[bool, switch("--no-rerank", "Leave out the cross-encoder, for speed.")] = (
        False
    )
    gate: Gate
    language_model: flags.LanguageModel
    reading: flags.Reading
    vectors: flags.Vectors
    scaling: flags.Scaling

    def opened(
        self, paths: Sequence[str], delivery: Delivery, *others: str | None
    ) -> tuple["Inputs", list["Entry"] | None]:
        """The inputs and the corrections, once it is known that no output would destroy either."""
        from topicalign.cli.inputs import Inputs, read_corrections

        others += tuple(self.corrections or ())
        inputs = Inputs(paths, self.reading, *others, cache=self.vectors.cache)
        corrections = read_corrections(self.corrections)
        delivery.check(inputs.files, corrections)
        return inputs, corrections


@dataclass(frozen=True)
class Topics:
    n_topics: flags.TopicCount = None
    checklist: Checklists = None
    template: Annotated[str | None, flag("A document whose clauses are the topics.", "FILE")] = None
    level: Annotated[int | None, flag("The depth of the template's clauses.", "N")] = None
    method: flags.Method = "auto"
    order: flags.Order = "free"
    detail: flags.Detail = 1.0


def align(
    paths: flags.Paths,
    topics: Topics,
    delivery: TopicDelivery,
    common: CommonFlags,
    paper: flags.Paper,
) -> int:
    """Line up the topics of several documents, and show what each lacks."""
    from topicalign.checklists.checklist import as_checklist
    from topicalign.cli.inputs import checklist_files, named_topics, one_document

    if topics.method in ("mi", "wmi"):
        refuse(f"with --method {topics.method}", save_model=delivery.save_model is not None)
    settings = paper.settings(topics.method)
    if not topics.checklist:
        refuse("without --checklist", save_corrections=delivery.save_corrections is not None)
    others = *checklist_files(topics.checklist), topics.template
    inputs, corrections = common.opened(paths, delivery, *others)
    checklist = as_checklist(named_topics(topics.checklist, ())) if topics.checklist else None
    template = None
    if topics.template is not None:
        template = one_document(topics.template, "a template", common.reading.language, inputs.ocr)
    aligned = partial(
        topicalign.align,
        n_topics=topics.n_topics,
        checklist=checklist,
        corrections=corrections,
        rerank=not common.no_rerank,
        llm=common.language_model.chosen(),
        template=template,
        level=topics.level,
        method=topics.method,
        order=topics.order,
        detail=topics.detail,
        embedder=common.vectors.embedder,
        cache=common.vectors.cache,
        language=common.reading.language,
        paper=settings,
    )
    if checklist:
        delivery.foresee([topic.name for topic in checklist], common.gate)
    elif topics.template and (delivery.show or common.gate.require):
        blank = aligned([""], llm=None)  # a blank document costs no work
        delivery.foresee([row.label for row in blank.rows], common.gate)
    with common.scaling.workers() as workers:
        alignment = inputs.analysed(partial(aligned, jobs=workers.jobs, client=workers.client))
    return delivery.deliver(alignment, common.gate)


def apply(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A file from --save-model.")],
    paths: flags.Paths,
    delivery: TopicDelivery,
    common: CommonFlags,
) -> int:
    """Check documents against saved topics."""
    from topicalign.api.model import apply_all, checker_of
    from topicalign.cli.streams import stream_grid
    from topicalign.execution.mapping import Corpus

    inputs, corrections = common.opened(paths, delivery, model)
    topics = topicalign.TopicModel.load(model, common.vectors.embedder, cache=common.vectors.cache)
    llm, rerank = common.language_model.chosen(), not common.no_rerank
    checker = checker_of(topics, corrections, rerank, llm, common.vectors.cache)
    delivery.foresee([row.label for row in checker.blank.rows], common.gate)
    if not checker.plan:
        refuse(
            "with topics that came from no checklist",
            save_corrections=bool(delivery.save_corrections),
        )
    with common.scaling.workers() as workers:
        if delivery.stream:
            return stream_grid(delivery.stream, checker, common.gate, inputs, workers)
        alignment = inputs.analysed(
            lambda found: apply_all(Corpus(found, workers), topics, checker)
        )
    return delivery.deliver(alignment, common.gate)


def review(
    paths: flags.Paths,
    *,
    checklist: Checklists = None,
    ask: Annotated[
        list[str] | None, flag("A topic or a question; may be repeated.", "TOPIC")
    ] = None,
    delivery: Delivery,
    common: CommonFlags,
) -> int:
    """Ask each document about each topic of a checklist, and show what it says."""
    if not (checklist or ask):
        raise OptionError("Name the topics, with --checklist FILE|NAME or with --ask TOPIC.")
    from topicalign.api.consulting import asker_for
    from topicalign.api.reviewing import review_all, review_checker
    from topicalign.cli.inputs import checklist_files, named_topics
    from topicalign.cli.streams import stream_grid
    from topicalign.execution.mapping import Corpus
    from topicalign.review.plan import ReviewPlan

    inputs, corrections = common.opened(paths, delivery, *checklist_files(checklist))
    topics = named_topics(checklist, ask)
    plan = ReviewPlan(
        topics, corrections, common.vectors.embedder, common.vectors.cache, not common.no_rerank
    )
    delivery.foresee([row.label for row in plan.rows], common.gate)
    asker = asker_for(common.language_model.chosen(), common.vectors.cache, plan)
    with common.scaling.workers() as workers:
        if delivery.stream:
            return stream_grid(
                delivery.stream, review_checker(plan, asker), common.gate, inputs, workers
            )
        result = inputs.analysed(lambda sources: review_all(Corpus(sources, workers), plan, asker))
    return delivery.deliver(result, common.gate)
