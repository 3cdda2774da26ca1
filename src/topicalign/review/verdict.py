"""From the scorer's chances to a document's cells."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.record import Correction
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.results.grid import DOUBTFUL_BELOW, Cell, Value
from topicalign.results.passages import Passage, place
from topicalign.review.cross_encoder import pair_at
from topicalign.review.lessons import lesson_of
from topicalign.review.passages import Passages, find_passages, parts_of
from topicalign.review.question import TaughtAnswers, log_odds_of_yes
from topicalign.review.scoring import Candidate, Judgement, Scorer, is_english

NO_YES_OR_NO = "Questions have no yes or no where the cross-encoder was left out."
MOST_EVIDENCE = 3
LIKELY = 0.5  # a further passage is evidence if it is more likely right than wrong


class Reviewer:
    """Asks one document at a time about every topic. It pickles."""

    def __init__(
        self,
        topics: Sequence[ListedTopic],
        embedder: Embedder | None = None,
        corrections: Iterable[Correction] = (),
        rerank: bool = True,
    ) -> None:
        by_topic = defaultdict(list)
        for correction in corrections:
            by_topic[correction.topic].append(correction)
        lessons = [lesson_of(topic, by_topic[topic.name]) for topic in topics]
        self._scorer = Scorer(topics, embedder, lessons, rerank)
        self._topics, self._has_embedder, self._rerank = topics, embedder is not None, rerank
        self._answers = {
            topic.name: TaughtAnswers(topic.wording, lesson.answers)
            for topic, lesson in zip(topics, lessons, strict=True)
        }
        self._taught = [at for at, topic in enumerate(topics) if by_topic[topic.name]]
        self._untaught_scorer = Scorer([topics[at] for at in self._taught], embedder, None, rerank)

    def cells(self, document: Document) -> list[Cell]:
        """Questions have their answers. Other values, and the rules, are still to come."""
        if not document.sentences:
            return [Cell("empty", doubtful=document.is_partly_read)] * len(self._topics)
        by_part = [self._cells_of_part(document, part) for part in parts_of(document)]
        return [max(own, key=_presence) for own in zip(*by_part, strict=True)]

    def _cells_of_part(self, document: Document, part: range) -> list[Cell]:
        reading = self._scorer.read(document, part)
        cells = [
            self._cell(topic, document, reading.passages, found, self._answers[topic.name])
            for topic, found in zip(
                self._topics, self._scorer.judge(document, reading), strict=True
            )
        ]
        untaught = self._untaught_scorer.judge(document, reading)
        for at, found in zip(self._taught, untaught, strict=True):
            before = self._cell(self._topics[at], document, reading.passages, found)
            if _shown(before) != _shown(cells[at]):
                cells[at] = replace(cells[at], moved=True, before=before)
        return cells

    def answered(self, topic: ListedTopic, document: Document, cell: Cell) -> Cell:
        """A cell whose passage a reviewer chose, with the answer that this passage gives."""
        passages, taught = find_passages(document), self._answers[topic.name]
        return self._with_answer(topic, document, passages, cell, None, taught)

    def _cell(
        self,
        topic: ListedTopic,
        document: Document,
        passages: Passages,
        judgement: Judgement,
        taught: TaughtAnswers | None = None,
    ) -> Cell:
        cell = cell_of(document, judgement)
        if topic.answer != "yes/no" or not cell.evidence:
            return cell
        yes = judgement.candidates[0].yes
        return self._with_answer(topic, document, passages, cell, yes, taught)

    def _with_answer(
        self,
        topic: ListedTopic,
        document: Document,
        passages: Passages,
        cell: Cell,
        yes: float | None,
        taught: TaughtAnswers | None,
    ) -> Cell:
        if not (self._rerank and is_english(document.language)):
            return replace(cell, doubtful=True)
        span = cell.evidence[0].span
        text = document.body[slice(*span)]
        if yes is None:
            yes = log_odds_of_yes(pair_at(topic.wording, passages, span, text))
        if taught:
            yes = taught.corrected(text, yes)
        answer = "yes" if yes > 0 else "no"
        confidence = round((cell.confidence or 0) / (1 + math.exp(-abs(yes))), 4)
        value = Value("yes/no", answer, span, answer)
        return replace(
            cell, value=value, confidence=confidence, doubtful=confidence < DOUBTFUL_BELOW
        )

    def notes(self, languages: Iterable[str]) -> list[str]:
        foreign = ", ".join(sorted({code for code in languages if not is_english(code)}))
        has_questions = any(topic.answer == "yes/no" for topic in self._topics)
        notes = []
        if foreign and not self._has_embedder:
            notes.append(
                f"The review model knows English, and some documents are in {foreign}. There it "
                "matches little more than shared words, and its confidence is unmeasured. Word the "
                "checklist in their language, with examples, or give a multilingual embedder."
            )
        if foreign and self._rerank:
            notes.append(f"The cross-encoder skipped the documents in {foreign}.")
        if self._has_embedder and self._rerank:
            notes.append(
                "Your embedder chose the passages, and the cross-encoder did not rerank them."
            )
        if has_questions and (foreign or not self._rerank):
            notes.append(NO_YES_OR_NO)
        return notes


def _presence(cell: Cell) -> tuple[bool, float]:
    """A long text says what its likeliest part says, and lacks a topic if every part does."""
    is_covered, confidence = cell.verdict == "covered", cell.confidence or 0
    return is_covered, confidence if is_covered else -confidence


def _shown(cell: Cell) -> object:
    return cell.evidence and cell.evidence[0].span, cell.value


def passage_of(document: Document, candidate: Candidate) -> Passage:
    return Passage(**place(document, candidate.sentence, candidate.sentence + 1, candidate.span))


def cell_of(document: Document, judgement: Judgement) -> Cell:
    passage = partial(passage_of, document)
    if judgement.is_covered:
        best, *others = judgement.candidates[:MOST_EVIDENCE]
        evidence = tuple(map(passage, [best, *(c for c in others if c.chance > LIKELY)]))
        return Cell("covered", best.chance, best.chance < DOUBTFUL_BELOW, evidence)
    return absence_of(document, judgement)


def absence_of(document: Document, judgement: Judgement) -> Cell:
    doubtful = judgement.absent < DOUBTFUL_BELOW or document.is_partly_read
    nearest = passage_of(document, judgement.candidates[0]) if judgement.candidates else None
    return Cell("missing", judgement.absent, doubtful, nearest=nearest)
