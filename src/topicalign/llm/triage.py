"""Which of a document's cells the model is asked about, and what a sample's answers spare it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from heapq import nsmallest

from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.record import Correction, Rejected
from topicalign.documents.digest import content_digest
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.llm.prompt import prompt_within, prompts
from topicalign.llm.settling import Case
from topicalign.results.grid import Cell
from topicalign.review.cues import Reading
from topicalign.review.lessons import lesson_of
from topicalign.review.passages import Passages
from topicalign.review.required_words import allowed_passages
from topicalign.review.rules import rule_in_words
from topicalign.review.scoring import Scorer
from topicalign.review.value import Answerer
from topicalign.review.verdict import Reviewer

# Ten reviewed documents teach most of what can be taught, and each half of the sample has ten.
SAMPLE = 20
LARGE = 2 * SAMPLE
_OPENING = 2  # passages of an extent, which show what it is about


def fixed_sample(documents: Iterable[Document]) -> list[Document]:
    """Chosen by content alone, in bounded memory. A small collection has none."""
    kept: dict[str, Document] = {}
    for document in documents:
        digest = content_digest(document.text)
        if document.sentences:
            kept[digest] = min(document, kept.get(digest, document), key=lambda d: (d.text, d.id))
        if len(kept) > LARGE:
            del kept[max(kept)]
    return [kept[digest] for digest in nsmallest(SAMPLE, kept)] if len(kept) == LARGE else []


@dataclass(frozen=True)
class Triage:
    """Makes each document's `Case`, wherever that document is reviewed. It pickles.

    `corrections` are people's. `halves` are the lessons of each half of the sample, and `answered`
    has the sample's own cells, by `_key`, so that none is asked about twice.
    """

    topics: Sequence[ListedTopic]
    embedder: Embedder | None = None
    corrections: Sequence[Correction] = ()
    rerank: bool = True
    halves: Sequence[Sequence[Correction]] = ()
    answered: Mapping[str, Sequence[Cell]] = field(default_factory=dict)

    def case(self, document: Document, given: Sequence[Cell]) -> Case:
        cells = list(given)
        places = [at for at, cell in enumerate(cells) if self._is_open(at, cell, document)]
        if earlier := self.answered.get(_key(document)):
            spared = {at: earlier[at] for at in places if _was_asked(earlier[at])}
            spared = {at: c for at, c in spared.items() if not (c.corrected or cells[at].corrected)}
        else:
            spared = self._taught(document, cells, places)
        cells = [spared.get(at, cell) for at, cell in enumerate(cells)]
        if not (places := [at for at in places if at not in spared]):
            return Case(document, cells)
        reading = self._scorer.read(document)
        shortlists = self._shortlists(document, reading, {at: cells[at] for at in places})
        chosen = {at: shortlists.pop(at) for at in list(shortlists) if cells[at].corrected}
        vocabulary = reading.encoded.model.vocabulary
        allowed = allowed_passages(reading.passages, self.topics, document.language, vocabulary)
        asked = prompts(self.topics, shortlists, reading.passages, allowed)
        asked += (prompt_within(self.topics, *each, reading.passages) for each in chosen.items())
        return Case(document, cells, asked, reading.passages)

    def taught_by(self, cases: Sequence[Case], settled: Sequence[Sequence[Cell]]) -> "Triage":
        """A topic's sure cells teach too, or the doubtful ones would pass for the usual."""
        asked = [at for at in range(len(self.topics)) if any(cells[at].llm for cells in settled)]
        lessons = [
            [
                _lesson(self.topics[at], case.document, case.cells[at], cells[at])
                for at in asked
                if not (cells[at].doubtful or cells[at].corrected or cells[at].llm_error)
            ]
            for case, cells in zip(cases, settled, strict=True)
        ]
        halves = [[lesson for own in lessons[side::2] for lesson in own] for side in (0, 1)]
        answered = {_key(c.document): cells for c, cells in zip(cases, settled, strict=True)}
        return replace(self, halves=halves, answered=answered)

    def _is_open(self, at: int, cell: Cell, document: Document) -> bool:
        """A person's word stands, and so does the doubt over a correction that is outdated."""
        topic = self.topics[at]
        lacks_phrase = topic.answer == "text" and cell.verdict == "covered" and not cell.value
        own = self._by_cell.get((topic.name, document.id))
        if cell.corrected and lacks_phrase:
            own = self._by_cell.get(
                (topic.name, content_digest(document.text, document.edition)), own
            )
            return not own or own.value is None
        if cell.corrected or own:
            return False
        is_undecided = cell.meets is None and rule_in_words(topic) is not None
        return cell.verdict != "empty" and (cell.doubtful or is_undecided or topic.answer == "text")

    def _taught(
        self, document: Document, cells: Sequence[Cell], places: Sequence[int]
    ) -> dict[int, Cell]:
        """The cells on which both halves agree, and one at least is sure.

        A document that gave the model orders is in one half only, so it decides no other's cell.
        """
        teachable = [at for at in places if at in self._taught_places]
        if not teachable:
            return {}
        answerer, spared = Answerer(document), {}
        found = [
            dict(zip(self._taught_places, r.cells(document), strict=True))
            for r in self._taught_reviewers
        ]
        for at in teachable:
            one, other = (answerer.answered(self.topics[at], half[at]) for half in found)
            sure = [cell for cell in (one, other) if not self._is_open(at, cell, document)]
            if sure and _finding(one) == _finding(other):
                cell, was = min(sure, key=lambda each: each.confidence or 0), cells[at]
                before = (was.before or was) if _finding(cell) != _finding(was) else was.before
                spared[at] = replace(cell, moved=before is not None, before=before)
        return spared

    def _shortlists(
        self, document: Document, reading: Reading, cells: Mapping[int, Cell]
    ) -> dict[int, list[int]]:
        """What each cell shows now, and then all that the first stage listed for its topic."""
        passages, judgements = reading.passages, self._scorer.judge(document, reading)
        rows = {span: row for row, span in enumerate(passages.spans)}
        shortlists = {}
        for at, cell in cells.items():
            shown = _rows_shown(cell, passages)
            listed = [] if cell.corrected else [rows[c.span] for c in judgements[at].candidates]
            if ranked := list(dict.fromkeys([*shown, *listed])):
                shortlists[at] = ranked
        return shortlists

    @cached_property
    def _by_cell(self) -> dict[tuple[str, str | None], Correction]:
        return {(c.topic, known): c for c in self.corrections for known in (c.document, c.digest)}

    @cached_property
    def _scorer(self) -> Scorer:
        lessons = [
            lesson_of(t, (c for c in self.corrections if c.topic == t.name)) for t in self.topics
        ]
        return Scorer(self.topics, self.embedder, lessons, rerank=False)

    @cached_property
    def _taught_places(self) -> list[int]:
        names = {lesson.topic for half in self.halves for lesson in half}
        return [at for at, t in enumerate(self.topics) if t.name in names and t.answer != "text"]

    @cached_property
    def _taught_reviewers(self) -> list[Reviewer]:
        topics = [self.topics[at] for at in self._taught_places]
        return [
            Reviewer(topics, self.embedder, [*self.corrections, *half], self.rerank)
            for half in self.halves
        ]


