"""Corrections from files, workbooks and mappings, checked against a checklist."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

from topicalign.corrections.fields import Entry, parse
from topicalign.corrections.file import file_entries
from topicalign.corrections.record import Correction
from topicalign.documents.decoding import read_bytes
from topicalign.documents.refusals import blamed_on
from topicalign.errors import TopicAlignError, UnreadableError, warn

Given = str | os.PathLike[str] | Mapping[str, Any] | Correction
CorrectionsLike = Given | Iterable[Given] | None

_WORKBOOK_STARTS = (b"PK", b"\xd0\xcf\x11\xe0")  # a zip; an .xls or a locked workbook


def load_corrections(
    given: CorrectionsLike, topics: Sequence[str], fault_of: Callable[[Correction], str | None]
) -> tuple[list[Correction], list[str]]:
    """The sound corrections, under their topics' exact names, and the problems of the others.

    `fault_of` is the caller's further check of a correction.
    """
    names = {_topic_key(name): name for name in topics}
    sound, problems = [], []
    for entry in _entries(given):
        parsed = parse(entry)
        faults = parsed if isinstance(parsed, list) else []
        topic = None if isinstance(entry.fields, str) else entry.fields.get("topic")
        if topic is not None and _topic_key(str(topic)) not in names:
            faults.append(_unknown_topic(str(topic), names))
        if isinstance(parsed, Correction) and not faults:
            correction = replace(parsed, topic=names[_topic_key(parsed.topic)])
            if fault := fault_of(correction):
                faults.append(fault)
            else:
                sound.append(correction)
        problems += [f"{entry.origin}: {fault}" for fault in faults]
    return sound, problems


def _topic_key(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def _unknown_topic(topic: str, names: Mapping[str, str]) -> str:
    nearest = names[get_close_matches(_topic_key(topic), names, n=1, cutoff=0)[0]]
    return (
        f"the checklist has no topic {topic!r}. The nearest is {nearest!r}. "
        "Rename the topic, add it to the checklist, or remove this correction."
    )


def _entries(given: CorrectionsLike) -> Iterator[Entry]:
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
        elif isinstance(item, Correction):
            yield Entry(item.origin or origin, item.to_dict())
        elif isinstance(item, Mapping):
            yield Entry(origin, item)
        else:
            yield Entry(origin, f"is a {type(item).__name__}. Give a Path or a mapping.")


def _path_entries(path: Path) -> list[Entry]:
    try:
        entries = read_entries(path)
    except UnreadableError as error:
        return [Entry(error.path, error.cause)]
    if not entries:
        warn(f"{path.as_posix()} holds no correction. Was it saved after it was filled in?")
    return entries


def read_entries(path: Path, *, only_edits: bool = False) -> list[Entry]:
    """A file's entries. `only_edits` leaves out those that a workbook was written with."""
    name = path.as_posix()
    with blamed_on(name), path.open("rb") as stream:
        data = read_bytes(stream)
        if not data.startswith(_WORKBOOK_STARTS):
            return list(file_entries(data, name))
        from topicalign.corrections.workbook import workbook_entries

        return workbook_entries(data, name, only_edits=only_edits)
