"""Topics that were learnt once, to be saved and used on other documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import cast

from topicalign.alignment.assembly import assemble, merged, with_extents
from topicalign.alignment.auto.learned import LearnedTopics, topic_probabilities
from topicalign.alignment.auto.pipeline import Applier
from topicalign.alignment.findings import Outline
from topicalign.alignment.rows.asking import RowReviewer
from topicalign.api.consulting import Checked, Checker, asker_for
from topicalign.api.grids import Alignment
from topicalign.api.reviewing import alone, whole_review
from topicalign.checklists.builtin import NAMES, builtin_checklist
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.file import spare_corrections
from topicalign.corrections.loading import CorrectionsLike
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentsLike, as_document
from topicalign.documents.ocr.options import ocr_alone, ocr_options
from topicalign.errors import TopicAlignError, UnreadableError, warn
from topicalign.execution.mapping import Corpus, unreadable_to
from topicalign.execution.workers import Client, Workers
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.probes import MODEL_PROBE
from topicalign.features.embedders.resolve import CacheLike, Embedder, EmbedderLike, load_embedder
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.features.extract import extract
from topicalign.llm.asking import LLMLike
from topicalign.model.file import SavedModel, read_model, write_model
from topicalign.numeric.blas import one_blas_thread
from topicalign.options import refuse
from topicalign.results.grid import AlignedSegment, Grid
from topicalign.review.plan import Reviewed, ReviewPlan


@dataclass(frozen=True)
class TopicScore:
    id: int
    label: str
    probability: float


class TopicModel:
    """Get one from `Alignment.model` or `TopicModel.load`."""

    def __init__(self, topics: LearnedTopics, embedder: Embedder) -> None:
        self._topics = topics
        self.embedder = embedder
        self._applier = Applier(topics, without_background(embedder))
        # Kept, since `segment` and the command line apply one document at a time.
        self._applications: dict[bool, _Application] = {}

    def __repr__(self) -> str:
        return f"TopicModel({len(self.labels)} topics, embedder={self.embedder.name!r})"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The topics' labels, by id."""
        return tuple(name.label for name in self._topics.names)

    def save(self, path: str | os.PathLike[str], *, examples: bool = False) -> None:
        """Write one file. If that fails, a file that was there stays whole.

        A checklist's examples may be passages of somebody's documents, so keywords take their
        place unless `examples` is set. Those of the built-in checklists are kept.
        """
        topics = self._topics if examples else _without_private_examples(self._topics)
        spare_corrections(path)
        write_model(SavedModel(topics, self.embedder.name, MODEL_PROBE.vector(self.embedder)), path)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], embedder: EmbedderLike = None, *, cache: CacheLike = None
    ) -> TopicModel:
        """Open a saved model. It needs `embedder` again only if that was a function."""
        saved = read_model(path)
        loaded = load_embedder(saved.embedder if embedder is None else embedder, cache)
        if not MODEL_PROBE.agrees(MODEL_PROBE.vector(loaded), saved.probe):
            raise TopicAlignError(
                f"{Path(path).as_posix()}: was made with the embedder {saved.embedder}, and "
                f"{loaded.name} gives other vectors. Use that embedder, or align again."
            )
        return cls(saved.topics, loaded)

    def apply(
        self,
        documents: DocumentsLike,
        *,
        corrections: CorrectionsLike = None,
        rerank: bool = True,
        llm: LLMLike = None,
        language: str | None = None,
        jobs: int = 1,
        client: Client | None = None,
        ocr: bool = False,
        cache: CacheLike = None,
    ) -> Alignment:
        """Find these topics in other documents. Each one's result depends on it alone.

        A checklist's cells are those of `review`, with its `corrections`.
        `llm` settles doubtful cells as in `review`, so a large folder's sample teaches the rest.
        `ocr` reads scans too, and `cache` is a folder that keeps what it read, and the replies.
        """
        checker = checker_of(self, corrections, rerank, llm, cache)
        scans = ocr_options(ocr, cache) if checker.asker else ocr_alone(ocr, cache)
        return apply_all(Corpus(documents, Workers(jobs, client), language, scans), self, checker)

    def apply_each(
        self,
        documents: DocumentsLike,
        *,
        corrections: CorrectionsLike = None,
        rerank: bool = True,
        llm: LLMLike = None,
        language: str | None = None,
        on_unreadable: Callable[[UnreadableError], object] | None = None,
        jobs: int = 1,
        client: Client | None = None,
        ocr: bool = False,
        cache: CacheLike = None,
    ) -> Iterator[Alignment]:
        """Like `apply`, but lazily and in bounded memory: one result a document."""
        checker = checker_of(self, corrections, rerank, llm, cache)
        scans = ocr_options(ocr, cache) if checker.asker else ocr_alone(ocr, cache)
        corpus = Corpus(documents, Workers(jobs, client), language, scans)
        with unreadable_to(on_unreadable):
            return map(self._finished, checker.each(corpus, "Applying"))

    def classify(self, text: str, *, language: str | None = None) -> list[TopicScore]:
        """The topics of a short text, such as a search query, the likeliest first.

        What the probabilities lack of 1 is the chance that it is on none of them.
        """
        if not isinstance(text, str):
            raise TopicAlignError(f"classify takes one text, not a {type(text).__name__}.")
        features = extract(as_document(text, language=language), self._applier.embedder)
        chances = topic_probabilities(self._topics, features).tolist()
        scores = (TopicScore(k, self.labels[k], round(p, 4)) for k, p in enumerate(chances))
        return sorted(scores, key=lambda score: -score.probability)

    def _application(self, corrections: CorrectionsLike, rerank: bool) -> _Application:
        if corrections is None and rerank in self._applications:
            return self._applications[rerank]
        topics, plan = self._topics, None
        if topics.checklist is None:
            refuse("with topics that came from no checklist", corrections=corrections is not None)
        else:
            plan = review_plan(topics.checklist, corrections, self.embedder, rerank)
        reviewer = RowReviewer.of(topics, chosen_embedder(self.embedder), rerank)
        found = _Application(self._applier, plan, reviewer)
        if corrections is None:
            self._applications[rerank] = found
        return found

    def _finished(self, grid: Grid) -> Alignment:
        settings = {
            **grid.settings,
            "method": "saved topics",
            "order": "same" if self._topics.same_order else "free",
            "checklist": self._topics.checklist and len(self._topics.checklist),
            "embedder": self.embedder.name,
        }
        return Alignment.of(grid, settings=settings, _model=self)


