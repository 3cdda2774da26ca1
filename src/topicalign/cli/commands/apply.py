"""`topicalign apply`."""

from functools import partial
from typing import Annotated

import typer

from topicalign.cli import flags
from topicalign.cli.delivery import TopicDelivery
from topicalign.cli.gate import Gate
from topicalign.options import refuse


def apply(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A file from --save-model.")],
    paths: flags.Paths,
    *,
    corrections: flags.Corrections = None,
    no_rerank: flags.NoRerank = False,
    delivery: TopicDelivery,
    gate: Gate,
    language_model: flags.LanguageModel,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
) -> int:
    """Check documents against saved topics."""
    from topicalign.api.consulting import asker_for
    from topicalign.api.model import TopicModel, applied_alone, blank_rows, plan_of
    from topicalign.cli.inputs import Inputs, read_corrections
    from topicalign.cli.streams import stream_grid
    from topicalign.results.grid import Grid

    inputs = Inputs(paths, reading, model, *(corrections or ()), cache=vectors.cache)
    entries = read_corrections(corrections)
    delivery.check(inputs.files, entries)
    topics = TopicModel.load(model, embedder=vectors.embedder, cache=vectors.cache)
    delivery.foresee(topics.labels, gate)
    if delivery.save_corrections and not entries and not plan_of(topics, None, rerank=False):
        refuse("with topics that came from no checklist", save_corrections=True)
    llm = language_model.chosen()
    with scaling.workers() as workers:
        if delivery.stream:
            plan = plan_of(topics, entries, not no_rerank)
            blank = Grid(tuple(plan.rows if plan else blank_rows(topics)), ())
            asker = asker_for(llm, vectors.cache, plan)
            work = partial(applied_alone, topics, plan)
            return stream_grid(delivery.stream, work, blank, plan, gate, inputs, workers, asker)
        run = partial(
            topics.apply,
            corrections=entries,
            rerank=not no_rerank,
            llm=llm,
            cache=vectors.cache if llm else None,
            jobs=workers.jobs,
            client=workers.client,
        )
        alignment = inputs.analysed(run)
    return delivery.deliver(alignment, gate)
