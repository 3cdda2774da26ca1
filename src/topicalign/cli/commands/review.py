"""`topicalign review`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from topicalign.cli import flags
from topicalign.cli.delivery import Delivery
from topicalign.cli.flags import flag
from topicalign.cli.gate import Gate
from topicalign.errors import OptionError


@dataclass(frozen=True)
class Questions:
    checklist: Annotated[
        list[str] | None, flag("A file of topics, or a built-in; may be repeated.", "FILE|NAME")
    ] = None
    ask: Annotated[list[str] | None, flag("A topic or a question; may be repeated.", "TOPIC")] = (
        None
    )
    corrections: flags.Corrections = None
    no_rerank: flags.NoRerank = False

    def __post_init__(self) -> None:
        if not (self.checklist or self.ask):
            raise OptionError("Name the topics, with --checklist FILE|NAME or with --ask TOPIC.")


def review(
    paths: flags.Paths,
    questions: Questions,
    delivery: Delivery,
    gate: Gate,
    language_model: flags.LanguageModel,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
) -> int:
    """Ask each document about each topic of a checklist, and show what it says."""
    from topicalign.api.consulting import asker_for
    from topicalign.api.reviewing import review_all, reviewed_alone
    from topicalign.cli.inputs import Inputs, checklist_files, named_topics, read_corrections
    from topicalign.cli.streams import stream_grid
    from topicalign.results.grid import Grid
    from topicalign.review.plan import ReviewPlan

    others = *checklist_files(questions.checklist), *(questions.corrections or ())
    inputs = Inputs(paths, reading, *others, cache=vectors.cache)
    corrections = read_corrections(questions.corrections)
    delivery.check(inputs.files, corrections)
    checklist = named_topics(questions.checklist, questions.ask)
    plan = ReviewPlan(
        checklist, corrections, vectors.embedder, vectors.cache, not questions.no_rerank
    )
    delivery.foresee([row.label for row in plan.rows], gate)
    asker = asker_for(language_model.chosen(), vectors.cache, plan)
    with scaling.workers() as workers:
        if delivery.stream:
            work, blank = partial(reviewed_alone, plan), Grid(tuple(plan.rows), ())
            return stream_grid(delivery.stream, work, blank, plan, gate, inputs, workers, asker)
        result = inputs.analysed(partial(review_all, plan=plan, workers=workers, asker=asker))
    return delivery.deliver(result, gate)
