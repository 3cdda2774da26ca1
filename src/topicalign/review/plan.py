"""A checklist and its corrections, made ready once for any number of documents."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from topicalign.checklists.checklist import ChecklistLike, as_checklist
from topicalign.corrections.accounting import Account
from topicalign.corrections.anchoring import Anchor, CorrectionIndex
from topicalign.corrections.loading import CorrectionsLike, load_corrections
from topicalign.corrections.merging import merge
from topicalign.documents.document import Document
from topicalign.errors import warn
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike, load_embedder
from topicalign.numeric.blas import one_blas_thread
from topicalign.results.grid import DOUBTFUL_BELOW, Cell, Grid, GridDocument, Row
from topicalign.review.correction import corrected_cell, value_fault
from topicalign.review.rules import rule_in_words
from topicalign.review.value import Answerer
from topicalign.review.verdict import Reviewer

_NAMED = 5


@dataclass(frozen=True)
class Reviewed:
    """One document's cells, in the checklist's order, and how its corrections fitted it.

    `uncorrected` has, by their topics' names, the cells whose corrections were made for another
    text, as they are without them.
    """

    document: GridDocument
    cells: Sequence[Cell]
    anchors: Sequence[Anchor]
    uncorrected: Mapping[str, Cell]

    def beside(self, digests: Collection[str], topics: Sequence[str]) -> "Reviewed":
        """A correction whose own text is in the run leaves alone the one that took its name."""
        anchors = [anchor for anchor in self.anchors if anchor.made_for not in digests]
        if len(anchors) == len(self.anchors) or not self.cells:
            return self
        left = {anchor.correction.topic for anchor in anchors}
        cells = (
            cell if topic in left else self.uncorrected.get(topic, cell)
            for topic, cell in zip(topics, self.cells, strict=True)
        )
        return replace(self, cells=list(cells), anchors=anchors)


class ReviewPlan:
    """`problems` are those of the corrections that show before any document is read."""

    def __init__(
        self,
        checklist: ChecklistLike,
        corrections: CorrectionsLike,
        embedder: EmbedderLike,
        cache: CacheLike,
        rerank: bool = True,
    ) -> None:
        self.topics = as_checklist(checklist)
        by_name = {topic.name: topic for topic in self.topics}
        sound, self.problems = load_corrections(
            corrections, list(by_name), lambda each: value_fault(by_name[each.topic], each)
        )
        self.merged = merge(sound)
        for note in self.merged.notes:
            warn(note)
        answers = {name: topic.answer for name, topic in by_name.items()}
        self._index = CorrectionIndex(self.merged.corrections, answers)
        vectors = None if embedder is None else load_embedder(embedder, cache)
        self.vectors, self.rerank = vectors, rerank
        self._reviewer = Reviewer(self.topics, vectors, self.merged.standing, rerank)
        self.settings = {
            "checklist": checklist if isinstance(checklist, str) else None,
            "embedder": vectors.name if vectors else None,
            "rerank": rerank,
        }

    def without_reranking(self) -> "ReviewPlan":
        plain = copy(self)
        plain._reviewer = Reviewer(self.topics, self.vectors, self.merged.standing, rerank=False)
        return plain

    @cached_property
    def rows(self) -> list[Row]:
        """The result's topics, with no cells yet."""
        return [
            Row(id, t.name, {}, t.group, t.description, t.answer, rule_in_words(t), t.forbidden)
            for id, t in enumerate(self.topics)
        ]

    @one_blas_thread
    def review(self, document: Document) -> Reviewed:
        """With `problems` the run will fail, so only quotes are checked, to name all at once."""
        anchors = self._index.anchors(document)
        cells = [] if self.problems else self._cells(document, anchors)
        changed = {anchor.correction.topic for anchor in anchors if anchor.made_for}
        plain = self._cells(document, ()) if changed and cells else []
        uncorrected = {
            t.name: c for t, c in zip(self.topics, plain, strict=False) if t.name in changed
        }
        return Reviewed(GridDocument.of(document), cells, anchors, uncorrected)

    def _cells(self, document: Document, anchors: Sequence[Anchor]) -> list[Cell]:
        holding = {anchor.correction.topic: anchor for anchor in anchors if anchor.holds}
        outdated = {anchor.correction.topic for anchor in anchors} - holding.keys()
        answerer = Answerer(document)
        cells = []
        for topic, found in zip(self.topics, self._reviewer.cells(document), strict=True):
            if anchor := holding.get(topic.name):
                cell = corrected_cell(topic, found, anchor, document, answerer)
                if topic.answer == "yes/no" and cell.evidence and anchor.correction.value is None:
                    cell = answerer.answered(topic, self._reviewer.answered(topic, document, cell))
                cells.append(replace(cell, doubtful=cell.doubtful or anchor.is_doubtful))
            else:
                cell = answerer.answered(topic, found)
                cells.append(replace(cell, doubtful=True) if topic.name in outdated else cell)
        return cells

    def account(self, reviewed: Sequence[Reviewed]) -> Account:
        return Account(self.merged.corrections, (a for each in reviewed for a in each.anchors))

    def result(self, reviewed: Sequence[Reviewed], account: Account) -> Grid:
        topics = tuple(
            replace(row, coverage={each.document.id: each.cells[row.id] for each in reviewed})
            for row in self.rows
        )
        documents = tuple(each.document for each in reviewed)
        notes = self._reviewer.notes(d.language for d in documents if d.text.strip())
        return Grid(
            topics,
            documents,
            self.settings,
            (*notes, *account.notes()),
            corrections=account.own(),
            _all_corrections=(*account.all(), *self.merged.withdrawals),
        )

    def wording_notes(self, result: Grid) -> list[str]:
        """An unfamiliar name finds nothing, which looks like a clause that no document has."""
        taught = {correction.topic for correction in self.merged.corrections}
        unfound = [
            f"“{topic.name}”"
            for topic, row in zip(self.topics, result.topics, strict=True)
            if not (topic.examples or topic.forbidden or topic.name in taught)
            and all(cell.verdict != "covered" for cell in row.coverage.values())
            and any(
                c.verdict == "missing" and (c.confidence or 0) < DOUBTFUL_BELOW
                for c in row.coverage.values()
            )
        ]
        if not unfound:
            return []
        more = f" and {len(unfound) - _NAMED} more" if len(unfound) > _NAMED else ""
        return [
            f"No document matched {', '.join(unfound[:_NAMED])}{more}, but some came close. "
            "If you expected a match, name the topic as a heading would, or give an example."
        ]
