"""`align` by our own method: learn from all the documents or a sample, and apply to the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count

from topicalign import progress
from topicalign.alignment import collection
from topicalign.alignment.auto.anchored import align_to, template_prior
from topicalign.alignment.auto.discovery import Goal, discover
from topicalign.alignment.auto.learned import Solution, no_topics
from topicalign.alignment.auto.named import checklist_prior
from topicalign.alignment.auto.outlines import MOST_CROSS_CHECKED
from topicalign.alignment.auto.units import make_units
from topicalign.alignment.checklist_anchor import checklist_anchor
from topicalign.alignment.findings import Outline
from topicalign.alignment.template_anchor import template_anchor
from topicalign.api.align_options import AlignOptions, check_given_count
from topicalign.api.gathering import features_of, language_notes, wordless_notes
from topicalign.api.model import TopicModel, outline_document
from topicalign.checklists.checklist import ListedTopic
from topicalign.documents.document import Document
from topicalign.errors import TopicAlignError
from topicalign.execution.workers import Workers
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features, extract
from topicalign.results.alignment import Alignment
from topicalign.results.assembly import assemble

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
    if len(solution.outlines) > len(sample):  # a template or a checklist came first
        sample.insert(0, [0] if first else [])

    applied = workers.map(partial(outline_document, solution.topics, vectors), distinct[size:])
    tracked = progress.track(applied, "Applying", len(distinct) - size) if distinct[size:] else ()
    rest = ((at, one) for same, one in zip(copies[size:], tracked, strict=True) for at in same)
    found = dict(chain(_placed(solution.outlines, sample, len(documents)), rest))
    outlines = [found.get(at) or collection.unplaced(d) for at, d in enumerate(documents)]
    notes = (
        *language_notes(documents),
        *wordless_notes([one.document for one in features if not one.terms.is_content.any()]),
        *([_SAMPLED.format(size)] if distinct[size:] else []),
    )
    return replace(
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
    same_order = options.order == "same"
    if options.template is not None:
        return _against_template(extract(options.template, embedder), features, options, embedder)
    if options.checklist is not None:
        return _against_checklist(options.checklist, features, same_order, embedder)
    if not features:
        return Solution(no_topics(embedder), [])
    goal = Goal(options.n_topics, options.detail, same_order)
    return discover(features, [len(same) > 1 for same in copies], embedder, goal)


def _against_template(
    template: Features, features: list[Features], options: AlignOptions, embedder: Embedder
) -> Solution:
    name = template.document.id
    if not template.terms.is_content.any():
        raise TopicAlignError(f"{name}: the template is empty. Give one that has clauses.")
    anchor = template_anchor(template, options.level, options.detail)
    check_given_count(len(anchor.names), f"The template {name}")
    prior = template_prior(anchor, features, embedder)
    return align_to(anchor, anchor.units(features, embedder), prior, options.order == "same")


def _against_checklist(
    topics: Sequence[ListedTopic], features: list[Features], same_order: bool, embedder: Embedder
) -> Solution:
    languages = Counter(one.document.language for one in features)
    anchor = checklist_anchor(
        topics, max(languages, key=languages.__getitem__, default="en"), embedder
    )
    units, own = (
        anchor.units(features, embedder),
        make_units(features, embedder) if features else None,
    )
    return align_to(anchor, units, checklist_prior(units, own, embedder), same_order)
