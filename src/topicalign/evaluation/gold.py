"""Documents with their true segments."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from topicalign.documents.document import Document
from topicalign.documents.given import as_documents
from topicalign.errors import TopicAlignError

GoldLike = str | os.PathLike[str] | Iterable[Mapping[str, Any] | Document]

# A label is a topic of the collection if two documents have it, and this share of them all.
_COMMON_SHARE = 0.1

_SHAPE = '"segments": [{"start": 0, "end": 4, "label": "rent"}, ...]'


@dataclass(frozen=True)
class Labelled:
    """A document's segments: how many sentences each has, and its topic if it has one."""

    document: Document
    sizes: Sequence[int]
    topics: Sequence[Hashable]

    def sentence_labels(self) -> list[Hashable]:
        """A segment with no topic is a topic of its own."""
        return [
            (self.document.id, number) if topic is None else topic
            for number, (size, topic) in enumerate(zip(self.sizes, self.topics, strict=True))
            for _ in range(size)
        ]


def read_gold(gold: GoldLike, language: str | None) -> list[Labelled]:
    source = Path(gold) if isinstance(gold, str | os.PathLike) else gold
    name = source.as_posix() if isinstance(source, Path) else "gold"
    labelled = [_labelled(document, name) for document in as_documents(source, language=language)]
    if labelled := [item for item in labelled if item.sizes]:
        return labelled
    raise TopicAlignError(f"{name}: no document has a sentence, so there is nothing to score.")


def common_topics(gold: Sequence[Labelled]) -> set[Hashable]:
    uses = Counter(topic for item in gold for topic in set(item.topics) if topic is not None)
    least = max(min(2, len(gold)), len(gold) * _COMMON_SHARE)
    return {topic for topic, n in uses.items() if n >= least}


def _labelled(document: Document, source: str) -> Labelled:
    where = f"{source}, document {document.id!r}"
    segments = document.metadata.get("segments")
    if not isinstance(segments, list | tuple):
        raise TopicAlignError(
            f'{where}: has no list of segments. Give JSON Lines with "sentences" and {_SHAPE}.'
        )
    sizes, position = [], 0
    for number, segment in enumerate(segments, 1):
        sizes.append(_size(segment, position, f"{where}, segment {number}"))
        position += sizes[-1]
    if position != len(document.sentences):
        raise TopicAlignError(
            f"{where}: the segments end at {position}, but there are {len(document.sentences)} "
            "sentences. Count sentences from 0, and end each segment where the next starts."
        )
    topics = [None if s.get("label") == "" else s.get("label") for s in segments]
    return Labelled(replace(document, metadata={}), sizes, topics)


def _size(segment: object, position: int, where: str) -> int:
    if (
        not isinstance(segment, Mapping)
        or not all(isinstance(segment.get(key), int) for key in ("start", "end"))
        or not isinstance(segment.get("label"), str | int | None)
    ):
        raise TopicAlignError(f"{where}: is not in the form {_SHAPE}.")
    if not position == segment["start"] < segment["end"]:
        raise TopicAlignError(
            f"{where}: runs from {segment['start']} to {segment['end']}, but must start at "
            f"{position} and hold a sentence. Count sentences from 0, and leave the end out."
        )
    return int(segment["end"]) - position
