"""Aligning the topics of several documents."""

from dataclasses import replace

from topicalign.alignment import collection
from topicalign.alignment.assembly import assemble
from topicalign.alignment.sun.fit import fit_topics
from topicalign.alignment.sun.outlines import outline_labels
from topicalign.alignment.sun.settings import PaperSettings
from topicalign.api.align_options import AlignOptions
from topicalign.api.auto_alignment import align_by_own_method
from topicalign.api.consulting import Consultation, asker_for
from topicalign.api.gathering import language_notes
from topicalign.api.grids import Alignment
from topicalign.api.model import relabelled, review_plan
from topicalign.checklists.checklist import ChecklistLike, as_checklist
from topicalign.corrections.loading import CorrectionsLike
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentLike, DocumentsLike, as_document
from topicalign.documents.ocr.options import ocr_options
from topicalign.execution.mapping import Corpus
from topicalign.execution.workers import Client, Workers
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike, load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.features.tokens.counts import count_terms
from topicalign.llm.asking import LLMLike
from topicalign.numeric.blas import one_blas_thread
from topicalign.options import refuse


@one_blas_thread
def align(
    documents: DocumentsLike,
    *,
    n_topics: int | None = None,
    checklist: ChecklistLike | None = None,
    corrections: CorrectionsLike = None,
    rerank: bool = True,
    llm: LLMLike = None,
    template: DocumentLike | None = None,
    level: int | None = None,
    method: str = "auto",
    order: str = "free",
    detail: float = 1.0,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
    ocr: bool = False,
    paper: PaperSettings | None = None,
    jobs: int = 1,
    client: Client | None = None,
) -> Alignment:
    """Split documents by topic jointly, and say which topics each covers.

    Args:
        documents: The `Path` of a folder or a table, or any iterable of documents.
        n_topics: The most topics there may be. Left out, the count is found.
        checklist: The topics by name: a list, a mapping to descriptions or examples, a file,
            or the name of a built-in checklist. The cells are then those of `review`.
        corrections: A reviewer's corrections of the checklist's cells, as `review` takes them.
        rerank: Whether the cross-encoder reads the passages of unfamiliar topics and questions.
        llm: An `LLM`, or a function of the messages and a JSON schema, to settle doubtful cells.
            It also labels the topics that were found.
        template: A document whose titled clauses are the topics. It comes first in the result.
        level: The depth of the template's headings that are topics. Left out, the deepest.
        method: "auto", or "mi" or "wmi" as Sun et al. published them, which need `n_topics`.
        order: "free", or "same" to hold every document's topics to one order.
        detail: Above 1 asks for finer topics, and below 1 for coarser ones.
        embedder: A model's name on the Hugging Face hub, its folder, or a function.
        cache: A folder that keeps vectors, the text of scans and the replies of `llm`.
        language: The documents' language, such as "de". Left out, each one's is detected.
        ocr: Whether to read scanned pages and pictures, which needs the ocr extra.
        paper: The settings of "mi" and "wmi".
        jobs: How many processes read and work on documents. -1 starts one a core.
        client: A `dask.distributed.Client`, whose cluster then does that work.
    """
    scans = ocr_options(ocr, cache)
    options = AlignOptions(
        n_topics,
        None if checklist is None else as_checklist(checklist),
        None
        if template is None
        else as_document(template, language=language, ocr=scans, id="template"),
        level,
        method,
        order,
        detail,
        paper,
    )
    workers = Workers(jobs, client)
    corpus = Corpus(documents, workers, language, scans)
    if checklist is None:
        refuse("without a checklist, whose topics they name", corrections=corrections is not None)
    if method != "auto":
        refuse(
            f"with method {method}",
            embedder=embedder is not None,
            cache=cache is not None,
            llm=llm is not None,
        )
        return _as_published(corpus.read(), options)
    vectors = load_embedder(TRAINED if embedder is None else embedder, cache)
    plan = (
        review_plan(options.checklist, corrections, vectors, rerank) if options.checklist else None
    )
    asker = asker_for(llm, cache, plan)
    given = corpus.read()
    found = align_by_own_method(given, options, vectors, workers, rerank, plan)
    if asker is None:
        return found
    consultation = Consultation(asker, workers, plan, found.rows)
    consultation.learn(given)
    found = consultation.whole(found, given, label=plan is None and template is None)
    return replace(found, _model=relabelled(found.model, [row.label for row in found.rows]))


def _as_published(documents: list[Document], options: AlignOptions) -> Alignment:
    places = [at for copies in collection.distinct(documents) for at in copies]
    outlines = [collection.without_topics(document) for document in documents]
    if not places:
        return Alignment.of(assemble(documents, outlines, []), settings=options.settings())
    chosen = [documents[at] for at in places]
    terms = [count_terms(document) for document in chosen]
    fit = fit_topics(
        terms,
        options.n_topics or 1,
        weighted=options.method == "wmi",
        order=options.order,
        settings=options.paper or PaperSettings(),
    )
    found, names = outline_labels(chosen, terms, fit.labels, options.order == "same")
    for at, outline in zip(places, found, strict=True):
        outlines[at] = outline
    return Alignment.of(
        assemble(documents, outlines, names),
        settings=options.settings(),
        notes=(*language_notes(documents), *fit.notes),
        paper=fit.trace,
    )
