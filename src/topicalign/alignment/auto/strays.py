"""Passages with no topic. Their units are numbered -1, -2 and so on, in reading order."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Bools, Ints
from topicalign.numeric.vectors import add_up, unit_length
from topicalign.segmentation.auto import find_starts

# Strays of two documents are one topic after all from this cosine.
TWIN_COSINE = 0.93
MOST_COMPARED = 5000


def with_strays(units: Units, topics: Ints, groups: Ints | None = None) -> Ints:
    """Number the units of topic -1 from -1 down, with one number for each passage.

    They are parted where their `groups` of matching passages change or, lacking those and inside
    paragraphs, where a section or a segment starts.
    """
    loose = topics < 0
    changes = False if groups is None else groups != np.roll(groups, 1)
    groups = np.where(units.breaks == Break.SENTENCE, -1, -1 if groups is None else groups)
    goes_on = loose & np.roll(loose, 1) & ~units.is_first
    parted = np.where(groups >= 0, changes, units.breaks >= Break.SUBSECTION)
    in_doubt = goes_on & ~parted & (groups < 0) & (units.breaks != Break.PARAGRAPH_IN_SECTION)
    for document in np.unique(units.owners[in_doubt]).tolist():
        rows = slice(*units.bounds[document : document + 2])
        cuts = find_starts(units.sentences.features[document]) + units.starts[rows.start]
        parted[rows] |= in_doubt[rows] & np.isin(units.starts[rows], cuts)
    return np.where(loose, -np.cumsum(loose & (parted | ~goes_on), dtype=np.int64), topics)


def stray_units(topics: Ints) -> tuple[Ints, Ints]:
    """The units with no topic, and where each stray starts and ends among them."""
    loose = np.flatnonzero(topics < 0)
    return loose, np.flatnonzero(np.diff(topics[loose], prepend=0, append=0))


def join_twin_strays(
    units: Units, topics: Ints, repeated: Bools, room: int, same_order: bool
) -> Ints:
    """Strays with a near-identical counterpart become new topics, `room` at most.

    A document that is `repeated` has a counterpart for everything.
    """
    loose, bounds = stray_units(topics)
    if not len(loose):
        return topics
    compared = bounds[: MOST_COMPARED + 1]
    directions = unit_length(add_up(units.sums[loose], compared))
    owners = units.owners[loose[compared[:-1]]]
    twins = (directions @ directions.T >= TWIN_COSINE) & (owners[:, None] != owners)
    twins &= not same_order  # or a passage that is out of order would come back
    np.fill_diagonal(twins, repeated[owners] | twins.any(axis=1))
    groups = np.where(
        twins.diagonal(), connected_components(sparse.csr_array(twins), directed=False)[1], -1
    )
    groups = np.pad(groups, (0, len(bounds) - len(compared)), constant_values=-1)
    chosen = np.unique(groups[groups >= 0])[: max(room, 0)]
    joins = np.isin(groups, chosen)
    new_topics = max(topics.max(), -1) + 1 + np.searchsorted(chosen, groups)
    joined = topics.copy()
    numbers = np.where(joins, new_topics, -np.cumsum(~joins, dtype=np.int64))
    joined[loose] = np.repeat(numbers, np.diff(bounds))
    return joined
