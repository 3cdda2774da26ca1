"""From the scorer's chances to a document's cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.record import Correction
from topicalign.documents.document import Document
from topicalign.results.grid import Cell
from topicalign.results.passages import Passage, place
from topicalign.review.lessons import lesson_of
from topicalign.review.scoring import SURE, Candidate, Judgement, Scorer

if TYPE_CHECKING:
    from topicalign.features.embedders.resolve import Embedder

MOST_EVIDENCE = 3
_LIKELY = 0.5  # a further passage is evidence if it is more likely right than wrong


class Reviewer:
    """Asks one document at a time about every topic. It pickles."""

    def __init__(
        self,
        topics: Sequence[ListedTopic],
        embedder: "Embedder | None" = None,
        corrections: Iterable[Correction] = (),
    ) -> None:
        by_topic = defaultdict(list)
        for correction in corrections:
            by_topic[correction.topic].append(correction)
        self._scorer = Scorer(topics, embedder, [lesson_of(t, by_topic[t.name]) for t in topics])
        self._topics, self._has_embedder = topics, embedder is not None
        self._taught = [at for at, topic in enumerate(topics) if by_topic[topic.name]]
        self._untaught_scorer = Scorer([topics[at] for at in self._taught], embedder)

    def cells(self, document: Document) -> list[Cell]:
        if not document.sentences:
            return [Cell("empty", doubtful=document.is_partly_read)] * len(self._topics)
        reading = self._scorer.read(document)
        cells = [_cell(document, found) for found in self._scorer.judge(document, reading)]
        before = self._untaught_scorer.judge(document, reading)
        for at, untaught in zip(self._taught, before, strict=True):
            shown = cells[at].evidence[0].span if cells[at].evidence else None
            if shown != (untaught.candidates[0].span if untaught.is_covered else None):
                cells[at] = replace(cells[at], moved=True, before=_cell(document, untaught))
        return cells

    def notes(self, languages: Iterable[str]) -> list[str]:
        foreign = sorted({code for code in languages if code.partition("-")[0] != "en"})
        if self._has_embedder or not foreign:
            return []
        return [
            f"The review model knows English, and some documents are in {', '.join(foreign)}. "
            "There it matches little more than shared words, and its confidence is unmeasured. "
            "Word the checklist in their language, with examples, or give a multilingual embedder."
        ]


def _cell(document: Document, judgement: Judgement) -> Cell:
    def passage(candidate: Candidate) -> Passage:
        at = candidate.sentence
        return Passage(**place(document, at, at + 1, candidate.span))

    if judgement.is_covered:
        best, *others = judgement.candidates[:MOST_EVIDENCE]
        evidence = tuple(map(passage, [best, *(c for c in others if c.chance > _LIKELY)]))
        return Cell("covered", best.chance, best.chance < SURE, evidence)
    doubtful = judgement.absent < SURE or document.is_partly_read
    nearest = passage(judgement.candidates[0]) if judgement.candidates else None
    return Cell("missing", judgement.absent, doubtful, nearest=nearest)
