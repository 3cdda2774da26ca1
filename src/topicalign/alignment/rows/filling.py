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
from topicalign.alignment.rows.pruning import beside_its_subtopic, pruned
from topicalign.alignment.rows.subtopics import MOST_SAMPLED, find_subtopics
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
    topics, first = solution.topics, len(reviewer.names)
    unmatched = [name for outline in outlines for name in outline.unplaced.values()]
    if 1 < len(documents) <= MOST_CROSS_CHECKED and len(unmatched) <= MOST_UNMATCHED_CHECKED:
        reviewer = replace(reviewer, unmatched=unmatched)

    def ask(reviewer: RowReviewer, places: Sequence[int], task: str) -> dict[int, Outline]:
        asked = mapper(partial(_asked, reviewer), [(documents[at], outlines[at]) for at in places])
        return dict(zip(places, progress.track(asked, task, len(places)), strict=True))

    asked, candidates = {}, []
    if len(sample) > 1 and solution.describer and not topics.checklist:
        candidates = find_subtopics(solution.describer, solution.outlines, reviewer)
    if candidates:
        # A few documents settle the subtopics, so that the rest are asked only about those.
        tried = ask(replace(reviewer, subtopics=candidates), sample[:MOST_SAMPLED], "Finding rows")
        kept = pruned(reviewer.names, candidates, list(tried.values()))
        rows = [*range(first), *(first + at for at in kept)]
        asked = {at: replace(o, cells=[o.cells[row] for row in rows]) for at, o in tried.items()}
        reviewer = replace(reviewer, subtopics=list(kept.values()))
    if rest := [at for at in range(len(documents)) if at not in asked]:
        asked |= ask(reviewer, rest, "Checking gaps")
    in_order = [asked[at] for at in range(len(documents))]
    grid = assemble(documents, in_order, topics.names, reviewer.subtopics)
    grid = replace(grid, unmatched=tuple(beside_its_subtopic(p, grid) for p in grid.unmatched))
    return grid, replace(topics, subtopics=reviewer.subtopics)


def _asked(reviewer: RowReviewer, parted: tuple[Document, Outline]) -> Outline:
    return reviewer.asked(*parted)
