"""Topics that were learnt once, to be saved and used on other documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from topicalign.alignment.assembly import assemble, merged
from topicalign.alignment.auto.classifying import topic_probabilities
from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.alignment.auto.pipeline import Applier
from topicalign.alignment.collection import unplaced
from topicalign.alignment.findings import Outline
from topicalign.api.grids import Alignment
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentsLike, as_document
from topicalign.documents.ocr.options import ocr_alone
from topicalign.errors import TopicAlignError, UnreadableError
from topicalign.execution.mapping import map_documents
from topicalign.execution.skipping import unreadable_to
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.probes import MODEL_PROBE
from topicalign.features.embedders.resolve import CacheLike, Embedder, EmbedderLike, load_embedder
from topicalign.features.embedders.tables import DEFAULT, WORDLLAMA
from topicalign.features.extract import extract
from topicalign.model.file import SavedModel, read_model, write_model
from topicalign.results.grid import Grid

if TYPE_CHECKING:
    from distributed import Client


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

    def __repr__(self) -> str:
        return f"TopicModel({len(self.labels)} topics, embedder={self.embedder.name!r})"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The topics' labels, by id."""
        return tuple(name.label for name in self._topics.names)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file. If that fails, a file that was there stays whole."""
        probe = MODEL_PROBE.vector(self.embedder)
        write_model(SavedModel(self._topics, self.embedder.name, probe), path)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], embedder: EmbedderLike = None, *, cache: CacheLike = None
    ) -> TopicModel:
        """Open a saved model. It needs `embedder` again only if that was a function."""
        saved = read_model(path)
        # The default table for a saved model is the one that was the default when it was saved.
        is_default = (
            isinstance(embedder, str) and embedder == DEFAULT and saved.embedder == WORDLLAMA
        )
        loaded = load_embedder(
            saved.embedder if embedder is None or is_default else embedder, cache
        )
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
        language: str | None = None,
        jobs: int = 1,
        client: Client | None = None,
        ocr: bool = False,
        cache: CacheLike = None,
    ) -> Alignment:
        """Find these topics in other documents. Each one's result depends on it alone.

        `ocr` reads scans too, and `cache` is a folder that keeps what it read.
        """
        results = map_documents(
            self._apply,
            documents,
            jobs=jobs,
            client=client,
            language=language,
            ocr=ocr_alone(ocr, cache),
            task="Applying",
        )
        return self._finished(merged(list(results) or [assemble([], [], self._topics.names)]))

    def apply_each(
        self,
        documents: DocumentsLike,
        *,
        language: str | None = None,
        on_unreadable: Callable[[UnreadableError], object] | None = None,
        jobs: int = 1,
        client: Client | None = None,
        ocr: bool = False,
        cache: CacheLike = None,
    ) -> Iterator[Alignment]:
        """Like `apply`, but lazily and in bounded memory: one result a document."""
        with unreadable_to(on_unreadable):
            results = map_documents(
                self._apply,
                documents,
                jobs=jobs,
                client=client,
                language=language,
                ocr=ocr_alone(ocr, cache),
                task="Applying",
            )
        return map(self._finished, results)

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

    def _apply(self, document: Document) -> Grid:
        outline = outline_document(self._applier, document)
        return assemble([document], [outline], self._topics.names)

    def _finished(self, result: Grid) -> Alignment:
        order = "same" if self._topics.same_order else "free"
        settings = {"method": "saved topics", "order": order, "embedder": self.embedder.name}
        return Alignment.of(result, settings=settings, _model=self)


def outline_document(applier: Applier, document: Document) -> Outline:
    features = extract(document, applier.embedder)
    return applier.outline(features) if features.terms.is_content.any() else unplaced(document)
