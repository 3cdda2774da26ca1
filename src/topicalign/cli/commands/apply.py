"""`topicalign apply`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import topicalign
from topicalign.cli import flags
from topicalign.cli.delivery import Delivery, Gate, deliver, foreseen, lacks
from topicalign.cli.status import Status

if TYPE_CHECKING:
    from topicalign.api.model import TopicModel
    from topicalign.documents.document import Document
    from topicalign.execution.records import Record


def apply(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A file from --save-model.")],
    paths: flags.Paths,
    delivery: Delivery,
    gate: Gate,
    reading: flags.Reading,
    vectors: flags.Vectors,
    scaling: flags.Scaling,
) -> int:
    """Check documents against saved topics."""
    from topicalign.cli.inputs import Inputs

    inputs = Inputs(paths, reading, model, cache=vectors.cache)
    delivery.check(inputs.files)
    topics = topicalign.TopicModel.load(model, embedder=vectors.embedder, cache=vectors.cache)
    required = foreseen(topics.labels, delivery, gate)
    with scaling.workers() as workers:
        if not (delivery.output and delivery.only_streams):
            run = partial(topics.apply, jobs=workers.jobs, client=workers.client)
            return deliver(inputs.analysed(run), delivery, gate)
        from topicalign.cli.streams import Job, stream_to

        job = Job("Applying", partial(_record, topics), [model, vectors.embedder])
        lacking = sum(
            lacks(record["id"], {t["id"]: t["verdict"] for t in record["topics"]}, required)
            for record in stream_to(delivery.output, job, inputs, workers)
        )
    return Status.TOPIC_MISSING if lacking else inputs.status


def _record(model: TopicModel, document: Document) -> Record:
    from topicalign.execution.records import aligned_records

    return next(aligned_records(model.apply([document])))
