"""Putting a grid's open cells to the user's language model: for a whole grid, or for a stream."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeVar
from warnings import catch_warnings

from topicalign import progress
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.fields import refuse_any
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentsLike
from topicalign.documents.ocr.options import Ocr
from topicalign.documents.sources import as_sources
from topicalign.errors import OptionError, UnreadableError, warn
from topicalign.execution.mapping import Entry, entries, outcomes
from topicalign.execution.skipping import without_unreadable
from topicalign.execution.workers import Workers
from topicalign.features.embedders.resolve import CacheLike
from topicalign.llm.asking import Asker, LLMLike
from topicalign.llm.labels import labelled
from topicalign.llm.settling import Case, settled
from topicalign.llm.triage import Triage, fixed_sample
from topicalign.results.grid import Cell, Grid, Row
from topicalign.review.plan import ReviewPlan
from topicalign.review.verdict import NO_YES_OR_NO
from topicalign.text.plurals import counted

AnyGrid = TypeVar("AnyGrid", bound=Grid)
Item = TypeVar("Item")
# A document's grid, and the problems of its corrections.
GridWork = Callable[[Document], tuple[Grid, list[str]]]

BATCH = 50  # a stream's documents that are announced and asked about together
_CAUSES = 3


@dataclass(frozen=True)
class Pending:
    """What a worker makes of one document of a stream."""

    grid: Grid
    problems: list[str]
    case: Case


def asker_for(llm: LLMLike, cache: CacheLike, plan: ReviewPlan | None) -> Asker | None:
    """Checks the option before any work is done."""
    if llm is not None:
        return Asker(llm, cache)
    for topic in plan.topics if plan else ():
        if topic.answer == "text":
            raise OptionError(
                f"{topic.source}: the topic {topic.name!r} has the answer text, which only a "
                "language model finds. Add llm=MODEL, or remove the answer."
            )
    return None


class Consultation:
    """One run's use of the model. With no `plan`, the topics are the `rows` of an alignment."""

    def __init__(
        self, asker: Asker, workers: Workers, plan: ReviewPlan | None, rows: Sequence[Row] = ()
    ) -> None:
        self._asker, self._workers, self._plan = asker, workers, plan
        self._triage = Triage([_as_topic(row) for row in rows])
        if plan:
            self._triage = Triage(plan.topics, plan.vectors, plan.merged.standing, plan.rerank)

    def learn(self, documents: Iterable[Document]) -> None:
        """In a large collection a fixed sample is asked about first, and its answers teach."""
        self._learn(fixed_sample(documents))

    def _learn(self, sample: Sequence[Document]) -> None:
        if sample and self._plan and not self._plan.problems:
            made = self._workers.map(partial(_sampled, self._plan, self._triage), sample)
            cases = list(progress.track(made, "Reviewing a sample", len(sample)))
            self._triage = self._triage.taught_by(cases, self._settled(cases))

    def whole(self, grid: AnyGrid, documents: Sequence[Document], label: bool = False) -> AnyGrid:
        """Labels are asked for last, so that no document's words reach another's cells by them."""
        asked = [document for document in documents if document.id != grid.template]
        made = self._workers.map(
            partial(_case, self._triage), [(d, _column(grid, d.id)) for d in asked]
        )
        cases = list(progress.track(made, "Choosing passages", len(asked)))
        columns = dict(zip((d.id for d in asked), self._settled(cases), strict=True))
        result = self._with_columns(grid, columns)
        if label:
            result = result.with_rows(labelled(result, result.rows, self._asker))
        notes = list(result.notes)
        if self._plan and (outdated := self._plan.wording_notes(grid)):
            notes = [note for note in notes if note not in outdated]
            notes += self._plan.wording_notes(result)
        if count := sum(bool(row.llm) for row in result.rows):
            notes.append(f"The language model {self._asker.name} wrote {counted(count, 'label')}.")
        of_labels = Counter(row.llm_error for row in result.rows if row.llm_error)
        failures = failure_notes(Counter(result.llm_errors) - of_labels)
        failures += failure_notes(of_labels, "label")
        for note in failures:
            warn(note)
        return replace(result, notes=(*notes, *failures))

    def each(
        self, work: GridWork, documents: DocumentsLike, language: str | None, ocr: Ocr | None
    ) -> Iterator[Grid]:
        """A grid a document. Those that can be gone through twice give a sample first."""
        listed = partial(entries, partial(as_sources, documents, language, ocr=ocr))

        def settled_outcomes() -> Iterator[tuple[Grid, list[str]] | UnreadableError]:
            if can_be_read_twice(documents):
                self.learn_from(listed())
            yield from self.outcomes(work, listed())

        return _warned(without_unreadable(settled_outcomes()))

    def learn_from(self, listed: Iterable[Entry]) -> None:
        """A pass of its own over a stream, which holds only the sample."""
        if self._plan:
            read = outcomes(lambda document: document, listed, self._workers, "Reading")
            with catch_warnings(action="ignore"):  # the second pass gives them
                sample = fixed_sample(each for each in read if isinstance(each, Document))
            self._learn(sample)

    def outcomes(
        self, work: GridWork, listed: Iterable[Entry], total: int | None = None
    ) -> Iterator[tuple[Grid, list[str]] | UnreadableError]:
        """One item an entry, in order. Workers review and choose passages; this process asks."""
        prepare = partial(_pending, work, self._triage)
        pending = outcomes(prepare, listed, self._workers, "Checking", total)
        for batch in _batches(pending):
            columns = iter(self._settled([e.case for e in batch if isinstance(e, Pending)]))
            for each in batch:
                if isinstance(each, UnreadableError):
                    yield each
                else:
                    column = {each.case.document.id: next(columns)}
                    yield self._with_columns(each.grid, column), each.problems

    def _settled(self, cases: Sequence[Case]) -> list[list[Cell]]:
        asked = [(at, prompt) for at, case in enumerate(cases) for prompt in case.prompts]

        def cells(number: int, reply: object) -> dict[int, Cell]:
            at, prompt = asked[number]
            return settled(cases[at], prompt, reply, self._triage.topics, self._asker.name)

        def is_sound(number: int, reply: object) -> bool:
            return not any(cell.llm_error for cell in cells(number, reply).values())

        replies = self._asker.replies([prompt.request for _, prompt in asked], "cell", is_sound)
        columns = [list(case.cells) for case in cases]
        for number, reply in enumerate(replies):
            for place, cell in cells(number, reply).items():
                columns[asked[number][0]][place] = cell
        return columns

    def _with_columns(self, grid: AnyGrid, columns: Mapping[str, Sequence[Cell]]) -> AnyGrid:
        rows = [
            replace(row, coverage={**row.coverage, **{id: c[at] for id, c in columns.items() if c}})
            for at, row in enumerate(grid.rows)
        ]
        return replace(
            grid.with_rows(rows),
            settings={**grid.settings, "llm": self._asker.name},
            notes=tuple(note for note in grid.notes if note != NO_YES_OR_NO),
        )


