"""From each unit's topic to each document's extents and unmatched passages."""

from itertools import pairwise

import numpy as np

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.findings import NO_TOPIC, Outline, extents_of
from topicalign.alignment.keywords import members_of
from topicalign.alignment.naming import Describer
from topicalign.alignment.wording import worded


def outline_documents(found: Assignment, describer: Describer) -> list[Outline]:
    units, count = found.units, found.n_topics
    topics, rows = units.by_sentence(found.topics), units.by_sentence(found.rows)
    confidence, opens = units.by_sentence(found.confidence), np.diff(rows, prepend=-1) != 0
    members = members_of(rows - count, found.n_rows - count)
    names = worded(describer, members).names if members.nnz else []
    outlines = []
    for first, end in pairwise(units.sentences.terms.bounds.tolist()):
        extents = extents_of(topics[first:end], confidence[first:end], opens[first:end])
        unplaced = {
            number: names[rows[first + extent.first] - count]
            for number, extent in enumerate(extents)
            if extent.topic == NO_TOPIC
        }
        outlines.append(Outline(extents, unplaced))
    return outlines
