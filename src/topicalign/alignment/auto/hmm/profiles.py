"""The maximisation step: what the passages of each topic are like, and where they stand."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from topicalign.alignment.auto.hmm.leave_one_out import DocumentStems, stems_by_document
from topicalign.alignment.auto.units import Units
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import add_up_sparse, unit_length

# How far directions are rescaled by the spread within topics, from 0 (not at all) to 1.
# It takes many units to know that spread: with WHITENING_UNITS, the rescaling is halved.
WHITENING, WHITENING_UNITS = 0.8, 600
# As many changes of topic as it takes to trust an order.
UNSEEN_MOVES = 6
PLACES = 10
PLACE_BLUR = 0.08


@dataclass(frozen=True)
class Vocabulary:
    """The stems that two documents or more use. `numbers` has -1 for each of the others.

    `reach` is Sun et al.'s first factor: 0 for a stem of one document, 1 for a stem of all.
    """

    numbers: Ints
    reach: Floats


@dataclass(frozen=True)
class Observations:
    """Units as the model sees them, worked out once for any number of rounds."""

    units: Units
    boundaries: Floats
    whitener: Floats
    directions: Floats
    subjects: Floats
    openers: Floats
    stems: list[DocumentStems]
    places: Floats


@dataclass(frozen=True)
class Profiles:
    """Sums over each topic's units, and log odds of where the topic stands in a document.

    `subjects` keep the documents' own subject, which `directions` have had taken out.
    `stem_counts` is stems by topics. `places` has a row for each tenth of a document, then one
    for its first unit and one for its last. `moves` also has a row and column for no topic.
    `support` counts each topic's documents, and `unplaced` is the share of text with no topic.
    """

    directions: Floats
    subjects: Floats
    openers: Floats
    titles: Floats
    stem_counts: Floats
    stem_weights: Floats
    places: Floats
    lengths: Floats
    moves: Floats
    support: Floats
    unplaced: Floats


@dataclass(frozen=True)
class Contribution:
    """Units by topics: what each unit gives to each topic's sums, and its document to `support`."""

    directions: Floats
    openers: Floats
    stems: Floats
    support: Floats


def shared_vocabulary(units: Units) -> Vocabulary:
    by_document = add_up_sparse(units.counts, units.bounds)
    users = np.bincount(by_document.indices, minlength=by_document.shape[1])
    reach = np.log(users[users > 1], dtype=np.float32) / np.log(max(units.n_documents, 2))
    return Vocabulary(np.where(users > 1, np.cumsum(users > 1) - 1, -1), reach.astype(np.float32))


def whitening(units: Units, members: Floats) -> Floats:
    """A matrix that shrinks the directions in which passages of one topic differ anyway."""
    rows = unit_length(units.centred) * np.sqrt(units.sizes)[:, None]
    sums = members.T @ rows
    spread = (rows.T @ rows - (sums.T / (members.sum(axis=0) + 1)) @ sums).astype(np.float64)
    size = len(spread)
    share = WHITENING * len(rows) / (len(rows) + WHITENING_UNITS)
    blend = share * size / max(spread.trace(), 1e-9) * spread + (1 - share) * np.eye(size)
    inverse, _ = linalg.lapack.dtrtri(linalg.cholesky(blend, check_finite=False))
    return np.asarray(inverse, np.float32)


def observe(units: Units, boundaries: Floats, whitener: Floats, stems: Ints) -> Observations:
    """`stems` gives each of the units' stems its row in the profiles, or -1."""
    nearness = np.exp(
        -0.5 * ((units.positions[:, None] - np.linspace(0, 1, PLACES)) / PLACE_BLUR) ** 2
    )
    nearness /= nearness.sum(axis=1, keepdims=True)
    return Observations(
        units,
        boundaries,
        whitener,
        unit_length(units.centred @ whitener),
        unit_length(units.sums),
        unit_length(units.openers @ whitener),
        stems_by_document(units.counts, stems, units.documents),
        nearness.astype(np.float32),
    )


def contribution(units: Units, members: Floats) -> Contribution:
    """A document that says much on a topic counts for more, but only by the square root."""
    sizes = units.sizes[:, None]
    damped = members / np.sqrt(np.maximum(units.by_document(members * sizes), 1))
    entered = np.maximum(members - np.roll(members, 1, axis=0) * ~units.is_first[:, None], 0)
    scale = members.sum() / max(damped.sum(), 1e-9)
    support = units.covering(members)[units.owners]
    return Contribution(damped * np.sqrt(sizes), entered, damped * scale, support)


def learn(seen: Observations, members: Floats, given: Contribution, reach: Floats) -> Profiles:
    """`members[u, k]` is the probability of topic `k`. O(units x topics x width)."""
    units = seen.units
    counts = np.zeros((len(reach), members.shape[1]), np.float32)
    for document in seen.stems:
        counts[document.stems] += document.users @ given.stems[document.units]
    shares = members * units.shares[:, None]
    covering = given.support[units.bounds[:-1]]
    support = covering.sum(axis=0)
    # A document with no topic at all, such as one that was not compared, says nothing of the rest.
    unplaced = 1 - shares.sum() / max(covering.any(axis=1).sum(), 1)
    return Profiles(
        given.directions.T @ seen.directions,
        given.directions.T @ seen.subjects,
        given.openers.T @ seen.openers,
        given.directions.T @ units.titles,
        counts,
        reach * _concentration(counts, given.stems.sum(axis=0)),
        _places(seen, members, shares),
        np.log((shares.sum(axis=0) + 0.02) / (support + 0.2)),
        _moves(units, members),
        support,
        np.array([unplaced], np.float32),
    )


def _concentration(counts: Floats, sizes: Floats) -> Floats:
    """From 0 for a stem of all topics alike to 1 for a stem of one: Sun et al.'s second factor."""
    spread = counts / np.sqrt(sizes + 1e-6) + np.float32(1e-6)
    spread /= spread.sum(axis=1, keepdims=True)
    entropy = -np.einsum("ij,ij->i", spread, np.log(spread)) / np.log(max(len(sizes), 2))
    return np.asarray(np.sqrt(np.maximum(1 - entropy, 1e-6)), np.float32)


def _places(seen: Observations, members: Floats, shares: Floats) -> Floats:
    units, n_topics = seen.units, members.shape[1]
    mass = seen.places.T @ shares
    mass += mass.mean(axis=0) * (0.05 + 1 / units.n_documents) + 1e-6
    ends = [members[at].sum(axis=0) for at in (units.bounds[:-1], units.bounds[1:] - 1)]
    odds = np.vstack(
        [mass / mass.mean(axis=0), *((n * n_topics + 1) / (n.sum() + 1) for n in ends)]
    )
    return np.asarray(np.log(odds))


def _moves(units: Units, members: Floats) -> Floats:
    """The usual order: the log probability of each topic, given the one that it follows."""
    states = np.column_stack([members, np.maximum(1 - members.sum(axis=1), 0)])
    steps = np.diff(states, axis=0) * ~units.is_first[1:, None]
    entered, left = np.maximum(steps, 0), np.maximum(-steps, 0)
    counts = (left / np.maximum(entered.sum(axis=1, keepdims=True), 1e-6)).T @ entered
    counts += (UNSEEN_MOVES + 0.2 * counts.sum(axis=1, keepdims=True)) / len(counts)
    return np.asarray(np.log(counts / counts.sum(axis=1, keepdims=True)))
