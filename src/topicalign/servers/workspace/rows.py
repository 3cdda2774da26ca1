"""Rows whose cells arrive one by one.

A cell depends on its document, its topic and that topic's corrections, and on nothing else. So a
row is worked out anew only when those change, and shows its former cells meanwhile.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from topicalign import review_each
from topicalign.checklists.topic import ListedTopic, without_text_answers
from topicalign.corrections.record import Correction
from topicalign.documents.document import Document
from topicalign.results.grid import Cell, Grid, Row


@dataclass(frozen=True)
class LiveCell:
    """A cell, with its corrections as they fit its document, and what the review remarked."""

    cell: Cell
    corrections: tuple[Correction, ...]
    notes: tuple[str, ...]


@dataclass
class LiveRow:
    """`due` has the ids of the documents still to be asked. The highest `turn` is asked first."""

    topic: ListedTopic
    corrections: tuple[Correction, ...]
    head: Row
    turn: int
    version: int
    due: set[str]
    found: dict[str, LiveCell] = field(default_factory=dict)
    is_stopped: bool = False
    problem: str | None = None

    def take(self, result: Grid, id: str, version: int) -> None:
        """One document's cell. A language model's answer stays while ours is still in doubt."""
        name = self.topic.name
        cell = next(row for row in result.topics if row.label == name).coverage[id]
        if (old := self.found.get(id)) and old.cell.llm and not cell.llm and self.is_open(cell):
            cell = old.cell
        own = tuple(c for c in result.corrections if (c.topic, c.document) == (name, id))
        others = [repr(row.label) for row in result.topics if row.label != name]
        notes = (n for n in result.notes if repr(name) in n or not any(o in n for o in others))
        self.found[id], self.version = LiveCell(cell, own, tuple(notes)), version
        self.due.discard(id)

    def is_open(self, cell: Cell) -> bool:
        """Whether a language model has anything to settle."""
        if cell.corrected or cell.llm or cell.verdict == "empty":
            return False
        is_undecided = self.head.rule is not None and cell.meets is None
        return cell.doubtful or is_undecided or self.topic.answer == "text"

    def row(self, number: int, ids: Iterable[str]) -> Row:
        cells = {id: self.found[id].cell for id in ids if id in self.found}
        return replace(self.head, id=number, coverage=cells, answer=self.topic.answer)


def heads_of(topics: Sequence[ListedTopic]) -> Sequence[Row]:
    """The rows as a review words them. A document with no text costs nothing to ask."""
    if not topics:
        return ()
    return next(review_each([Document("", "", ())], without_text_answers(topics))).topics


def without_phrases(
    topics: Sequence[ListedTopic], corrections: Iterable[Correction]
) -> tuple[list[ListedTopic], list[Correction]]:
    names = {topic.name for topic in topics if topic.answer == "text"}
    unvalued = [replace(c, value=None) if c.topic in names else c for c in corrections]
    return without_text_answers(topics), unvalued


def following_texts(
    corrections: Iterable[Correction], digests: Mapping[str, str]
) -> list[Correction]:
    """A correction whose text is here leaves alone a document that has taken its name.

    `review` sees to that by itself, but one document at a time cannot.
    """
    ids = {digest: id for id, digest in digests.items()}
    return [
        replace(c, document=ids[c.digest])
        if c.digest in ids and digests.get(c.document) != c.digest
        else c
        for c in corrections
    ]


def next_batch(rows: Collection[LiveRow]) -> list[LiveRow]:
    """The rows that were touched last. They go together, to share the reading of a document."""
    waiting = [row for row in rows if row.due and not row.is_stopped]
    turn = max((row.turn for row in waiting), default=None)
    return [row for row in waiting if row.turn == turn]
