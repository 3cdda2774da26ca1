"""Asking each document about each topic of a checklist."""

from collections.abc import Callable, Iterator, Sequence

from topicalign.api.consulting import Checked, Checker, asker_for
from topicalign.api.grids import Review
from topicalign.checklists.checklist import ChecklistLike
from topicalign.corrections.accounting import report_absent
from topicalign.corrections.fields import refuse_any
from topicalign.corrections.loading import CorrectionsLike
from topicalign.documents.given import DocumentsLike
from topicalign.documents.ocr.options import ocr_options
from topicalign.errors import NoDocumentsError, UnreadableError, warn
from topicalign.execution.mapping import Corpus, unreadable_to
from topicalign.execution.workers import Client, Workers
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike
from topicalign.llm.asking import Asker, LLMLike
from topicalign.results.grid import Grid
from topicalign.review.plan import Reviewed, ReviewPlan


def review(
    documents: DocumentsLike,
    checklist: ChecklistLike,
    *,
    corrections: CorrectionsLike = None,
    rerank: bool = True,
    llm: LLMLike = None,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
    ocr: bool = False,
    jobs: int = 1,
    client: Client | None = None,
) -> Review:
    """Say whether each document covers each topic, where, and with what value.

    Args:
        documents: The `Path` of a folder or a table, or any iterable of documents.
        checklist: A list of names, a mapping to their details, a file, or a built-in's name.
        corrections: The `Path` of a corrections file or of an edited workbook, a list of such
            paths, or a list of mappings. They hold for their own cells and teach the others.
        rerank: Whether the cross-encoder reads the passages of unfamiliar topics and questions.
        llm: An `LLM`, or a function of the messages and a JSON schema, to settle doubtful cells.
        embedder: A model's name on the Hugging Face hub, its folder, or a function.
        cache: A folder that keeps vectors, the text of scans and the replies of `llm`.
        language: The documents' language, such as "de". Left out, each one's is detected.
        ocr: Whether to read scanned pages. It needs the ocr extra.
        jobs: How many processes read and review. -1 starts one a core.
        client: A `dask.distributed.Client`, whose cluster then does that work.
    """
    corpus = Corpus(documents, Workers(jobs, client), language, ocr_options(ocr, cache))
    plan = ReviewPlan(checklist, corrections, embedder, cache, rerank)
    return review_all(corpus, plan, asker_for(llm, cache, plan))


def review_each(
    documents: DocumentsLike,
    checklist: ChecklistLike,
    *,
    corrections: CorrectionsLike = None,
    rerank: bool = True,
    llm: LLMLike = None,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
    ocr: bool = False,
    on_unreadable: Callable[[UnreadableError], object] | None = None,
    jobs: int = 1,
    client: Client | None = None,
) -> Iterator[Review]:
    """Like `review`, with a result for each document: lazily, in order and in bounded memory.

    `on_unreadable` receives each unreadable file's error. Without it, one `UnreadableError` names
    them all after the last result. So does one error for all quotes that are not in their texts.
    """
    corpus = Corpus(documents, Workers(jobs, client), language, ocr_options(ocr, cache))
    plan = ReviewPlan(checklist, corrections, embedder, cache, rerank)
    checker = review_checker(plan, asker_for(llm, cache, plan))
    with unreadable_to(on_unreadable):
        return map(Review.of, checker.each(corpus, "Reviewing"))


def review_all(corpus: Corpus, plan: ReviewPlan, asker: Asker | None = None) -> Review:
    def reviewed(corpus: Corpus) -> Review:
        return whole_review(list(corpus.map(plan.review, "Reviewing")), plan)

    return review_checker(plan, asker).whole(corpus, reviewed)


def review_checker(plan: ReviewPlan, asker: Asker | None) -> Checker:
    blank = Grid(tuple(plan.rows), ())
    return Checker(lambda document: alone(plan.review(document), plan), blank, plan, asker)


def whole_review(reviewed: Sequence[Reviewed], plan: ReviewPlan) -> Review:
    digests = {e.document.id: e.document.digest for e in reviewed if plan.merged.corrections}
    present, topics = set(digests.values()), [topic.name for topic in plan.topics]
    reviewed = [each.beside(present, topics) for each in reviewed]
    account = plan.account(reviewed)
    refuse_any([*plan.problems, *account.problems()])
    if not reviewed:
        raise NoDocumentsError
    for note in account.notes():
        warn(note)
    result = plan.result(reviewed, account)
    notes = *report_absent(plan.merged.corrections, digests), *plan.wording_notes(result)
    return Review.of(result, notes=(*result.notes, *notes))


def alone(reviewed: Reviewed, plan: ReviewPlan) -> Checked:
    account = plan.account([reviewed])
    return Checked(plan.result([reviewed], account), account.problems(), account.notes())
