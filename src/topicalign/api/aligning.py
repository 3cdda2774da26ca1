"""Aligning the topics of several documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from topicalign import progress
from topicalign.alignment import collection
from topicalign.alignment.auto.anchored import Anchor, align_to, template_prior
from topicalign.alignment.auto.discovery import Goal, discover
from topicalign.alignment.auto.learned import Solution, no_topics
from topicalign.alignment.auto.named import checklist_prior
from topicalign.alignment.auto.outlines import MOST_CROSS_CHECKED
from topicalign.alignment.auto.units import make_units
from topicalign.alignment.published import outline_labels
from topicalign.alignment.sun.fit import fit_topics
from topicalign.alignment.sun.settings import PaperSettings
from topicalign.api.align_options import AlignOptions, check_given_count
from topicalign.api.gathering import features_of, gather, language_notes, wordless_notes
from topicalign.api.model import TopicModel, outline_document
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentLike, DocumentsLike, as_document
from topicalign.errors import TopicAlignError
from topicalign.execution.workers import Workers
from topicalign.features.background import without_background
from topicalign.features.embedders import CacheLike, Embedder, EmbedderLike, load_embedder
from topicalign.features.extract import Features, extract
from topicalign.features.terms import count_terms
from topicalign.options import refuse
from topicalign.results.alignment import Alignment
from topicalign.results.assembly import assemble
from topicalign.results.paper import PaperTrace
from topicalign.topics.checklist import ChecklistLike, as_checklist
from topicalign.topics.listed import checklist_anchor
from topicalign.topics.template import template_anchor

if TYPE_CHECKING:
    from distributed import Client


def align(
    documents: DocumentsLike,
    *,
    n_topics: int | None = None,
    checklist: ChecklistLike | None = None,
    template: DocumentLike | None = None,
    level: int | None = None,
    method: str = "auto",
    order: str = "free",
    detail: float = 1.0,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
    paper: PaperSettings | None = None,
    jobs: int = 1,
    client: Client | None = None,
) -> Alignment:
    """Split documents by topic jointly, and say which topics each covers.

    Args:
        documents: The `Path` of a folder or a table, or any iterable of documents.
        n_topics: The most topics there may be. Left out, the count is found.
        checklist: The topics by name: a list, a mapping to descriptions or examples, or a file.
        template: A document whose titled clauses are the topics. It comes first in the result.
        level: The depth of the template's headings that are topics. Left out, the deepest.
        method: "auto", or "mi" or "wmi" as Sun et al. published them, which need `n_topics`.
        order: "free", or "same" to hold every document's topics to one order.
        detail: Above 1 asks for finer topics, and below 1 for coarser ones.
        embedder: A model's name on the Hugging Face hub, its folder, or a function.
        cache: A folder that keeps the embedder's vectors between runs.
        language: The documents' language, such as "de". Left out, each one's is detected.
        paper: The settings of "mi" and "wmi".
        jobs: How many processes read and work on documents. -1 starts one a core.
        client: A `dask.distributed.Client`, whose cluster then does that work.
    """
    options = AlignOptions(
        n_topics,
        None if checklist is None else as_checklist(checklist),
        None if template is None else as_document(template, language=language, id="template"),
        level,
        method,
        order,
        detail,
        paper,
    )
    workers = Workers(jobs, client)
    if method != "auto":
        refuse(f"with method {method}", embedder=embedder is not None, cache=cache is not None)
        return _as_published(gather(documents, language, workers), options)
    vectors = load_embedder(embedder, cache)
    return _by_our_method(gather(documents, language, workers), options, vectors, workers)


def _as_published(documents: list[Document], options: AlignOptions) -> Alignment:
    places = [at for copies in collection.distinct(documents) for at in copies]
    outlines = [collection.unplaced(document) for document in documents]
    if not places:
        return replace(assemble(documents, outlines, []), settings=options.settings())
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
    return replace(
        assemble(documents, outlines, names),
        settings=options.settings(),
        notes=(*language_notes(documents), *fit.notes),
        paper=PaperTrace.of(fit),
    )


def _by_our_method(
    documents: list[Document], options: AlignOptions, embedder: Embedder, workers: Workers
) -> Alignment:
    """Learn from each distinct document, or from a sample, and apply the topics to the rest."""
    given_embedder, embedder = embedder, without_background(embedder)
    documents = _template_first(options.template, documents)
    first = int(options.template is not None)
    groups = [[first + at for at in copies] for copies in collection.distinct(documents[first:])]
    size = collection.sample_size([documents[copies[0]] for copies in groups])
    features = features_of([documents[copies[0]] for copies in groups[:size]], embedder, workers)
    worded = [number for number, one in enumerate(features) if one.terms.is_content.any()]
    sample = [groups[number] for number in worded]
    solution = _solve([features[number] for number in worded], sample, options, embedder)
    if len(solution.outlines) > len(sample):
        sample.insert(0, [0] if first else [])

    outlines = [collection.unplaced(document) for document in documents]
    checked = len(documents) if len(documents) <= MOST_CROSS_CHECKED else None
    for copies, outline in zip(sample, solution.outlines, strict=True):
        for at in copies:
            outlines[at] = collection.with_positions(outline, sample, at, checked)
    notes = language_notes(documents)
    notes += wordless_notes([f.document for f in features if not f.terms.is_content.any()])
    if rest := groups[size:]:
        work = partial(outline_document, solution.topics, embedder)
        applied = workers.map(work, (documents[copies[0]] for copies in rest))
        for copies, outline in zip(
            rest, progress.track(applied, "Applying", len(rest)), strict=True
        ):
            for at in copies:
                outlines[at] = outline
        notes.append(
            f"The topics were learnt from a sample of {size:,} documents, and applied to the rest."
        )
    return replace(
        assemble(documents, outlines, solution.topics.names),
        settings=options.settings() | {"embedder": embedder.name},
        notes=tuple(notes),
        template=documents[0].id if first else None,
        _model=TopicModel(solution.topics, given_embedder),
    )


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
        anchor = _template_anchor(options.template, options, embedder)
        prior = template_prior(anchor, features, embedder)
        return align_to(anchor, anchor.units(features, embedder), prior, same_order)
    if options.checklist is not None:
        languages = Counter(one.document.language for one in features).most_common(1)
        anchor = checklist_anchor(
            options.checklist, languages[0][0] if languages else "en", embedder
        )
        units = anchor.units(features, embedder)
        prior = checklist_prior(
            units, make_units(features, embedder) if features else None, embedder
        )
        return align_to(anchor, units, prior, same_order)
    if not features:
        return Solution(no_topics(embedder), [])
    goal = Goal(options.n_topics, options.detail, same_order)
    return discover(features, [len(places) > 1 for places in copies], embedder, goal)


def _template_anchor(template: Document, options: AlignOptions, embedder: Embedder) -> Anchor:
    features = extract(template, embedder)
    if not features.terms.is_content.any():
        raise TopicAlignError(f"{template.id}: the template is empty. Give one that has clauses.")
    anchor = template_anchor(features, options.level, options.detail)
    check_given_count(len(anchor.names), f"The template {template.id}")
    return anchor
