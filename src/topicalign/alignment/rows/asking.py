"""What a document says on each row. Where it has no extent, `review`'s stages are asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from topicalign.alignment.assembly import extent_cell
from topicalign.alignment.findings import Extent, Name, Outline
from topicalign.alignment.wording import lesson_from
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.results.grid import Cell
from topicalign.review.cues import Reading
from topicalign.review.scoring import Judgement, Scorer
from topicalign.review.verdict import cell_of, passage_of


@dataclass(frozen=True)
class RowReviewer:
    """`names` are the topics', or none where a checklist's cells come from `review` itself.

    The `unmatched` passages are many, so the cross-encoder skips them. A cell depends on its
    document and its row alone. It pickles.
    """

    names: Sequence[Name]
    embedder: Embedder | None
    rerank: bool
    subtopics: Sequence[Name] = ()
    unmatched: Sequence[Name] = ()

    @cached_property
    def _rows(self) -> Scorer:
        return self._scorer(self.names, self.subtopics, self.rerank)

    @cached_property
    def _unmatched(self) -> Scorer:
        return self._scorer(self.unmatched, (), rerank=False)

    def _scorer(self, parting: Sequence[Name], subtopics: Sequence[Name], rerank: bool) -> Scorer:
        names = [*parting, *subtopics]
        lessons = [lesson_from(name, at < len(parting)) for at, name in enumerate(names)]
        return Scorer([ListedTopic(name.label) for name in names], self.embedder, lessons, rerank)

    def read(self, document: Document) -> Reading:
        return self._rows.read(document)

    def asked(self, document: Document, outline: Outline) -> Outline:
        """The outline with its `cells`, and those of `elsewhere`."""
        if not outline.extents or not (self.names or self.subtopics or self.unmatched):
            return outline
        reading, rows = self.read(document), np.arange(len(self.names) + len(self.subtopics))
        held = outline.by_sentence()[reading.passages.sentences, None] == rows
        judgements, extents = self._rows.judge(document, reading, held), outline.by_topic()
        topics = [
            _covered(document, extents[topic], judgement if held[:, topic].any() else None)
            if topic in extents
            else _without_extent(cell_of(document, judgement))
            for topic, judgement in enumerate(judgements[: len(self.names)])
        ]
        subtopics = [cell_of(document, judgement) for judgement in judgements[len(self.names) :]]
        elsewhere = (cell_of(document, each) for each in self._unmatched.judge(document, reading))
        return replace(
            outline, cells=[*topics, *subtopics], elsewhere=list(map(_without_extent, elsewhere))
        )


def _covered(document: Document, extents: Sequence[Extent], within: Judgement | None) -> Cell:
    """It shows the most telling sentence, or its extents where they have only headings or code."""
    cell = extent_cell(document, extents)
    return replace(cell, evidence=(passage_of(document, within.candidates[0]),)) if within else cell


def _without_extent(cell: Cell) -> Cell:
    """A topic is covered only where it has an extent."""
    if not cell.evidence:
        return cell
    return replace(cell, verdict="mentioned", evidence=(), nearest=cell.evidence[0])
