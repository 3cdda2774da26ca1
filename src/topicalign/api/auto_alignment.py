"""`align` by our own method: learn from all the documents or a sample, and apply to the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count

from topicalign import progress
from topicalign.alignment import collection
from topicalign.alignment.assembly import assemble
from topicalign.alignment.auto.coverage.outlines import MOST_CROSS_CHECKED
from topicalign.alignment.auto.learned import unlearned
from topicalign.alignment.auto.parameters import shipped_parameters
from topicalign.alignment.auto.pipeline import Applier, Goal, Solution, align_documents
from topicalign.alignment.auto.seeding.checklist import Checklist
from topicalign.alignment.auto.seeding.discovery import Discovery, LoneDocument
from topicalign.alignment.auto.seeding.seeds import Seeding
from topicalign.alignment.auto.seeding.template import Template
from topicalign.alignment.findings import Outline
from topicalign.alignment.template_topics import template_topics
from topicalign.api.align_options import AlignOptions, check_given_count
from topicalign.api.gathering import features_of, language_notes, wordless_notes
from topicalign.api.grids import Alignment
from topicalign.api.model import TopicModel, outline_document
from topicalign.checklists.checklist import MOST_TOPICS
from topicalign.documents.document import Document
from topicalign.errors import TopicAlignError
from topicalign.execution.workers import Workers
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features, extract
from topicalign.segmentation.auto import find_starts

_SAMPLED = "The topics were learnt from a sample of {:,} documents, and applied to the rest."


def align_by_own_method(
    given: list[Document], options: AlignOptions, embedder: Embedder, workers: Workers
) -> Alignment:
    vectors, documents = without_background(embedder), _template_first(options.template, given)
    first = int(options.template is not None)
    copies = [[first + at for at in same] for same in collection.distinct(documents[first:])]
    distinct = [documents[same[0]] for same in copies]
    size = collection.sample_size(distinct)
    features = features_of(distinct[:size], vectors, workers)
    worded = [number for number, one in enumerate(features) if one.terms.is_content.any()]
    sample = [copies[number] for number in worded]
    solution = _solve([features[number] for number in worded], sample, options, vectors)
    sample = [[0]] * first + sample

    applied = workers.map(
        partial(outline_document, Applier(solution.topics, vectors)), distinct[size:]
    )
    tracked = progress.track(applied, "Applying", len(distinct) - size) if distinct[size:] else ()
    rest = ((at, one) for same, one in zip(copies[size:], tracked, strict=True) for at in same)
    found = dict(chain(_placed(solution.outlines, sample, len(documents)), rest))
    outlines = [found.get(at) or collection.unplaced(d) for at, d in enumerate(documents)]
    notes = (
        *language_notes(documents),
        *wordless_notes([one.document for one in features if not one.terms.is_content.any()]),
        *([_SAMPLED.format(size)] if distinct[size:] else []),
    )
    return Alignment.of(
        assemble(documents, outlines, solution.topics.names),
        settings=options.settings() | {"embedder": embedder.name},
        notes=notes,
        template=documents[0].id if first else None,
        _model=TopicModel(solution.topics, embedder),
    )


def _placed(
    outlines: Sequence[Outline], copies: Sequence[Sequence[int]], total: int
) -> Iterator[tuple[int, Outline]]:
    checked = total if total <= MOST_CROSS_CHECKED else None
    for same, outline in zip(copies, outlines, strict=True):
        for at in same:
            yield at, collection.with_positions(outline, copies, at, checked)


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
    copies: Sequence[Sequence[int]],
    options: AlignOptions,
    embedder: Embedder,
) -> Solution:
    """A template's outline comes before those of the `features`."""
    parameters, same_order = shipped_parameters(), options.order == "same"
    if options.template is not None:
        features = [extract(options.template, embedder), *features]
    seeding = _seeding(features, options, embedder)
    if features:
        repeated = [len(same) > 1 or len(copies) == 1 for same in copies]
        goal = Goal(same_order, repeated, options.n_topics or MOST_TOPICS)
        solution = align_documents(features, embedder, seeding, goal, parameters)
    else:
        width = embedder.embed(["topic"]).shape[1]
        solution = Solution(unlearned(seeding.names or [], width, parameters), [])
    if options.checklist is None or not solution.was_searched:
        return solution
    # An example may be a passage of somebody's document, so the model keeps keywords in its place.
    descriptions = [
        topic.description or (" ".join(name.keywords) if topic.examples else "")
        for topic, name in zip(options.checklist, solution.topics.names, strict=True)
    ]
    return replace(solution, topics=replace(solution.topics, descriptions=descriptions))


def _seeding(features: Sequence[Features], options: AlignOptions, embedder: Embedder) -> Seeding:
    if options.checklist is not None:
        return Checklist(options.checklist, embedder)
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
