"""The topics that were found, as a checklist file to rename, prune and pass back."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from topicalign.checklists.details import one_line
from topicalign.checklists.topic import ListedTopic
from topicalign.checklists.writer import write_topics
from topicalign.errors import TopicAlignError
from topicalign.report.grid.cells import nested
from topicalign.results.grid import Grid, Row
from topicalign.results.passages import Passage
from topicalign.text.labels import distinct_label

_Source = tuple[str, Passage, float | None]  # a document's id, its passage, and the confidence

# Enough to show a topic's range, and few enough to read and edit.
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 1_000

_PREAMBLE = "Rename or delete any topic. Its description and examples still find it."


def write_checklist(alignment: Grid, path: str | os.PathLike[str]) -> None:
    """Write TOML, CSV, a workbook or bare names, as the suffix says."""
    if not alignment.topics:
        raise TopicAlignError(
            f"{Path(path).as_posix()}: not written, since no topic was found. "
            "Align documents that have a subject in common."
        )
    write_topics(listed_topics(alignment), path, _PREAMBLE)


def listed_topics(alignment: Grid) -> list[ListedTopic]:
    """A subtopic follows its parent, in a group of the parent's name."""
    passages: dict[int | None, list[_Source]] = defaultdict(list)
    for document in alignment.documents:
        for segment in document.segments:
            passages[segment.topic].append((document.id, segment, segment.confidence))
    for row in alignment.subtopics:
        for id, cell in row.coverage.items():
            passages[row.id] += [(id, passage, cell.confidence) for passage in cell.evidence[:1]]
    taken: set[str] = set()
    rows = nested(alignment.rows)
    names = {row.id: distinct_label(one_line(row.label) or "Topic", (), taken) for row in rows}
    return [
        ListedTopic(
            names[row.id],
            ", ".join(row.keywords),
            _examples(row, passages[row.id]),
            row.group if row.parent is None else names[row.parent],
        )
        for row in rows
    ]


def _examples(topic: Row, passages: Sequence[_Source]) -> tuple[str, ...]:
    """From different documents: confident, rich in the topic's keywords, and of a usual length."""
    usual_length = median(len(segment.text) for _, segment, _ in passages) if passages else 0

    def rank(source: _Source) -> tuple[float, int, float, str]:
        _, segment, confidence = source
        text = segment.text[:_EXAMPLE_CHARACTERS].casefold()
        keywords = sum(keyword.casefold() in text for keyword in topic.keywords)
        return (
            -round(confidence or 0, 1),
            -keywords,
            abs(len(segment.text) - usual_length),
            segment.text,
        )

    best_of: dict[str, str] = {}
    for document, segment, _ in sorted(passages, key=rank):
        best_of.setdefault(document, segment.text)
    return tuple(dict.fromkeys(filter(None, map(_shortened, best_of.values()))))[:_EXAMPLES]


def _shortened(text: str) -> str:
    line = one_line(text)
    if len(line) <= _EXAMPLE_CHARACTERS:
        return line
    return line[:_EXAMPLE_CHARACTERS].rsplit(" ", 1)[0]
