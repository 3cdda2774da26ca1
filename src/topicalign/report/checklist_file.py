"""The topics that were found, as a checklist file to rename, prune and pass back."""

from __future__ import annotations

import csv
import io
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

import tomli_w

from topicalign.atomic import replacing
from topicalign.checklists.checklist import ListedTopic, one_line
from topicalign.checklists.lines import as_line
from topicalign.errors import OptionError, TopicAlignError
from topicalign.text.formulas import guarded
from topicalign.text.labels import distinct_label

if TYPE_CHECKING:
    from topicalign.results.alignment import Alignment
    from topicalign.results.topics import AlignedSegment, Topic

# Enough to show a topic's range, and few enough to read and edit.
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 1_000

_TOML_PREAMBLE = "# Rename or delete any topic. Its description and examples still find it.\n\n"


def write_checklist(alignment: Alignment, path: str | os.PathLike[str]) -> None:
    """Write TOML, CSV or bare names, as the suffix says."""
    check_checklist_path(path)
    if not alignment.topics:
        raise TopicAlignError(
            f"{Path(path).as_posix()}: not written, since no topic was found. "
            "Align documents that have a subject in common."
        )
    text = _FORMATS[Path(path).suffix.lower()](_listed(alignment))
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


def check_checklist_path(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in _FORMATS:
        raise OptionError(
            f"{Path(path).as_posix()}: a checklist's name must end in one of {', '.join(_FORMATS)}."
        )


def _listed(alignment: Alignment) -> list[ListedTopic]:
    passages: dict[int | None, list[tuple[str, AlignedSegment]]] = defaultdict(list)
    for document in alignment.documents:
        for segment in document.segments:
            passages[segment.topic].append((document.id, segment))
    taken: set[str] = set()
    names = [distinct_label(one_line(t.label) or "Topic", (), taken) for t in alignment.topics]
    return [
        ListedTopic(
            name, ", ".join(topic.keywords), _examples(topic, passages[topic.id]), topic.group
        )
        for name, topic in zip(names, alignment.topics, strict=True)
    ]


def _examples(topic: Topic, passages: Sequence[tuple[str, AlignedSegment]]) -> tuple[str, ...]:
    """From different documents: confident, rich in the topic's keywords, and of a usual length."""
    usual_length = median(len(segment.text) for _, segment in passages) if passages else 0

    def rank(passage: tuple[str, AlignedSegment]) -> tuple[float, int, float, str]:
        segment = passage[1]
        text = segment.text[:_EXAMPLE_CHARACTERS].casefold()
        keywords = sum(keyword.casefold() in text for keyword in topic.keywords)
        confidence = round(segment.confidence or 0, 1)
        return -confidence, -keywords, abs(len(segment.text) - usual_length), segment.text

    best_of: dict[str, str] = {}
    for document, segment in sorted(passages, key=rank):
        best_of.setdefault(document, segment.text)
    return tuple(dict.fromkeys(filter(None, map(_shortened, best_of.values()))))[:_EXAMPLES]


def _shortened(text: str) -> str:
    line = one_line(text)
    if len(line) <= _EXAMPLE_CHARACTERS:
        return line
    return line[:_EXAMPLE_CHARACTERS].rsplit(" ", 1)[0]


def _as_toml(topics: Sequence[ListedTopic]) -> str:
    tables = {
        topic.name: ({"group": topic.group} if topic.group else {})
        | {"description": topic.description, "examples": topic.examples}
        for topic in topics
    }
    return _TOML_PREAMBLE + tomli_w.dumps(tables)


def _as_csv(topics: Sequence[ListedTopic]) -> str:
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    writer.writerow(
        ["name", "group", "description", *(f"example {n + 1}" for n in range(_EXAMPLES))]
    )
    for topic in topics:
        cells = [topic.name, topic.group or "", topic.description, *topic.examples]
        cells += [""] * (_EXAMPLES - len(topic.examples))
        writer.writerow(map(guarded, cells))
    # Excel reads a file as UTF-8 only if it has a byte order mark.
    return "\ufeff" + text.getvalue()


def _as_lines(topics: Sequence[ListedTopic]) -> str:
    return "".join(f"{as_line(topic.name)}\n" for topic in topics)


_FORMATS = {".toml": _as_toml, ".csv": _as_csv, ".txt": _as_lines}
