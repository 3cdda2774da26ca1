"""Stage 8. From each unit's topic to each document's extents, unmatched passages and verdicts."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.auto.coverage.second_look import Search, Targets, keyword_matrix
from topicalign.alignment.auto.coverage.verdicts import absences
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.findings import NO_TOPIC, Outline, Unplaced, extents_of
from topicalign.alignment.keywords import members_of
from topicalign.alignment.naming import Describer
from topicalign.numeric.vectors import add_up, unit_length

# With more documents, or more passages with no topic, the others are not searched for each.
MOST_CROSS_CHECKED, MOST_UNPLACED_CHECKED = 20, 2000


def outline_documents(
    found: Assignment,
    targets: Targets,
    parameters: Parameters,
    is_listed: bool = False,
) -> list[Outline]:
    """`targets` has every row of the grid. Listed topics have their cells, and need no search.

    Takes O(sentences x rows), with the rows bounded.
    """
    units, count = found.units, found.n_topics
    verdicts = [
        absences(search, parameters) if len(search.wanted) else {}
        for search in searches(found, targets, first=count if is_listed else 0)
    ]
    topics, rows = units.by_sentence(found.topics), units.by_sentence(found.rows)
    confidence, opens = units.by_sentence(found.confidence), np.diff(rows, prepend=-1) != 0
    outlines = []
    for document, first in enumerate(units.sentences.terms.bounds[:-1].tolist()):
        own = slice(first, units.sentences.terms.bounds[document + 1])
        extents, unplaced = extents_of(topics[own], confidence[own], opens[own]), {}
        for number, extent in enumerate(extents):
            if extent.topic == NO_TOPIC:
                row = int(rows[first + extent.first])
                others = (d for d in range(len(verdicts)) if d != document)
                elsewhere = {d: verdicts[d][row] for d in others} if _is_checked(found) else None
                unplaced[number] = Unplaced(targets.names[row].label, elsewhere)
        outlines.append(Outline(extents, verdicts[document], unplaced))
    return outlines


def searches(found: Assignment, targets: Targets, first: int = 0) -> Iterator[Search]:
    """For each document, a search for the rows from `first` that it has no passage in."""
    units = found.units
    sought = np.arange(first, found.n_rows if _is_checked(found) else found.n_topics)
    for document, own in enumerate(units.documents):
        homes = np.repeat(found.rows[own], np.diff(units.starts[own.start : own.stop + 1]))
        yield Search(units, document, targets, sought[~np.isin(sought, found.rows[own])], homes)


def _is_checked(found: Assignment) -> bool:
    few_documents = found.units.n_documents <= MOST_CROSS_CHECKED
    return few_documents and found.n_rows - found.n_topics <= MOST_UNPLACED_CHECKED


def with_unmatched(topics: Targets, found: Assignment, describer: Describer) -> Targets:
    """The topics, and after them each passage that has none."""
    units, loose = found.units, np.flatnonzero(found.topics == NO_TOPIC)
    if not len(loose):
        return topics
    bounds = np.append(np.flatnonzero(found.opens_unmatched[loose]), len(loose))
    passages = np.maximum(found.rows - found.n_topics, NO_TOPIC)
    members = members_of(units.by_sentence(passages), len(bounds) - 1)
    described = describer.describe(members, [name.label for name in topics.names])
    keywords = keyword_matrix(described.stems, topics.keywords.shape[0])
    return Targets(
        [*topics.names, *described.names],
        np.vstack([topics.directions, unit_length(add_up(units.centred[loose], bounds))]),
        np.vstack([topics.subjects, unit_length(add_up(units.sums[loose], bounds))]),
        sparse.hstack([topics.keywords, keywords], format="csr"),
        np.append(topics.sizes, add_up(units.sizes[loose], bounds)),
        np.pad(topics.support, (0, len(bounds) - 1)),
    )
