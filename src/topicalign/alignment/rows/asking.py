"""What a document says on each row. Where it has no extent, `review`'s stages are asked."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np

from topicalign.alignment.assembly import extent_cell
from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.alignment.findings import NO_TOPIC, Extent, Name, Outline
from topicalign.alignment.wording import lesson_from
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.results.grid import DOUBTFUL_BELOW, Cell
from topicalign.review.cues import Reading
from topicalign.review.scoring import Candidate, Judgement, Scorer
from topicalign.review.verdict import LIKELY, absence_of, cell_of, passage_of

_WHOLE_SENTENCE = 100  # characters. Chosen on the folders in `training/rerank/labels`


@dataclass(frozen=True)
class RowReviewer:
    """`names` are the topics', or none where a checklist's cells come from `review` itself.

    The `unmatched` passages are many, so the cross-encoder skips them. A cell depends on its
    document and its row alone. It pickles.
    """

    names: Sequence[Name]
    embedder: Embedder | None
    rerank: bool
    subtopics: Sequence[Name]
    is_template: bool
    unmatched: Sequence[Name] = ()
    # What the search for subtopics read, by the documents' ids. A worker reads for itself.
    readings: dict[str, Reading] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, topics: LearnedTopics, embedder: Embedder | None, rerank: bool) -> "RowReviewer":
        names = topics.names if topics.checklist is None else ()
        return cls(names, embedder, rerank, topics.subtopics, topics.is_template)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"readings": {}}

    @cached_property
    def _scorer(self) -> Scorer:
        lessons = [
            *(lesson_from(name, has_extents=True) for name in self.names),
            *(lesson_from(name, has_extents=False) for name in self.subtopics),
            *(lesson_from(name, has_extents=True) for name in self.unmatched),
        ]
        names = (*self.names, *self.subtopics, *self.unmatched)
        return Scorer([ListedTopic(n.label) for n in names], self.embedder, lessons, self.rerank)

    def read(self, document: Document) -> Reading:
        """It is kept until the document is asked."""
        self.readings[document.id] = self._scorer.read(document)
        return self.readings[document.id]

    def asked(self, document: Document, outline: Outline) -> Outline:
        """The outline with its `cells`, and those of `elsewhere`."""
        n_topics, n_rows = len(self.names), len(self.names) + len(self.subtopics)
        if not outline.extents or not len(rows := np.arange(n_rows + len(self.unmatched))):
            return outline
        reading = self.readings.pop(document.id, None) or self._scorer.read(document)
        held = outline.by_sentence()[reading.passages.sentences, None] == rows
        held[:, n_topics:] = False
        is_open, extents = ~held.any(axis=0), outline.by_topic()
        found = self._scorer.judge(document, reading, held | is_open, is_open & (rows < n_rows))
        taken = [e for e in outline.extents if self.is_template and _is_surely_placed(e)]
        topics = [
            _covered(document, reading, extents[topic], None if is_open[topic] else found[topic])
            if topic in extents
            else _without_extent(document, found[topic], taken)
            for topic in range(n_topics)
        ]
        return replace(
            outline,
            cells=topics + [cell_of(document, judgement) for judgement in found[n_topics:n_rows]],
            elsewhere=[_without_extent(document, judgement) for judgement in found[n_rows:]],
        )


def _covered(
    document: Document, reading: Reading, extents: Sequence[Extent], within: Judgement | None
) -> Cell:
    """It shows the most telling sentence, or its extents where they have only headings or code."""
    cell, sentences = extent_cell(document, extents), reading.passages.sentences

    def telling(candidate: Candidate) -> float:
        """A passage states its rule first and its details later, and a fragment tells little."""
        (start, end), sentence = candidate.span, candidate.sentence
        first = max(extent.first for extent in extents if extent.first <= sentence)
        before = bisect_left(sentences, sentence) - bisect_left(sentences, first)
        return candidate.chance * sqrt(min(end - start, _WHOLE_SENTENCE) / (1 + before))

    if within is None:
        return cell
    return replace(cell, evidence=(passage_of(document, max(within.candidates, key=telling)),))


def _is_surely_placed(extent: Extent) -> bool:
    return extent.topic != NO_TOPIC and (extent.confidence or 0) >= DOUBTFUL_BELOW


def _without_extent(document: Document, judgement: Judgement, taken: Sequence[Extent] = ()) -> Cell:
    """The parting has spoken against the topic, so a mention needs more than `review`'s verdict.

    Its sentence is likelier right than wrong, or the topic is surely in one of several. What is
    `taken` by one clause of a template does not stand in for its sibling.
    """
    for best in judgement.candidates[:1]:
        is_found = best.chance > LIKELY or 1 - judgement.absent >= DOUBTFUL_BELOW
        if is_found and not any(e.first <= best.sentence < e.end for e in taken):
            nearest = passage_of(document, best)
            return Cell("mentioned", best.chance, best.chance < DOUBTFUL_BELOW, nearest=nearest)
    return absence_of(document, judgement)
