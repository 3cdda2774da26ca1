"""A workspace's state: a checklist and a corrections file beside the documents.

Each change starts from what the file holds at that moment and alters only its own part. Where two
files must change, they are written in an order in which every step is a state that `review` takes.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from topicalign import review_each
from topicalign.atomic import replacing
from topicalign.checklists.checklist import as_checklist
from topicalign.checklists.details import listed_topic
from topicalign.checklists.toml import topics_in_toml
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.fields import CorrectionsError, Entry, parse
from topicalign.corrections.file import line_entries
from topicalign.corrections.loading import load_corrections
from topicalign.corrections.merging import lacking, topic_key
from topicalign.corrections.record import WITHDRAWN, Correction
from topicalign.documents.decoding import decode, read_bytes
from topicalign.documents.refusals import ContentError, blamed_on
from topicalign.errors import TopicAlignError
from topicalign.servers.folder import CHECKLIST, CORRECTIONS, Folder
from topicalign.servers.workspace import checklist_text
from topicalign.servers.workspace.rows import without_phrases
from topicalign.text.json_lines import json_line

# Reading a folder leaves these out: see `documents/locations.py`.
REMOVED = "topicalign-removed.jsonl"  # the corrections of removed topics

_PLACE = re.compile(rf"^(?:(?:{CHECKLIST}|{CORRECTIONS}), line \d+|checklist): (.)")


@dataclass(frozen=True)
class State:
    """`topics` is None until there is a checklist file. `problems` are the faults left out."""

    topics: tuple[ListedTopic, ...] | None = None
    corrections: tuple[Correction, ...] = ()
    problems: tuple[str, ...] = ()


def form_of(topic: ListedTopic) -> dict[str, Any]:
    """What the page lets a user change, as its boxes hold it."""
    texts = {
        key: getattr(topic, key) or "" for key in ("name", "description", "at_least", "at_most")
    }
    lists = ("one_of", "must_contain", "must_not_contain")
    return {
        **texts,
        **{key: "; ".join(getattr(topic, key)) for key in lists},
        "answer": topic.answer or "none",
        "forbidden": topic.forbidden,
    }


class StateFiles:
    """A change to the checklist takes the `suggested` topics as its start, if there is no file."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.suggested: Sequence[ListedTopic] = ()
        self._seen: object = None
        self._state = State()

    def state(self) -> State:
        """The same object until a file changes. A broken file leaves the last good state."""
        try:
            if (now := (self._bytes(CHECKLIST), self._bytes(CORRECTIONS))) != self._seen:
                self._state, self._seen = _state_of(*now), now
        except TopicAlignError as error:
            self._seen = None
            if self._state.problems != (str(error),):
                self._state = replace(self._state, problems=(str(error),))
        return self._state

    def add(self, topics: Sequence[ListedTopic]) -> None:
        """A topic that is there already gains the other's answer and rule, if it has none."""

        def added(text: str) -> str:
            known = {topic_key(topic.name): topic for topic in _topics(text)}
            for topic in topics:
                if (same := known.get(topic_key(topic.name))) and not same.review_details():
                    text = checklist_text.with_keys(text, same.name, topic.review_details())
            new = [topic for topic in topics if topic_key(topic.name) not in known]
            text = checklist_text.with_topics(text, new)
            if len(_topics(text)) != len(known) + len(new):
                raise TopicAlignError(f"{CHECKLIST} is laid out otherwise. Add the topic there.")
            return text

        self._change_checklist(added)
        self._move(REMOVED, CORRECTIONS, [topic.name for topic in topics])

    def remove(self, names: Sequence[str]) -> None:
        def removed(text: str) -> str:
            for name in names:
                text = checklist_text.without(text, _find(text, name).name)
            return text

        removed(self._checklist(self._bytes(CHECKLIST)))
        self._move(CORRECTIONS, REMOVED, names)
        self._change_checklist(removed)

    def edit(self, was: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        """`was` and `now` are a topic's form, as the user found it and left it."""
        if not ("name" in was and "name" in now):
            raise TopicAlignError("A topic needs its name.")
        name, new_name = was["name"], listed_topic(now["name"], None, "checklist").name
        changes = {key: now[key] for key in now if key != "name" and now[key] != was.get(key)}

        def edited(text: str) -> str:
            text = checklist_text.with_keys(text, name, changes)
            return text if new_name == name else checklist_text.renamed(text, name, new_name)

        text = self._checklist(self._bytes(CHECKLIST))
        topic = _find(text, name)
        if any(form_of(topic).get(key) != was.get(key) for key in changes):
            raise TopicAlignError("The topic was changed elsewhere meanwhile. Open it again.")
        is_renamed = topic_key(new_name) != topic_key(name)
        if is_renamed and topic_key(new_name) in (topic_key(t.name) for t in _topics(text)):
            raise TopicAlignError(f"There is a topic {new_name!r} already. Choose another name.")
        own = [replace(c, topic=new_name) for c in self.state().corrections if c.topic == name]
        try:
            result = _find(edited(text), new_name)
            if faults := _faults([result], own):
                raise TopicAlignError(f"A correction would no longer hold: {faults[0]}")
        except TopicAlignError as error:
            raise without_place(error) from None
        if not (is_renamed and own):
            self._change_checklist(edited)
            return
        self._change_checklist(lambda text: checklist_text.with_topics(text, [result]))
        self._change_lines(CORRECTIONS, lambda lines: [_retitled(n, name, new_name) for n in lines])
        self._change_checklist(lambda text: edited(checklist_text.without(text, new_name)))

    def correct(self, seen: Sequence[Correction], made: Sequence[Correction]) -> None:
        """Put `made` in place of `seen`. A line that the user has not seen stays, and may clash."""
        known = [*seen, *made]
        names = {topic_key(correction.topic) for correction in known}

        def is_replaced(line: str) -> bool:
            if _topic_of(line) not in names:
                return False
            correction = parse(Entry("", json.loads(line)))
            if isinstance(correction, Correction) and correction.verdict == WITHDRAWN:
                return len(lacking(made, [correction])) < len(made)  # it is being made again
            return isinstance(correction, Correction) and not lacking([correction], known)

        new = [json_line(correction.to_dict()) for correction in made]
        self._change_lines(CORRECTIONS, lambda old: [*(n for n in old if not is_replaced(n)), *new])

    def _move(self, source: str, target: str, topics: Iterable[str]) -> None:
        keys = set(map(topic_key, topics))
        lines = _lines(source, self._bytes(source))
        if moved := [line for line in lines if _topic_of(line) in keys]:
            self._change_lines(target, lambda old: [*old, *(n for n in moved if n not in old)])
            self._change_lines(source, lambda old: [n for n in old if n not in moved])

    def _checklist(self, data: bytes | None) -> str:
        return checklist_text.with_topics("", self.suggested) if data is None else _text(data)

    def _change_checklist(self, change: Callable[[str], str]) -> None:
        def changed(data: bytes | None) -> str:
            text = self._checklist(data)
            _topics(text)
            _topics(text := change(text))
            return text

        self._change(CHECKLIST, changed)
        # So that one command serves, whether or not anything was corrected.
        with suppress(OSError):
            self._folder.path(CORRECTIONS).open("xb").close()

    def _change_lines(self, name: str, change: Callable[[list[str]], list[str]]) -> None:
        self._change(name, lambda data: "".join(f"{n}\n" for n in change(_lines(name, data))))

    def _change(self, name: str, change: Callable[[bytes | None], str]) -> None:
        before = self._bytes(name)
        data = change(before).encode(errors="replace")
        with replacing(self._folder.path(name)) as draft:
            with draft.open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())  # the slow part, so it comes before the last look
            if self._bytes(name) != before:
                raise TopicAlignError(f"{name} was being changed by another program. Try again.")

    def _bytes(self, name: str) -> bytes | None:
        path = self._folder.path(name)
        with blamed_on(name):
            if not path.exists():
                return None
            if not path.is_file():
                raise ContentError("is not a file. Move it away.")
            with path.open("rb") as stream:
                return read_bytes(stream)


