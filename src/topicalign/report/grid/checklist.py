"""The topics that were found, as a checklist file to rename, prune and pass back."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from topicalign.checklists.details import one_line
from topicalign.checklists.topic import ListedTopic
from topicalign.checklists.writer import check_checklist_path, write_topics
from topicalign.errors import TopicAlignError
from topicalign.text.labels import distinct_label

if TYPE_CHECKING:
    from topicalign.results.grid import AlignedSegment, Grid, Row

# Enough to show a topic's range, and few enough to read and edit.
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 1_000

_PREAMBLE = "Rename or delete any topic. Its description and examples still find it."


def write_checklist(alignment: Grid, path: str | os.PathLike[str]) -> None:
    """Write TOML, CSV, a workbook or bare names, as the suffix says."""
    check_checklist_path(path)
    if not alignment.topics:
        raise TopicAlignError(
            f"{Path(path).as_posix()}: not written, since no topic was found. "
            "Align documents that have a subject in common."
        )
    write_topics(listed_topics(alignment), path, _PREAMBLE)


def listed_topics(alignment: Grid) -> list[ListedTopic]:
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


def _examples(topic: Row, passages: Sequence[tuple[str, AlignedSegment]]) -> tuple[str, ...]:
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
