"""Stage 6. One topic or none for each unit, and the confidence in that."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from topicalign.alignment.auto.hmm.labelling import Labelling, decode
from topicalign.alignment.auto.seeding.seeds import CERTAIN, Seeds, one_hot
from topicalign.alignment.auto.units import Units
from topicalign.alignment.findings import NO_TOPIC, renumbered
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.regression import Evidence, Linear
from topicalign.numeric.vectors import cosines, log_odds, logistic, unit_length

# A cosine. Joining gained most from 0.25 to 0.35, on training groups that the fit did not see.
_HALVES_FROM = 0.3


@dataclass(frozen=True)
class Assignment:
    """A topic or `NO_TOPIC` for each unit. `boundaries` part the text that has none."""

    units: Units
    topics: Ints
    n_topics: int
    confidence: Floats
    boundaries: Floats

    @cached_property
    def opens_unmatched(self) -> Bools:
        """Whether each unit opens a passage with no topic."""
        loose = self.topics == NO_TOPIC
        whole = _unmatched_sections(self.units, loose)
        is_open = (whole == 0) & (self.boundaries > 0) | (whole != np.roll(whole, 1))
        is_open = np.where(abs(self.boundaries) == CERTAIN, self.boundaries > 0, is_open)
        return np.asarray(loose & (self.units.is_first | ~np.roll(loose, 1) | is_open))

    @cached_property
    def rows(self) -> Ints:
        """Each unit's row of the grid: its topic or, after the topics, its unmatched passage."""
        unmatched = self.n_topics - 1 + np.cumsum(self.opens_unmatched)
        return np.where(self.topics == NO_TOPIC, unmatched, self.topics)

    @property
    def n_rows(self) -> int:
        return self.n_topics + int(self.opens_unmatched.sum())


def _unmatched_sections(units: Units, loose: Bools) -> Ints:
    """For each unit, the outermost section around it in which no unit has a topic, or 0.

    Such a section is one passage, however many paragraphs and subsections it has.
    """
    sections = units.sentences.sections
    levels = [units.sections]
    while levels[-1].any():
        levels.append(sections.parents[levels[-1]])
    is_parted = sections.is_catch_all.copy()
    is_parted[np.array(levels)[:, ~loose]] = is_parted[0] = True
    whole = np.zeros(len(units), np.int64)
    for around in levels:
        whole = np.where(is_parted[around], whole, around)
    return whole


def assign_given(
    units: Units, labelling: Labelling, seeds: Seeds, model: Linear, same_order: bool
) -> Assignment:
    """For topics that are given, and keep their numbers. Takes O(units x topics)."""
    count = labelling.closeness.shape[1]
    topics = decode(units, labelling, np.arange(count) if same_order else None)
    confidence = logistic(model.odds(confidence_evidence(units, labelling, seeds, topics)))
    if seeds.allowed is not None:
        confidence[(seeds.allowed.sum(axis=1) == 1) & (topics != NO_TOPIC)] = 1
    if seeds.ceiling is not None:
        ceiling = np.pad(seeds.ceiling, ((0, 0), (0, 1)), constant_values=1)
        confidence = np.minimum(confidence, ceiling[units.owners, topics])
    return Assignment(units, topics, count, confidence, seeds.boundaries)


def assign_found(
    units: Units, labelling: Labelling, seeds: Seeds, model: Linear, same_order: bool
) -> Assignment:
    """For topics that were found. They are numbered in their usual order."""
    count = labelling.closeness.shape[1]
    topics = decode(
        units, labelling, _usual_order(units, labelling.members) if same_order else None
    )
    support = units.covering(one_hot(topics, count)).sum(axis=0)
    topics = np.where(np.append(support, 0)[topics] > 1, topics, NO_TOPIC)  # one document's is none
    if not same_order:
        topics = with_subsections(units, topics)
    confidence = logistic(model.odds(confidence_evidence(units, labelling, seeds, topics)))
    return _in_order(Assignment(units, topics, count, confidence, seeds.boundaries))


def with_subsections(units: Units, topics: Ints) -> Ints:
    """A unit with no topic takes its section's, if the rest of the section has just one."""
    sections, topics = units.sentences.sections, topics.copy()
    parents = sections.parents[units.sections]
    inside, unit = np.append(units.sections, parents), np.tile(np.arange(len(units)), 2)
    placed = topics[unit] != NO_TOPIC
    low, high = np.full(len(sections.sizes), np.iinfo(int).max), np.full(len(sections.sizes), -1)
    np.minimum.at(low, inside[placed], topics[unit[placed]])
    np.maximum.at(high, inside[placed], topics[unit[placed]])
    only = np.where((low == high) & ~sections.is_catch_all, high, NO_TOPIC)
    only[0] = NO_TOPIC
    return np.where(topics == NO_TOPIC, np.maximum(only[units.sections], only[parents]), topics)


def with_halves_joined(found: Assignment) -> Assignment:
    """Joins like topics that no document has both of. Takes O(topics^2) for each join.

    Near copies match each other so well that their clause makes a topic apart from its kin.
    """
    units, topics = found.units, found.topics.copy()
    members = one_hot(topics, found.n_topics)
    sums, held = members.T @ unit_length(units.centred), units.covering(members).T
    for _ in range(found.n_topics):
        likeness = np.triu(cosines(sums @ sums.T) * (held @ held.T == 0), 1)
        kept, gone = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[kept, gone] < _HALVES_FROM:
            break
        topics[topics == gone] = kept
        for table in (sums, held):
            table[kept], table[gone] = table[kept] + table[gone], 0
    return _in_order(replace(found, topics=topics))


def with_own_topics(found: Assignment, repeated: Bools, most: int) -> Assignment:
    """In a document that is `repeated`, every passage has a counterpart, if there is room."""
    joins = (found.topics == NO_TOPIC) & repeated[found.units.owners]
    new, numbers = np.unique(found.rows[joins], return_inverse=True)
    if not 0 < len(new) <= most - found.n_topics:
        return found
    topics, count = found.topics.copy(), found.n_topics + len(new)
    topics[joins] = found.n_topics + numbers
    confidence = np.where(joins, 1, found.confidence)
    return _in_order(Assignment(found.units, topics, count, confidence, found.boundaries))


def confidence_evidence(units: Units, labelling: Labelling, seeds: Seeds, topics: Ints) -> Evidence:
    """That a unit belongs under its topic or, if it has none, under none."""
    at, placed = np.arange(len(units)), (topics != NO_TOPIC).astype(np.float32)
    yield "belief", log_odds(labelling.beliefs[at, topics])
    yield "placed", placed
    if labelling.closeness.shape[1]:
        yield "closeness", labelling.closeness[at, topics] * placed
        yield "closest_if_unplaced", labelling.closeness.max(axis=1) * (1 - placed)
        yield "usual_closeness", units.by_document(labelling.closeness.max(axis=1) * units.shares)
        yield "few_documents", placed / units.n_documents * bool(seeds.prior.any())
        yield "size", np.log(units.sizes)


def _usual_order(units: Units, members: Floats) -> Ints:
    """The topics, by their mean position in the documents that have them."""
    weights = members / np.maximum(units.by_document(members), 1)
    return np.argsort(units.positions @ weights / (weights.sum(axis=0) + 1e-9), kind="stable")


def _in_order(found: Assignment) -> Assignment:
    members = one_hot(found.topics, found.n_topics)
    used = members.sum(axis=0) > 0
    order = [topic for topic in _usual_order(found.units, members).tolist() if used[topic]]
    topics = renumbered(found.topics, order)
    return Assignment(found.units, topics, len(order), found.confidence, found.boundaries)
