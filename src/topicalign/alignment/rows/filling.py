"""From documents that were parted by topic to the whole grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from topicalign import progress
from topicalign.alignment.assembly import assemble
from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.alignment.auto.pipeline import Solution
from topicalign.alignment.findings import Outline
from topicalign.alignment.rows.asking import RowReviewer
from topicalign.alignment.rows.pruning import pruned
from topicalign.alignment.rows.subtopics import find_subtopics
from topicalign.documents.document import Document
from topicalign.results.grid import Grid

# With more documents, or more passages with no topic, the others are not asked about each.
MOST_CROSS_CHECKED, MOST_UNMATCHED_CHECKED = 20, 2000

Mapper = Callable[[Callable[[Any], Outline], Iterable[Any]], Iterable[Outline]]


def filled(
    documents: Sequence[Document],
    outlines: Sequence[Outline],
    solution: Solution,
    sample: Sequence[int],
    reviewer: RowReviewer,
    mapper: Mapper,
) -> tuple[Grid, LearnedTopics]:
    """`sample` has the places of the documents that the topics were learnt from."""
    topics = solution.topics
    if len(sample) > 1 and solution.describer and not topics.checklist:
        found = find_subtopics(solution.describer, solution.outlines, reviewer)
        reviewer = replace(reviewer, subtopics=found)
    unmatched = [name for outline in outlines for name in outline.unplaced.values()]
    if 1 < len(documents) <= MOST_CROSS_CHECKED and len(unmatched) <= MOST_UNMATCHED_CHECKED:
        reviewer = replace(reviewer, unmatched=unmatched)
    asked = mapper(partial(_asked, reviewer), zip(documents, outlines, strict=True))
    outlines = list(progress.track(asked, "Checking gaps", len(documents)))
    grid = assemble(documents, outlines, topics.names, reviewer.subtopics)
    grid, kept = pruned(grid, [documents[at].id for at in sample])
    rows = zip(kept, grid.subtopics, strict=True)
    subtopics = [replace(reviewer.subtopics[at], parent=row.parent) for at, row in rows]
    return grid, replace(topics, subtopics=subtopics)


def _asked(reviewer: RowReviewer, parted: tuple[Document, Outline]) -> Outline:
    return reviewer.asked(*parted)
