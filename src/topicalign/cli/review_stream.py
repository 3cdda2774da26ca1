"""`review --output`: a record a document, in bounded memory."""

from collections.abc import Sequence
from functools import partial

from topicalign import progress
from topicalign.cli.inputs import Inputs
from topicalign.cli.notices import say
from topicalign.cli.review_delivery import record_fails
from topicalign.cli.status import Status
from topicalign.cli.streams import Job, stream_to
from topicalign.corrections.accounting import absent_notes
from topicalign.corrections.problems import refuse_any
from topicalign.documents.document import Document
from topicalign.execution.records import Record, reviewed_records
from topicalign.execution.workers import Workers
from topicalign.results.grid import Row
from topicalign.review.plan import ReviewPlan


def stream_review(
    plan: ReviewPlan, output: str, required: Sequence[Row], inputs: Inputs, workers: Workers
) -> Status:
    refuse_any(plan.problems)
    corrections = plan.merged.corrections
    corrected = {c.document for c in corrections} | {c.digest for c in corrections}
    problems: list[str] = []
    seen: dict[str, str] = {}
    failures = 0
    options = [plan.topics, [c.to_dict() for c in corrections], plan.merged.disputed]
    job = Job("Reviewing", partial(_record, plan), [*options, *plan.settings.values()], "review")
    for record in stream_to(output, job, inputs, workers, partial(refuse_any, problems)):
        problems += record.get("problems", ())
        if corrected & {record["id"], record["digest"]}:
            seen[record["id"]] = record["digest"]
        failures += record_fails(record, required)
    for note in absent_notes(corrections, seen):
        say(note)
    return Status.TOPIC_MISSING if failures else inputs.status


def _record(plan: ReviewPlan, document: Document) -> Record:
    """A record with problems is only ever a saved part, since they stop the file being written."""
    reviewed = plan.review(document)
    account = plan.account([reviewed])
    result = plan.result([reviewed], account)
    for note in result.notes:
        if note not in plan.merged.conflicts:  # those were said before the first document
            progress.notice(f"warning: {note}")
    record = next(reviewed_records(result))
    return record | ({"problems": problems} if (problems := account.problems()) else {})
