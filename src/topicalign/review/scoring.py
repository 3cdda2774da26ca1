"""How likely each passage of a document is to answer each topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document, Span
from topicalign.results.grid import DOUBTFUL_BELOW
from topicalign.review.cues import Reading, shortlist
from topicalign.review.encoding import encode
from topicalign.review.lessons import Lesson, lesson_of
from topicalign.review.model import Model, load_model
from topicalign.review.passages import find_passages
from topicalign.review.queries import Queries, prepare
from topicalign.review.required_words import allowed_passages

if TYPE_CHECKING:
    from topicalign.features.embedders.resolve import Embedder

RIGHT, ABSENT, ELSEWHERE = range(3)  # the judge's outcomes for a passage and a topic
SURE = DOUBTFUL_BELOW
_BLOCK = 64  # topics at a time, which bounds the memory that a long checklist takes


@dataclass(frozen=True)
class Candidate:
    """A sentence or a limb of one, and the chance that it answers the topic."""

    span: Span
    sentence: int
    chance: float


@dataclass(frozen=True)
class Judgement:
    """The likeliest passages, best first, and the chance that the document lacks the topic."""

    candidates: tuple[Candidate, ...]
    absent: float

    @property
    def is_covered(self) -> bool:
        """The verdict is the one that is likelier to be right."""
        return bool(self.candidates) and self.candidates[0].chance > self.absent


class Scorer:
    """Judges documents one at a time. With no `embedder`, English gets the trained model."""

    def __init__(
        self,
        topics: Sequence[ListedTopic],
        embedder: "Embedder | None" = None,
        lessons: Sequence[Lesson] | None = None,
        model: Model | None = None,
    ) -> None:
        self._topics, self._embedder, self._given_model = topics, embedder, model
        self._lessons = [lesson_of(topic) for topic in topics] if lessons is None else lessons
        self._prepared: dict[str, list[Queries]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self._topics, self._embedder, self._lessons, self._given_model)

    @property
    def _model(self) -> Model:
        return self._given_model or load_model()

    def read(self, document: Document) -> Reading:
        """What `judge` needs of a document. It serves any scorer with the same embedder."""
        passages, embedder = find_passages(document), self._embedder_for(document.language)
        if not len(passages):
            embedder = None
        encoded = encode(passages.texts, document.language, self._model, embedder)
        return Reading(passages, encoded, embedder is None)

    def judge(self, document: Document, reading: Reading | None = None) -> list[Judgement]:
        """One judgement a topic. A topic has no candidate if no passage can be its evidence."""
        reading = reading or self.read(document)
        passages, model = reading.passages, self._model
        if not len(passages):
            return [Judgement((), 1.0)] * len(self._topics)
        judge = model.judge if reading.is_ours else model.general_judge
        judgements = []
        for block, queries in enumerate(self._queries(document.language)):
            topics = self._topics[block * _BLOCK : (block + 1) * _BLOCK]
            allowed = allowed_passages(passages, topics, document.language, model.vocabulary)
            listed = shortlist(reading, queries, allowed)
            chances = judge.chances(listed.cues).astype(float).round(4)
            right = np.where(listed.allowed, chances[..., RIGHT], -1)
            order = np.argsort(-right, axis=1, kind="stable")
            columns = (listed.passages, right, chances[..., ABSENT])
            ranked = (np.take_along_axis(column, order, 1).tolist() for column in columns)
            for rows, rights, absents in zip(*ranked, strict=True):
                candidates = tuple(
                    Candidate(passages.spans[row], passages.sentences[row], chance)
                    for row, chance in zip(rows, rights, strict=True)
                    if chance >= 0
                )
                judgements.append(Judgement(candidates, absents[0] if candidates else 1.0))
        return judgements

    def _queries(self, language: str) -> list[Queries]:
        if language not in self._prepared:
            model, embedder = self._model, self._embedder_for(language)
            blocks = (slice(at, at + _BLOCK) for at in range(0, len(self._topics), _BLOCK))
            self._prepared[language] = [
                prepare(self._topics[block], self._lessons[block], language, model, embedder)
                for block in blocks
            ]
        return self._prepared[language]

    def _embedder_for(self, language: str) -> "Embedder | None":
        if self._embedder is None and language.partition("-")[0] == "en":
            return None
        return self._general_embedder

    @cached_property
    def _general_embedder(self) -> "Embedder":
        # Imported late, since English with our own model needs neither a tokenizer nor numba.
        from topicalign.features.embedders.centring import without_background
        from topicalign.features.embedders.resolve import load_embedder

        return without_background(self._embedder or load_embedder())
