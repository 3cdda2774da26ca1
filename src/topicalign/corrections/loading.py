"""Corrections from files, workbooks and mappings, checked against a checklist."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from topicalign.corrections.fields import Entry, parse
from topicalign.corrections.file import read_entries
from topicalign.corrections.merging import topic_key
from topicalign.corrections.record import Correction
from topicalign.errors import TopicAlignError, UnreadableError, warn

Given = str | os.PathLike[str] | Mapping[str, Any] | Correction | Entry
CorrectionsLike = Given | Iterable[Given] | None

_LONGEST_NAME = 200


def load_corrections(
    given: CorrectionsLike, topics: Sequence[str], fault_of: Callable[[Correction], str | None]
) -> tuple[list[Correction], list[str]]:
    """The sound corrections, under their topics' exact names, and the problems of the others.

    `fault_of` is the caller's further check of a correction.
    """
    names = {topic_key(name): name for name in topics}
    sound, problems = [], []
    for entry in entries(given):
        parsed = parse(entry)
        faults = parsed if isinstance(parsed, list) else []
        topic = None if isinstance(entry.fields, str) else entry.fields.get("topic")
        if topic is not None and topic_key(str(topic)) not in names:
            faults.append(_unknown_topic(str(topic), names))
        if isinstance(parsed, Correction) and not faults:
            correction = replace(parsed, topic=names[topic_key(parsed.topic)])
            if fault := fault_of(correction):
                faults.append(fault)
            else:
                sound.append(correction)
        problems += [f"{entry.origin}: {fault}{_cell_of(entry)}" for fault in faults]
    return sound, problems


def _cell_of(entry: Entry) -> str:
    fields = {} if isinstance(entry.fields, str) else entry.fields
    topic, document = (str(fields.get(key) or "")[:_LONGEST_NAME] for key in ("topic", "document"))
    return f" The cell is {topic!r} in {document}." if topic and document else ""


def _unknown_topic(topic: str, names: Mapping[str, str]) -> str:
    nearest = names[get_close_matches(topic_key(topic), names, n=1, cutoff=0)[0]]
    return (
        f"the checklist has no topic {topic!r}. The nearest is {nearest!r}. "
        "Rename the topic, add it to the checklist, or remove this correction."
    )


def entries(given: CorrectionsLike) -> Iterator[Entry]:
    if given is None:
        return
    if isinstance(given, str | os.PathLike | Mapping | Correction):
        given = [given]
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise TopicAlignError(
            f"corrections cannot be a {type(given).__name__}. "
            "Pass a file's Path, or a list of paths or of mappings."
        )
    for index, item in enumerate(given):
        origin = f"corrections[{index}]"
        if isinstance(item, str | os.PathLike):
            yield from _path_entries(Path(item))
        elif isinstance(item, Entry):
            yield item
        elif isinstance(item, Correction):
            yield Entry(item.origin or origin, item.to_dict())
        elif isinstance(item, Mapping):
            yield Entry(origin, item)
        else:
            yield Entry(origin, f"is a {type(item).__name__}. Give a Path or a mapping.")


def _path_entries(path: Path) -> list[Entry]:
    try:
        found = read_entries(path)
    except UnreadableError as error:
        return [Entry(error.path, error.cause)]
    if not found:
        warn(f"{path.as_posix()} holds no correction. Was it saved after it was filled in?")
    return found
