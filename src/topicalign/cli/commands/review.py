"""`topicalign review`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from topicalign.cli import flags
from topicalign.cli.flags import flag
from topicalign.cli.review_delivery import ReviewDelivery, ReviewGate, deliver
from topicalign.errors import OptionError


@dataclass(frozen=True)
class Questions:
    checklist: Annotated[
        list[str] | None, flag("A file of topics, or a built-in; may be repeated.", "FILE|NAME")
    ] = None
    ask: Annotated[list[str] | None, flag("A topic or a question; may be repeated.", "TOPIC")] = (
        None
    )
    corrections: Annotated[
        list[str] | None, flag("A corrections file or an edited workbook; may be repeated.", "FILE")
    ] = None


def review(
    paths: flags.Paths,
    questions: Questions,
    delivery: ReviewDelivery,
    gate: ReviewGate,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
) -> int:
    """Ask each document about each topic of a checklist, and show what it says."""
    from topicalign.api.reviewing import review_all
    from topicalign.cli.checklist_flag import file_or_name, named_topics
    from topicalign.cli.inputs import Inputs, expanded
    from topicalign.cli.review_outputs import check_no_work_is_lost, check_review_outputs
    from topicalign.cli.review_stream import stream_review
    from topicalign.results.grid import find_topic
    from topicalign.review.plan import ReviewPlan

    corrections = expanded(questions.corrections or ())
    if not (questions.checklist or questions.ask):
        raise OptionError("Name the topics, with --checklist FILE|NAME or with --ask TOPIC.")
    checklist = named_topics(questions.checklist or (), questions.ask or ())
    files = [name for name in questions.checklist or () if not isinstance(file_or_name(name), str)]
    inputs = Inputs(paths, reading, *files, *corrections, cache=vectors.cache)
    check_review_outputs(delivery, inputs, corrections)
    plan = ReviewPlan(checklist, corrections, vectors.embedder, vectors.cache)
    check_no_work_is_lost(delivery, corrections, plan.merged.corrections)
    for name in delivery.show or ():
        find_topic(plan.rows, name)
    required = gate.required(plan.rows)
    with scaling.workers() as workers:
        if delivery.output and delivery.only_streams:
            return stream_review(plan, delivery.output, required, inputs, workers)
        result = inputs.analysed(partial(review_all, plan=plan, workers=workers))
    return deliver(result, delivery, gate)
