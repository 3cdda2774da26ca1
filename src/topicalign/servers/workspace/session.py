"""What a workspace knows, and the threads that work it out while the page stays usable."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Condition, Thread
from typing import Any, TypeVar

import topicalign as ta
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.fields import CorrectionsError
from topicalign.corrections.loading import load_corrections
from topicalign.corrections.record import Correction
from topicalign.documents.document import Document
from topicalign.errors import TopicAlignError
from topicalign.report.grid.cells import nested
from topicalign.report.grid.checklist import listed_topics
from topicalign.results.grid import Grid, GridDocument
from topicalign.servers.folder import Contents, Folder
from topicalign.servers.workspace.files import State, StateFiles
from topicalign.servers.workspace.rows import (
    LiveCell,
    LiveRow,
    following_texts,
    heads_of,
    next_batch,
    without_phrases,
)

Item = TypeVar("Item")

REPLIES = ".topicalign-replies"  # the language model's, so that none is paid for twice
_MOST_ALIGNED = 50  # documents that suggest the topics, so that a large folder opens as quickly
_SCAN_SECONDS = 2
_SENT_TOGETHER = 4  # documents; once the user cancels, no more than these are still sent
_CLOSING_SECONDS = 5


class Session:
    """Hold `lock` to read its attributes. `version` rises with every change that a page shows.

    `tasks` says what is going on beside the cells, and `edition` rises when the documents change.
    """

    def __init__(self, folder: Folder, llm: ta.LLM | None = None) -> None:
        self.folder, self.llm = folder, llm
        self.lock = Condition()
        self.version = self.edition = 0
        self.contents = Contents()
        self.documents: tuple[GridDocument, ...] = ()
        self.rows: dict[str, LiveRow] = {}
        self.state = State()
        self.tasks = {"reading": "Reading the folder"}
        self.failures: dict[str, str] = {}
        self._files = StateFiles(folder)
        self._plans = 0  # rises whenever the work in hand may no longer be what is wanted
        self._scanned_at = 0.0
        self._wants_scan, self._is_closed = True, False
        self._runs: dict[str, object] = {}
        self._threads = [Thread(target=work, daemon=True) for work in (self._watch, self._fill)]

    def start(self) -> None:
        self.refresh()
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        with self.lock:
            self._is_closed = True
            self.cancel()
        for thread in self._threads:
            thread.join(_CLOSING_SECONDS)

    def refresh(self, scan: bool = False) -> None:
        """Follow the state files now, and the documents soon."""
        with self.lock:
            if (state := self._files.state()) is not self.state:
                self.state = state
                self._replan()
            if scan:
                self.tasks.setdefault("reading", "Reading the folder")
            self._wants_scan |= scan or time.monotonic() > self._scanned_at + _SCAN_SECONDS
            self.lock.notify_all()

    @contextmanager
    def changing(self) -> Iterator[StateFiles]:
        with self.lock:
            try:
                yield self._files
            finally:
                self.refresh()

    def correct(
        self,
        id: str,
        topic: str,
        seen: Sequence[Mapping[str, Any]],
        made: Sequence[Mapping[str, Any]],
    ) -> None:
        """Once it returns, the correction is on disk and its own cell has been judged."""
        with self.lock:
            self.refresh()
            row = self.rows.get(topic)
            document = next((d for d in self.contents.documents if d.id == id), None)
        if row is None or document is None:
            raise TopicAlignError(f"The grid no longer has the cell of {topic!r} in {id}.")
        old, _ = load_corrections(seen, [topic], lambda _: None)
        new, problems = load_corrections(made, [topic], lambda _: None)
        try:
            list(_reviews([document], [row.topic], new))
        except CorrectionsError as error:
            problems += error.problems
        if problems:
            raise TopicAlignError(problems[0].partition(": ")[2])
        with self.changing() as files:
            if self.state.topics is None:
                files.add([row.topic])
            if topic not in self.rows:
                raise TopicAlignError(f"The checklist no longer has the topic {topic!r}.")
            files.correct(old, new)
        with self.lock:
            rows = [self.rows[topic]] if topic in self.rows else []
        self._work_out(rows, [document], lambda: True)

    def cancel(self) -> None:
        with self.lock:
            for row in self.rows.values():
                row.is_stopped = bool(row.due)
            for name in self._runs:
                self.tasks.pop(name, None)
            self._runs.clear()
            self._disturb()

    def resume(self) -> None:
        with self.lock:
            for row in self.rows.values():
                row.is_stopped, row.problem = False, None
            self._disturb()

    def suggest(self) -> None:
        """Find the folder's own topics. They join the checklist, or stand in until there is one."""
        with self.lock:
            documents, is_wanted = self.contents.documents, self.state.topics is not None

        def find(is_current: Callable[[], bool]) -> None:
            step = max(1.0, len(documents) / _MOST_ALIGNED)
            sample = [documents[int(n * step)] for n in range(min(len(documents), _MOST_ALIGNED))]
            # The first screen must come quickly, so it has the topics alone.
            found = ta.align(sample, rerank=False) if sample else None
            topics = listed_topics(replace(found, subtopics=())) if found else []
            with self.changing() as files:
                if not is_current():
                    return
                if self.state.topics is None:
                    files.suggested = topics
                    self._replan()
                elif is_wanted and not topics:
                    raise TopicAlignError("The documents have no topic in common. Type one.")
                elif is_wanted:
                    files.add(topics)

        self._begin("topics", "Finding the folder's topics", find)

    def consult(self) -> None:
        """Send the open cells to the language model."""
        if self.llm is None:
            raise TopicAlignError("There is no language model. Start the server with --llm.")
        cache = self.folder.path(REPLIES)
        for entry in cache.rglob("*"):
            self.folder.path(entry.relative_to(self.folder.root).as_posix())

        def send(is_current: Callable[[], bool]) -> None:
            documents = self.contents.documents
            for at in range(0, len(documents), _SENT_TOGETHER):
                some = documents[at : at + _SENT_TOGETHER]
                with self.lock:
                    if not is_current():
                        return
                    self.tasks["llm"] = f"Asking the language model: {at} of {len(documents)}"
                    rows = [row for row in self.rows.values() if _has_open_cell(row, some)]
                    edition, given = self.edition, [c for row in rows for c in row.corrections]
                if not rows:
                    continue
                topics = [row.topic for row in rows]
                result = ta.review(some, topics, corrections=given, llm=self.llm, cache=cache)
                without_notes = replace(result, notes=())
                with self.lock:
                    for row in rows if edition == self.edition else ():
                        self.version += 1
                        for document in some:
                            row.take(without_notes, document.id, self.version)
                if errors := result.llm_errors:
                    self.failures["llm"] = f"The language model left cells unanswered: {errors[0]}."

        self._begin("llm", "Asking the language model", send)

    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for found in self._found() for note in found.notes))

    def corrections(self) -> tuple[Correction, ...]:
        """Those that fit the documents."""
        return tuple(correction for found in self._found() for correction in found.corrections)

    def _found(self) -> Iterator[LiveCell]:
        return (found for row in self.rows.values() for found in row.found.values())

    def review(self) -> ta.Review:
        """The whole grid, as `review` gives it."""
        with self.lock:
            rows = list(self.rows.values())
            if not (rows and self.documents) or any(row.due for row in rows):
                raise TopicAlignError("The grid is not complete yet. Let its cells fill in first.")
            ids = [document.id for document in self.documents]
            return ta.Review(
                tuple(
                    replace(row.row(n, ids), parent=None, group=row.topic.group)
                    for n, row in enumerate(rows)
                ),
                self.documents,
                {
                    "rerank": True,
                    "llm": next((f.cell.llm for f in self._found() if f.cell.llm), None),
                },
                self.notes(),
                self.contents.skipped,
                self.corrections(),
            )

    def _begin(self, name: str, words: str, work: Callable[[Callable[[], bool]], None]) -> None:
        """Run a task in a thread of its own, in place of any earlier one of its name."""
        run = object()

        def is_current() -> bool:
            return self._runs.get(name) is run

        def attempt() -> None:
            with self._reporting(name):
                work(is_current)
            with self.lock:
                if is_current():
                    del self._runs[name], self.tasks[name]

        with self.lock:
            self._runs[name], self.tasks[name] = run, words
            self.failures.pop(name, None)
        Thread(target=attempt, daemon=True).start()

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the page is the only place where a thread can say so
            with self.lock:
                self.failures[name] = _cause(error)

    def _disturb(self) -> None:
        self._plans += 1
        self.version += 1
        self.lock.notify_all()

    def _replan(self) -> None:
        """Keep each row whose topic and corrections are as they were."""
        self._disturb()
        topics = self._files.suggested if self.state.topics is None else self.state.topics
        own: dict[str, list[Correction]] = defaultdict(list)
        for each in following_texts(
            self.state.corrections, {d.id: d.digest for d in self.documents}
        ):
            own[each.topic].append(each)
        before, self.rows = self.rows, {}
        for topic, head in zip(topics, nested(heads_of(topics)), strict=True):
            old, corrections = before.get(topic.name), tuple(own[topic.name])
            if old and (old.topic, old.corrections) == (topic, corrections):
                if (old.head.parent, old.head.group) != (head.parent, head.group):
                    old.head, old.version = head, self.version
                self.rows[topic.name] = old
                continue
            due = {document.id for document in self.documents}
            found = dict(old.found) if old and old.topic == topic else {}
            row = LiveRow(topic, corrections, head, self.version, self.version, due, found)
            self.rows[topic.name] = row

    def _watch(self) -> None:
        while self._wait_for(lambda: self._wants_scan):
            self._wants_scan, self._scanned_at = False, time.monotonic()
            with self._reporting("reading"):
                contents = self.folder.contents(self._counted)
                with self.lock:
                    self._take(contents)
                    self.failures.pop("reading", None)
            with self.lock:
                self._scanned_at = time.monotonic()
                self.tasks.pop("reading", None)

    def _counted(self, files: Sequence[Item]) -> Iterator[Item]:
        for done, file in enumerate(files):
            with self.lock:
                if self._is_closed:
                    return
                self.tasks["reading"] = f"Reading file {done + 1:,} of {len(files):,}"
            yield file

    def _take(self, contents: Contents) -> None:
        before, self.contents = self.contents, contents
        if before.documents == contents.documents or self._is_closed:
            return
        known = {document.id: document for document in before.documents}
        same = {d.id for d in contents.documents if known.get(d.id) == d}
        self.documents = tuple(map(GridDocument.of, contents.documents))
        self.edition += 1
        for row in self.rows.values():
            row.found = {id: found for id, found in row.found.items() if id in same}
            row.due = {d.id for d in self.documents if d.id in row.due or d.id not in same}
            row.version = row.turn = self.version + 1
        self._replan()
        if self.state.topics is None:
            self.suggest()

    def _fill(self) -> None:
        with suppress(Exception):  # only to load the models before the first question
            ta.review(["The rent is due each month."], ["Is there a garden?"])
        while self._wait_for(lambda: next_batch(self.rows.values())):
            self._fill_some()

    def _fill_some(self) -> None:
        with self.lock:
            rows, plans = next_batch(self.rows.values()), self._plans
            due = [d for d in self.contents.documents if any(d.id in row.due for row in rows)]
        self._work_out(rows, due, lambda: plans == self._plans)

    def _work_out(
        self, rows: Sequence[LiveRow], documents: Sequence[Document], goes_on: Callable[[], bool]
    ) -> None:
        if not rows:
            return
        corrections = [correction for row in rows for correction in row.corrections]
        try:
            for result in _reviews(documents, [row.topic for row in rows], corrections):
                with self.lock:
                    self.version += 1
                    for row in rows if result.documents[0] in self.documents else ():
                        row.take(result, result.documents[0].id, self.version)
                    if not goes_on():
                        return
        except Exception as error:  # as in `_reporting`
            with self.lock:
                for row in rows:
                    row.is_stopped = any(document.id in row.due for document in documents)
                    origins = [f"{correction.origin}: " for correction in row.corrections]
                    if row.is_stopped or any(origin in str(error) for origin in origins):
                        row.problem = _cause(error)

    def _wait_for(self, condition: Callable[[], object]) -> bool:
        """False once the session is closed."""
        with self.lock:
            self.lock.wait_for(lambda: self._is_closed or condition())
            return not self._is_closed


def _reviews(
    documents: Sequence[Document], topics: Sequence[ListedTopic], corrections: Sequence[Correction]
) -> Iterator[Grid]:
    topics, corrections = without_phrases(topics, corrections)
    return ta.review_each(documents, topics, corrections=corrections)


def _has_open_cell(row: LiveRow, documents: Sequence[Document]) -> bool:
    return any(row.is_open(row.found[d.id].cell) for d in documents if d.id in row.found)


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, TopicAlignError) else f"The work failed: {error!r}"
