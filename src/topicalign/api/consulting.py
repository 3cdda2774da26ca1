"""Putting a grid's open cells to the user's language model: for a whole grid, or for a stream."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeVar
from warnings import catch_warnings

from topicalign import progress
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.fields import refuse_any
from topicalign.documents.document import Document
from topicalign.errors import OptionError, UnreadableError, warn
from topicalign.execution.mapping import Corpus, Entry, outcomes, without_unreadable
from topicalign.execution.workers import Workers, error_held_back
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

BATCH = 50  # a stream's documents that are announced and asked about together
_CAUSES = 3


@dataclass(frozen=True)
class Checked:
    """One document's grid. A stream names its corrections' `problems` at its end."""

    grid: Grid
    problems: Sequence[str] = ()
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Checker:
    """Fixed rows, ready for any documents. `blank` has the rows, and `work` fills them for one."""

    work: Callable[[Document], Checked]
    blank: Grid
    plan: ReviewPlan | None
    asker: Asker | None

    def consultation(self, workers: Workers) -> "Consultation | None":
        return Consultation(self.asker, workers, self.plan, self.blank.rows) if self.asker else None

    def whole(self, corpus: Corpus, make: Callable[[Corpus], AnyGrid]) -> AnyGrid:
        """The grid that `make` gives, with its open cells settled."""
        if not (consultation := self.consultation(corpus.workers)):
            return make(corpus)
        consultation.learn(documents := corpus.read())
        return consultation.whole(make(Corpus(documents, corpus.workers)), documents)

    def each(self, corpus: Corpus, task: str) -> Iterator[Grid]:
        """A grid a document. Those that can be gone through twice give a sample first."""
        refuse_any(self.plan.problems if self.plan else ())
        if not (consultation := self.consultation(corpus.workers)):
            return _warned(corpus.map(self.work, task))

        def consulted() -> Iterator[Checked | UnreadableError]:
            if can_be_read_twice(corpus.documents):
                consultation.learn_from(corpus.entries())
            yield from consultation.outcomes(self.work, corpus.entries())

        return _warned(without_unreadable(consulted()))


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
        if plan:
            self._triage = Triage(plan.topics, plan.vectors, plan.merged.standing, plan.rerank)
        else:
            self._triage = Triage([ListedTopic(row.label, ", ".join(row.keywords)) for row in rows])

    def learn(self, documents: Iterable[Document]) -> None:
        """In a large collection a fixed sample is asked about first, and its answers teach."""
        if not self._plan or self._plan.problems:
            return
        with catch_warnings(action="ignore"):  # a stream's second pass gives them
            sample = fixed_sample(documents)
        if sample:
            plan, triage = self._plan, self._triage  # workers are sent these, and not the asker
            made = self._workers.map(lambda d: triage.case(d, plan.review(d).cells), sample)
            cases = list(progress.track(made, "Reviewing a sample", len(sample)))
            self._triage = self._triage.taught_by(cases, self._settled(cases))

    def whole(self, grid: AnyGrid, documents: Sequence[Document], label: bool = False) -> AnyGrid:
        """Labels are asked for last, so that no document's words reach another's cells by them."""
        asked = [document for document in documents if document.id != grid.template]
        triage, columns_now = self._triage, [(d, _column(grid, d.id)) for d in asked]
        made = self._workers.map(lambda pair: triage.case(*pair), columns_now)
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

    def learn_from(self, listed: Iterable[Entry]) -> None:
        """A pass of its own over a stream, which holds only the sample."""
        read = outcomes(lambda document: document, listed, self._workers, "Reading")
        self.learn(each for each in read if isinstance(each, Document))

    def outcomes(
        self, work: Callable[[Document], Checked], listed: Iterable[Entry], total: int | None = None
    ) -> Iterator[Checked | UnreadableError]:
        """One item an entry, in order. Workers review and choose passages; this process asks."""
        triage = self._triage

        def prepared(document: Document) -> tuple[Checked, Case]:
            checked = work(document)
            return checked, triage.case(document, _column(checked.grid, document.id))

        pending = outcomes(prepared, listed, self._workers, "Checking", total)
        with error_held_back(pending) as remaining:
            while batch := list(islice(remaining, BATCH)):
                columns = iter(self._settled([e[1] for e in batch if isinstance(e, tuple)]))
                for each in batch:
                    if isinstance(each, UnreadableError):
                        yield each
                        continue
                    checked, case = each
                    grid = self._with_columns(checked.grid, {case.document.id: next(columns)})
                    yield replace(checked, grid=grid)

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


def _warned(stream: Iterable[Checked]) -> Iterator[Grid]:
    problems: list[str] = []
    for checked in stream:
        problems += checked.problems
        failures = failure_notes(Counter(checked.grid.llm_errors))
        for note in (*checked.warnings, *failures):
            warn(note)
        yield replace(checked.grid, notes=(*checked.grid.notes, *failures))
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


def _column(grid: Grid, id: str) -> list[Cell]:
    return [row.coverage[id] for row in grid.rows]
