"""How likely each passage of a document is to answer each topic.

In a contract, a topic that people marked is left to its expert. Any other is shortlisted, judged,
read by the cross-encoder, and judged again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document, Span
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.resolve import Embedder, load_embedder
from topicalign.numeric.arrays import Bools
from topicalign.results.grid import DOUBTFUL_BELOW
from topicalign.review.cross_encoder import load_cross_encoder
from topicalign.review.cues import Reading, are_allowed, cues_of
from topicalign.review.encoding import encode
from topicalign.review.experts import route
from topicalign.review.lessons import Lesson, Origin, lesson_of
from topicalign.review.model import ABSENT, RIGHT, Model, load_model
from topicalign.review.passages import Passages, find_passages
from topicalign.review.queries import Queries, prepare, wordings_of
from topicalign.review.required_words import allowed_passages
from topicalign.review.rerank import (
    MOST_READ,
    Judged,
    answer_cues,
    first_cues,
    load_judges,
    quick_cues,
    read_likeliest,
)

_BLOCK = 64  # topics at a time, which bounds the memory that a long checklist takes


class Candidate(NamedTuple):
    """A sentence or a limb of one, and the chance that it answers the topic.

    `yes` is the log odds of that answer, where the cross-encoder read it.
    """

    span: Span
    sentence: int
    chance: float
    yes: float | None = None


@dataclass(frozen=True)
class Judgement:
    """The likeliest passages, best first, and the chance that the document lacks the topic."""

    candidates: tuple[Candidate, ...]
    absent: float

    @property
    def is_covered(self) -> bool:
        """The verdict is the one that is likelier to be right."""
        return bool(self.candidates) and self.candidates[0].chance > self.absent


@dataclass(frozen=True)
class _Block:
    """Topics that are judged together, and their places in the checklist."""

    places: list[int]
    queries: Queries
    has_experts: bool


class Scorer:
    """Judges documents one at a time. With no `embedder`, English gets the trained models."""

    def __init__(
        self,
        topics: Sequence[ListedTopic],
        embedder: Embedder | None = None,
        lessons: Sequence[Lesson] | None = None,
        rerank: bool = True,
    ) -> None:
        self._topics, self._embedder, self._rerank = topics, embedder, rerank
        self._lessons = [lesson_of(topic) for topic in topics] if lessons is None else lessons
        self._prepared: dict[str, list[_Block]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self._topics, self._embedder, self._lessons, self._rerank)

    def read(self, document: Document, part: range | None = None) -> Reading:
        """What `judge` needs of a document. It serves any scorer with the same embedder."""
        passages, embedder = find_passages(document, part), self._embedder_for(document.language)
        if not len(passages):
            embedder = None
        encoded = encode(passages.texts, document.language, load_model(), embedder)
        return Reading(passages, encoded, embedder is None)

    def judge(
        self,
        document: Document,
        reading: Reading | None = None,
        within: Bools | None = None,
        worth_reading: Bools | None = None,
    ) -> list[Judgement]:
        """One judgement a topic. A topic has no candidate if no passage can be its evidence.

        `within` is passages by topics: those to choose from, for topics that require no words.
        The cross-encoder skips the topics that are not `worth_reading`.
        """
        reading = reading or self.read(document)
        judgements = [Judgement((), 1.0)] * len(self._topics)
        for block in self._blocks(document.language) if len(reading.passages) else ():
            topics, vocabulary = block.queries.topics, reading.encoded.model.vocabulary
            allowed = allowed_passages(reading.passages, topics, document.language, vocabulary)
            allowed = allowed if within is None else within[:, block.places]
            to_read = np.full(len(topics), self._rerank)
            to_read &= True if worth_reading is None else worth_reading[block.places]
            if not reading.is_ours or (block.has_experts and is_at_home(reading)):
                judged = _by_experts(reading, block.queries, allowed)
            elif block.queries.precedents:
                judged = _unfamiliar(reading, block.queries, allowed, to_read)
            else:
                judged = _quickly(reading, block.queries, allowed)
            for place, judgement in zip(
                block.places, _listed(judged, reading.passages), strict=True
            ):
                judgements[place] = judgement
        return judgements

    def _blocks(self, language: str) -> list[_Block]:
        if language not in self._prepared:
            model, embedder = load_model(), self._embedder_for(language)
            # A row that `align` found may be broader than the expert's topic of that name.
            known = np.array([each.origin == Origin.LISTED for each in self._lessons], bool)
            is_quick = not (self._rerank or known.any())
            known &= embedder is None
            if known.any():
                known &= has_expert(self._topics, model)
            self._prepared[language] = blocks = []
            for has_experts in (True, False):
                alike = np.flatnonzero(known == has_experts).tolist()
                for places in (alike[at : at + _BLOCK] for at in range(0, len(alike), _BLOCK)):
                    topics = [self._topics[place] for place in places]
                    lessons = [self._lessons[place] for place in places]
                    queries = prepare(topics, lessons, language, model, embedder, is_quick=is_quick)
                    blocks.append(_Block(places, queries, has_experts))
        return self._prepared[language]

    def _embedder_for(self, language: str) -> Embedder | None:
        if self._embedder is None and is_english(language):
            return None
        return self._general_embedder

    @cached_property
    def _general_embedder(self) -> Embedder:
        return without_background(self._embedder or load_embedder())


def is_english(language: str) -> bool:
    return language.partition("-")[0] == "en"


def has_expert(topics: Sequence[ListedTopic], model: Model) -> Bools:
    """An expert finds a subject, and cannot say yes or no."""
    names, descriptions = np.split(encode(wordings_of(topics), "en", model).vectors, 2)
    _, trust = route(names, descriptions, model)
    is_subject = np.array([topic.answer != "yes/no" for topic in topics], bool)
    return np.asarray((trust >= DOUBTFUL_BELOW) & is_subject)


def is_at_home(reading: Reading) -> bool:
    return bool(np.append(reading.mean, 1) @ load_judges().home > 0)


def _by_experts(reading: Reading, queries: Queries, allowed: Bools | None) -> Judged:
    model, listed = reading.encoded.model, cues_of(reading, queries, allowed=allowed)
    judge = model.judge if reading.is_ours else model.general_judge
    return Judged(listed.passages, listed.allowed, judge.chances(listed.cues))


def _quickly(reading: Reading, queries: Queries, allowed: Bools | None) -> Judged:
    judges = load_judges()
    rows, cues = quick_cues(reading, queries, judges.ranker, allowed)
    return Judged(rows, are_allowed(rows, allowed), judges.quick.chances(cues))


def _unfamiliar(
    reading: Reading, queries: Queries, allowed: Bools | None, to_read: Bools
) -> Judged:
    judges = load_judges()
    by_experts, cues = first_cues(reading, queries, judges.ranker, allowed)
    judged, experts = replace(by_experts, chances=judges.first.chances(cues)), by_experts.chances
    # A row that `align` learnt from passages gains nothing by reading once one is surely found.
    is_listed = queries.origins == Origin.LISTED
    is_sure = (judged.chances[..., RIGHT] * judged.allowed).max(1) >= DOUBTFUL_BELOW
    if (to_read := to_read & (is_listed | ~is_sure)).any():
        experts = np.take_along_axis(experts, judged.likeliest(MOST_READ)[..., None], 1)
        read, cues = read_likeliest(judged, reading, queries, load_cross_encoder(), to_read)
        chances = np.where(to_read[:, None, None], judges.second.chances(cues), read.chances)
        judged = replace(read, chances=chances)
    # The topic may be an expert's in other words, and the router gives the chance of that.
    is_subject = np.array([topic.answer != "yes/no" for topic in queries.topics])
    trust = (queries.trust * (is_subject & is_listed) * is_at_home(reading))[:, None, None]
    return replace(judged, chances=trust * experts + (1 - trust) * judged.chances)


def _listed(judged: Judged, passages: Passages) -> Iterator[Judgement]:
    chances = judged.chances.astype(float).round(4)
    right = np.where(judged.allowed, chances[..., RIGHT], -1)
    yes = np.full(right.shape, None)
    if judged.assent is not None:
        yes = (answer_cues(judged.assent, right.clip(0)) @ load_judges().answer).round(3)
    order = np.argsort(-right, axis=1, kind="stable")
    columns = (judged.rows, right, yes, chances[..., ABSENT])
    ranked = (np.take_along_axis(column, order, 1).tolist() for column in columns)
    for rows, rights, yeses, absents in zip(*ranked, strict=True):
        candidates = tuple(
            Candidate(passages.spans[row], passages.sentences[row], chance, answer)
            for row, chance, answer in zip(rows, rights, yeses, strict=True)
            if chance >= 0
        )
        yield Judgement(candidates, absents[0] if candidates else 1.0)
