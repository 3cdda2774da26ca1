"""From each unit's topic to each document's extents and unmatched passages."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.findings import NO_TOPIC, Outline, extents_of
from topicalign.alignment.keywords import members_of
from topicalign.alignment.naming import Describer, Descriptions

# What the passages with no topic get: a label, or also the words by which to ask other documents.
Describe = Callable[[Describer, sparse.csr_array], Descriptions]


def outline_documents(
    found: Assignment, describer: Describer, describe: Describe | None
) -> list[Outline]:
    units, count = found.units, found.n_topics
    topics, rows = units.by_sentence(found.topics), units.by_sentence(found.rows)
    confidence, opens = units.by_sentence(found.confidence), np.diff(rows, prepend=-1) != 0
    members = members_of(rows - count, found.n_rows - count)
    names = describe(describer, members).names if describe and members.nnz else []
    outlines = []
    for first, end in pairwise(units.sentences.terms.bounds.tolist()):
        extents = extents_of(topics[first:end], confidence[first:end], opens[first:end])
        unplaced = {
            number: names[rows[first + extent.first] - count]
            for number, extent in enumerate(extents)
            if names and extent.topic == NO_TOPIC
        }
        outlines.append(Outline(extents, unplaced))
    return outlines