def without_place(error: TopicAlignError) -> TopicAlignError:
    """For a change that was refused, and so has no line in any file."""
    return TopicAlignError(_PLACE.sub(lambda found: found[1].upper(), str(error)))


def _state_of(checklist: bytes | None, corrections: bytes | None) -> State:
    topics = None if checklist is None else _topics(_text(checklist))
    with blamed_on(CORRECTIONS):
        entries = list(line_entries(corrections or b"", CORRECTIONS))
    if not topics:
        unused = f"{CORRECTIONS} has corrections, but {CHECKLIST} has no topic for them."
        return State(topics, problems=(unused,) * bool(entries))
    sound, problems = load_corrections(entries, [topic.name for topic in topics], lambda _: None)
    faults = _faults(topics, sound)
    faulty = {fault.partition(": ")[0] for fault in faults}
    return State(topics, tuple(c for c in sound if c.origin not in faulty), (*problems, *faults))


def _faults(topics: Sequence[ListedTopic], corrections: Sequence[Correction]) -> Sequence[str]:
    """Those that show before any document is read."""
    topics, corrections = without_phrases(topics, corrections)
    try:
        review_each([], topics, corrections=corrections)
    except CorrectionsError as error:
        return error.problems
    return ()


def _text(data: bytes) -> str:
    with blamed_on(CHECKLIST):
        return decode(data, CHECKLIST) if data.strip() else ""


def _topics(text: str) -> tuple[ListedTopic, ...]:
    topics = topics_in_toml(text, CHECKLIST)
    return as_checklist(topics) if topics else ()


def _find(text: str, name: str) -> ListedTopic:
    for topic in _topics(text):
        if topic.name == name:
            return topic
    raise TopicAlignError(f"The checklist no longer has the topic {name!r}.")


def _lines(name: str, data: bytes | None) -> list[str]:
    with blamed_on(name):
        if not list(line_entries(data or b"", name)):
            return []
        return [line for line in decode(data or b"", None).split("\n") if line.strip()]


def _topic_of(line: str) -> str | None:
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        return topic_key(json.loads(line)["topic"])
    return None


def _retitled(line: str, name: str, new_name: str) -> str:
    if _topic_of(line) != topic_key(name):
        return line
    return json_line(json.loads(line) | {"topic": new_name})
