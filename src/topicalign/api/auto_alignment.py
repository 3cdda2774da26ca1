"""`align` by our own method: learn from all the documents or a sample, and apply to the rest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count

from topicalign import progress
from topicalign.alignment import collection
from topicalign.alignment.assembly import with_extents
from topicalign.alignment.auto.learned import unlearned
from topicalign.alignment.auto.parameters import shipped_parameters
from topicalign.alignment.auto.pipeline import Applier, Goal, Solution, align_documents
from topicalign.alignment.auto.seeding.checklist import Checklist, are_legal
from topicalign.alignment.auto.seeding.discovery import Discovery, LoneDocument
from topicalign.alignment.auto.seeding.seeds import Seeding
from topicalign.alignment.auto.seeding.template import Template
from topicalign.alignment.findings import Outline
from topicalign.alignment.rows.asking import RowReviewer
from topicalign.alignment.rows.filling import filled
from topicalign.alignment.template_topics import template_topics
from topicalign.alignment.wording import worded
from topicalign.api.align_options import AlignOptions, check_given_count
from topicalign.api.gathering import features_of, language_notes, wordless_notes
from topicalign.api.grids import Alignment
from topicalign.api.model import TopicModel, chosen_embedder
from topicalign.api.reviewing import review_all
from topicalign.checklists.checklist import MOST_TOPICS
from topicalign.documents.document import Document
from topicalign.errors import TopicAlignError
from topicalign.execution.mapping import Corpus
from topicalign.execution.workers import Workers
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features, extract
from topicalign.results.grid import Cell
from topicalign.review.plan import ReviewPlan
from topicalign.segmentation.auto import find_starts

_SAMPLED = "The topics were learnt from a sample of {:,} documents, and applied to the rest."


def align_by_own_method(
    given: list[Document],
    options: AlignOptions,
    embedder: Embedder,
    workers: Workers,
    rerank: bool,
    plan: ReviewPlan | None = None,
) -> Alignment:
    """`plan` gives the cells, where the topics are a checklist's."""
    reviewed = review_all(Corpus(given, workers), plan) if plan else None
    vectors, documents = without_background(embedder), _template_first(options.template, given)
    first = int(options.template is not None)
    cells = [[row.coverage[d.id] for row in reviewed.topics] if reviewed else [] for d in documents]
    copies = collection.distinct(documents[first:], cells[first:])
    copies = [[first + at for at in same] for same in copies]
    distinct, cells = [documents[at] for at, *_ in copies], [cells[at] for at, *_ in copies]
    size = 0 if first else collection.sample_size(distinct)
    features = features_of(distinct[:size], vectors, workers)
    with_words = [number for number, one in enumerate(features) if one.terms.is_content.any()]
    sample = [copies[number] for number in with_words]
    solution = _solve(
        [features[n] for n in with_words],
        [cells[n] for n in with_words],
        sample,
        options,
        vectors,
        plan,
    )
    sample = [[0]] * first + sample

    unseen = list(zip(distinct[size:], cells[size:], strict=True))
    applied = workers.map(partial(_outline, Applier(solution.topics, vectors, worded)), unseen)
    tracked = progress.track(applied, "Applying", len(unseen)) if unseen else ()
    rest = ((at, one) for same, one in zip(copies[size:], tracked, strict=True) for at in same)
    fitted = ((at, one) for same, one in zip(sample, solution.outlines, strict=True) for at in same)
    found = dict(chain(fitted, rest))
    outlines = [found.get(at) or collection.without_topics(d) for at, d in enumerate(documents)]
    reviewer = RowReviewer.of(solution.topics, chosen_embedder(embedder), rerank)
    places = [at for at, *_ in sample]
    grid, topics = filled(documents, outlines, solution, places, reviewer, workers.map)
    grid = with_extents(reviewed, grid) if reviewed else grid
    firsts = ((documents[at], outlines[at]) for at, *_ in copies)
    wordless = [d for d, outline in firsts if outline == collection.without_topics(d)]
    notes = (
        *grid.notes,
        *language_notes(documents),
        *wordless_notes(wordless),
        *([_SAMPLED.format(size)] if unseen and not first else []),
    )
    return Alignment.of(
        grid,
        settings={**grid.settings, **options.settings(), "embedder": embedder.name},
        notes=notes,
        template=documents[0].id if first else None,
        _model=TopicModel(topics, embedder),
    )


def _outline(applier: Applier, reviewed: tuple[Document, Sequence[Cell]]) -> Outline:
    return applier.outline(*reviewed)


def _template_first(template: Document | None, documents: list[Document]) -> list[Document]:
    """A template that lies in the folder under review is listed once."""
    if template is None:
        return documents
    others = [d for d in documents if (d.id, d.text) != (template.id, template.text)]
    taken = {document.id for document in others}
    ids = (template.id if number == 1 else f"{template.id}#{number}" for number in count(1))
    return [replace(template, id=next(id for id in ids if id not in taken)), *others]


def _solve(
    features: list[Features],
    cells: Sequence[Sequence[Cell]],
    copies: Sequence[Sequence[int]],
    options: AlignOptions,
    embedder: Embedder,
    plan: ReviewPlan | None,
) -> Solution:
    """A template is learnt from alone, so that no document's result depends on another."""
    parameters, same_order = shipped_parameters(), options.order == "same"
    if options.template is not None:
        features = [extract(options.template, embedder)]
    is_legal = bool(options.checklist) and are_legal([f.document for f in features], parameters)
    if plan and plan.rerank and not is_legal:
        # The cross-encoder seeks a deciding sentence, which a section such as "Outlook" lacks.
        first_stage = plan.without_reranking()
        cells = [first_stage.review(one.document).cells for one in features]
    seeding = (
        Checklist(options.checklist, cells, is_legal)
        if options.checklist
        else _seeding(features, options)
    )
    if features:
        repeated = [len(same) > 1 or len(copies) == 1 for same in copies]
        may_join = not (same_order or options.n_topics) and options.detail <= 1
        goal = Goal(same_order, repeated, options.n_topics or MOST_TOPICS, may_join)
        solution = align_documents(features, embedder, seeding, goal, parameters)
    else:
        width = embedder.embed(["topic"]).shape[1]
        solution = Solution(unlearned(seeding.names or [], width, parameters), [])
    topics = replace(
        solution.topics,
        checklist=options.checklist,
        is_legal=is_legal,
        is_template=options.template is not None,
    )
    return replace(solution, topics=topics)


def _seeding(features: Sequence[Features], options: AlignOptions) -> Seeding:
    if options.template is not None:
        name = options.template.id
        if not features[0].terms.is_content.any():
            raise TopicAlignError(f"{name}: the template is empty. Give one that has clauses.")
        topics = template_topics(features[0], options.level, options.detail)
        check_given_count(len(topics.starts), f"The template {name}")
        return Template(topics)
    if len(features) != 1:
        return Discovery(options.n_topics, options.detail)
    starts = find_starts(features[0], detail=options.detail)
    if options.n_topics is not None and len(starts) > options.n_topics:
        starts = find_starts(features[0], n_segments=options.n_topics)
    return LoneDocument(starts)