def _key(document: Document) -> str:
    """Cells hold spans, so they serve only the very same text."""
    return sha256(ascii([document.text, document.sentences]).encode()).hexdigest()


def _was_asked(cell: Cell) -> bool:
    return bool(cell.llm or cell.llm_error)


def _finding(cell: Cell) -> object:
    return cell.evidence and cell.evidence[0].span, cell.value


def _rows_shown(cell: Cell, passages: Passages) -> list[int]:
    shown = cell.evidence or ([cell.nearest] if cell.nearest else [])
    within = (
        [row for row, span in enumerate(passages.spans) if span[0] < end and start < span[1]]
        for start, end in (passage.span for passage in shown)
    )
    return [row for rows in within for row in (rows if cell.corrected else rows[:_OPENING])]


def _lesson(topic: ListedTopic, document: Document, was: Cell, cell: Cell) -> Correction:
    """As a reviewer would have corrected or confirmed the cell."""
    if not cell.evidence:
        rejected = tuple(Rejected(p.text, p.heading) for p in was.evidence[:1])
        return Correction(document.id, topic.name, "missing", rejected=rejected)
    first = cell.evidence[0]
    answer = cell.value.normal if cell.value and topic.answer == "yes/no" else None
    return Correction(
        document.id, topic.name, "covered", None, first.text, first.heading, value=answer
    )