def can_be_read_twice(documents: object) -> bool:
    """An iterator, standard input and a pipe cannot."""
    if isinstance(documents, PathLike):
        with suppress(OSError):  # a URL may be too long for a file's name
            return os.fspath(documents) != "-" and not Path(documents).is_fifo()
        return True
    if isinstance(documents, Sequence):
        return all(can_be_read_twice(each) for each in documents if isinstance(each, PathLike))
    return isinstance(documents, Sized)


def _warned(stream: Iterable[tuple[Grid, list[str]]]) -> Iterator[Grid]:
    problems = []
    for grid, found in stream:
        problems += found
        failures = failure_notes(Counter(grid.llm_errors))
        for note in (*(grid.notes if grid.corrections else ()), *failures):
            warn(note)
        yield replace(grid, notes=(*grid.notes, *failures))
    refuse_any(problems)


def failure_notes(causes: Counter[str], noun: str = "cell") -> list[str]:
    if not causes:
        return []
    commonest = sorted(causes, key=lambda cause: (-causes[cause], cause))[:_CAUSES]
    return [
        f"The language model left {counted(causes.total(), noun)} unanswered, and so unchanged: "
        + "; ".join(f"for {causes[cause]:,}, {cause}" for cause in commonest)
        + "."
    ]


def _as_topic(row: Row) -> ListedTopic:
    return ListedTopic(row.label, ", ".join(row.keywords))


def _column(grid: Grid, id: str) -> list[Cell]:
    return [row.coverage[id] for row in grid.rows]


def _case(triage: Triage, reviewed: tuple[Document, Sequence[Cell]]) -> Case:
    return triage.case(*reviewed)


def _sampled(plan: ReviewPlan, triage: Triage, document: Document) -> Case:
    return triage.case(document, plan.review(document).cells)


def _pending(work: GridWork, triage: Triage, document: Document) -> Pending:
    grid, problems = work(document)
    return Pending(grid, problems, triage.case(document, _column(grid, document.id)))


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """An error of the input waits until what came before it has been handed over."""
    batch: list[Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == BATCH:
                yield batch
                batch = []
    except Exception:
        yield batch
        raise
    yield batch
