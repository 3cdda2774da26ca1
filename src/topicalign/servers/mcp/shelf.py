"""What an agent may name in the folder: documents, checklists, and the corrections saved there."""

import os
import time
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from topicalign.checklists.builtin import NAMES
from topicalign.checklists.checklist import ListedTopic, as_checklist, joined
from topicalign.checklists.details import listed_topic
from topicalign.corrections.fields import Entry
from topicalign.corrections.loading import entries
from topicalign.corrections.merging import topic_key
from topicalign.documents.document import Document
from topicalign.documents.locations import LocalFile
from topicalign.errors import TopicAlignError
from topicalign.servers.folder import CHECKLIST, CORRECTIONS, Contents, Folder
from topicalign.text.plurals import counted

# Clients commonly give up on a call after a minute.
WORK_SECONDS = 20.0
MOST_TOPICS = 100

_BUILT_IN = f"The built-in checklists are {', '.join(NAMES)}."


class Shelf:
    """The folder as it is during one call. Names are looked up in it, and never opened."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._deadline = time.monotonic() + WORK_SECONDS
        contents = folder.contents(self._in_time)
        self._documents = {document.id: document for document in contents.documents}
        self._skipped = contents.skipped

    def __contains__(self, id: str) -> bool:
        return id in self._documents

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _in_time(self, files: list[LocalFile]) -> Iterator[LocalFile]:
        for done, file in enumerate(files):
            if done and self.is_late:
                raise TopicAlignError(
                    f"The folder is still being read, with {counted(len(files) - done, 'file')} to "
                    "go. Make the same call again: it goes on from here."
                )
            yield file

    def document(self, id: str) -> Document:
        if id in self._documents:
            return self._documents[id]
        self._folder.path(id)
        for file in self._skipped:
            if PurePosixPath(id).is_relative_to(file.path):
                raise TopicAlignError(f"{file.path}: {file.cause}")
        close = get_close_matches(id, self._documents, n=1)
        advice = f"The nearest is {close[0]!r}." if close else "list_documents gives the ids."
        raise TopicAlignError(f"There is no document {id!r}. {advice}")

    def select(self, names: Sequence[str], but: str = "") -> Contents:
        """Each name is an id, a subfolder, a table or a pattern. No names select everything."""
        chosen: dict[str, Document] = {} if names else dict(self._documents)
        skipped = dict.fromkeys(() if names else self._skipped)
        for name in names:
            ids = [name] if name in self._documents else _matching(name, list(self._documents))
            paths = set(_matching(name, [file.path for file in self._skipped]))
            if not (ids or paths):
                self.document(name)
            chosen |= {id: self._documents[id] for id in ids}
            skipped |= dict.fromkeys(file for file in self._skipped if file.path in paths)
        return Contents(
            tuple(document for id, document in chosen.items() if id != but),
            tuple(file for file in skipped if file.path != but),
        )

    def topics(self, checklist: str, asked: Sequence[ListedTopic]) -> tuple[ListedTopic, ...]:
        """A bare name means what the folder's own checklist says, if it has that topic."""
        saved = self._checklist(CHECKLIST) if self._has(CHECKLIST) else ()
        if not (checklist or asked or saved):
            raise TopicAlignError(f"Give topics or a checklist. {_BUILT_IN}")
        known = {topic_key(topic.name): topic for topic in saved}
        own = [
            known.get(topic_key(t.name), t) if t == listed_topic(t.name, None, t.source) else t
            for t in asked
        ]
        listed = self._checklist(checklist) if checklist else () if asked else saved
        topics = as_checklist(joined([listed, own]))
        if len(topics) > MOST_TOPICS:
            raise TopicAlignError(
                f"{len(topics):,} topics are too many. Ask {MOST_TOPICS} at most."
            )
        return topics

    def corrections(self, topics: Sequence[ListedTopic]) -> list[Entry]:
        """Those that `serve` saved for these topics, and any line that cannot be read."""
        if not self._has(CORRECTIONS):
            return []
        names = {topic_key(topic.name) for topic in topics}
        in_words = {topic_key(topic.name) for topic in topics if topic.answer == "text"}
        return [
            _value_as_note(entry) if _topic_of(entry) in in_words else entry
            for entry in entries(self._file(CORRECTIONS))
            if _topic_of(entry) in {*names, None}
        ]

    def _has(self, name: str) -> bool:
        return os.path.lexists(self._folder.root / name)

    def _checklist(self, name: str) -> tuple[ListedTopic, ...]:
        return as_checklist(name if name.lower() in NAMES else self._file(name))

    def _file(self, name: str) -> Path:
        """Hidden files, such as .env, are no more on offer here than in the list of documents."""
        path = self._folder.path(name)
        parts = Path(os.path.realpath(path)).relative_to(self._folder.root).parts
        if any(part.startswith(".") for part in parts) or not os.path.isfile(path):  # noqa: PTH113
            raise TopicAlignError(f"{name!r} is no file of the folder. {_BUILT_IN}")
        return path


def _topic_of(entry: Entry) -> str | None:
    return None if isinstance(entry.fields, str) else topic_key(str(entry.fields.get("topic")))


def _value_as_note(entry: Entry) -> Entry:
    """`ask` finds no text answers, and so a reviewer's cannot be the cell's value."""
    if isinstance(entry.fields, str) or not entry.fields.get("value"):
        return entry
    fields = dict(entry.fields)
    note = f"Answer: {fields.pop('value')}. {fields.get('note') or ''}".strip()
    return Entry(entry.origin, fields | {"note": note})


def _matching(name: str, ids: Sequence[str]) -> list[str]:
    within = name.rstrip("/") + "/", name + "#"
    pattern = name.replace("[", "[[]")
    return [id for id in ids if id.startswith(within) or fnmatchcase(id, pattern)]