def review_plan(
    checklist: Sequence[ListedTopic], corrections: CorrectionsLike, embedder: Embedder, rerank: bool
) -> ReviewPlan:
    return ReviewPlan(checklist, corrections, chosen_embedder(embedder), None, rerank)


def chosen_embedder(embedder: Embedder) -> Embedder | None:
    """Our static vectors are no choice of the user's, so `review` has its own model with them."""
    return None if isinstance(embedder, StaticEmbedder) else embedder


def checker_of(
    model: TopicModel,
    corrections: CorrectionsLike = None,
    rerank: bool = True,
    llm: LLMLike = None,
    cache: CacheLike = None,
) -> Checker:
    application = model._application(corrections, rerank)
    plan = application.plan
    blank = Grid(tuple(plan.rows), ()) if plan else application.grid([], [])
    return Checker(application, blank, plan, asker_for(llm, cache, plan))


def apply_all(corpus: Corpus, model: TopicModel, checker: Checker) -> Alignment:
    def applied(corpus: Corpus) -> Alignment:
        found = list(corpus.map(cast(_Application, checker.work).parts, "Applying"))
        grid = merged([own for _, own in found] or [checker.blank])
        if checker.plan and found:
            grid = with_extents(whole_review([own for own, _ in found if own], checker.plan), grid)
        return model._finished(grid)

    return checker.whole(corpus, applied)


def segments_of(model: TopicModel, document: Document) -> tuple[AlignedSegment, ...]:
    """For a caller that needs no cells."""
    application = model._application(None, rerank=False)
    cells = application.plan.review(document).cells if application.plan else ()
    outline = replace(application.applier, describe=None).outline(document, cells)
    return application.grid([document], [outline]).documents[0].segments


def relabelled(model: TopicModel, labels: Sequence[str]) -> TopicModel:
    """`labels` are the topics', and then the subtopics'."""
    topics, count = model._topics, len(model.labels)
    rows = zip((*topics.names, *topics.subtopics), labels, strict=True)
    names = [replace(name, label=label) for name, label in rows]
    return TopicModel(replace(topics, names=names[:count], subtopics=names[count:]), model.embedder)


@dataclass(frozen=True)
class _Application:
    """A checklist's cells come from its `plan`, and any others from the `reviewer`. It pickles."""

    applier: Applier
    plan: ReviewPlan | None
    reviewer: RowReviewer

    def __call__(self, document: Document) -> Checked:
        reviewed, extents = self.parts(document)
        if not (self.plan and reviewed):
            return Checked(extents)
        checked = alone(reviewed, self.plan)
        return replace(checked, grid=with_extents(checked.grid, extents))

    @one_blas_thread
    def parts(self, document: Document) -> tuple[Reviewed | None, Grid]:
        reviewed = self.plan.review(document) if self.plan else None
        if reviewed and not reviewed.cells:  # the corrections have faults, so the run will fail
            return reviewed, self.grid([], [])
        outline = self.applier.outline(document, reviewed.cells if reviewed else ())
        return reviewed, self.grid([document], [self.reviewer.asked(document, outline)])

    def grid(self, documents: list[Document], outlines: list[Outline]) -> Grid:
        return assemble(documents, outlines, self.applier.topics.names, self.reviewer.subtopics)


def _without_private_examples(topics: LearnedTopics) -> LearnedTopics:
    if not any(topic.examples for topic in topics.checklist or ()):
        return topics
    public = {topic.examples for name in NAMES for topic in builtin_checklist(name).topics} | {()}
    checklist = tuple(
        topic
        if topic.examples in public
        else replace(topic, description=topic.description or " ".join(name.keywords), examples=())
        for topic, name in zip(topics.checklist or (), topics.names, strict=True)
    )
    if checklist != topics.checklist:
        warn(
            "The saved model lacks the checklist's examples, which may be confidential, so its "
            "verdicts may differ. To keep them, save it with examples=True."
        )
    return replace(topics, checklist=checklist)
