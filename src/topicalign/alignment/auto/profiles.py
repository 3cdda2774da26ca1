"""What the passages of each topic are like, and how well a unit fits each topic."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from topicalign.alignment.auto.cohesion import WINDOW_FADE, layout_evidence, window_cosine
from topicalign.alignment.auto.others import cosines_to_others, word_ratios
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import Evidence, weigh
from topicalign.alignment.breaks import Break
from topicalign.alignment.titles import SYNONYMOUS, UNRELATED
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import add_up_sparse, ramp, unit_length

# How far directions are rescaled by the spread within topics, from 0 (not at all) to 1.
# It takes many units to know that spread: with WHITENING_UNITS, the rescaling is halved.
WHITENING, WHITENING_UNITS = 0.8, 600
# As many changes of topic as it takes to trust an order.
UNSEEN_MOVES = 6
PLACES = 10
PLACE_BLUR = 0.08
# Taking out a document's subject can make unrelated passages look alike. Below these plain
# cosines a topic is marked down.
ON_SUBJECT = (0.0, 0.2)
OFF_SUBJECT = 2.0
# The labelled corpora have no titles, so this is set rather than fitted.
FITTING_TITLE = 2.5


@dataclass(frozen=True)
class View:
    """Units as profiles see them, worked out once for any number of rounds."""

    units: Units
    whitener: Floats
    directions: Floats
    subjects: Floats
    openers: Floats
    titles: Floats
    uses: sparse.csr_array
    places: Floats
    change: Floats


@dataclass(frozen=True)
class Profiles:
    """Sums over each topic's units, and log odds of where the topic stands in a document.

    `subjects` keep the documents' own subject, which `directions` have had taken out.
    `stem_counts` is stems by topics. `places` has a row for each tenth of a document, then one
    for its first unit and one for its last. `moves` also has a row and column for no topic.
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


def view(units: Units, whitener: Floats, uses: sparse.csr_array) -> View:
    """`uses` marks each unit's stems, numbered as the profiles number them."""
    nearness = np.exp(
        -0.5 * ((units.positions[:, None] - np.linspace(0, 1, PLACES)) / PLACE_BLUR) ** 2
    )
    nearness /= nearness.sum(axis=1, keepdims=True)
    return View(
        units,
        whitener,
        unit_length(units.centred @ whitener),
        unit_length(units.sums),
        unit_length(units.openers @ whitener),
        units.sentences.titles.vectors[units.titles],
        uses,
        nearness.astype(np.float32),
        weigh("change", change_evidence(units)),
    )


def change_evidence(units: Units) -> Evidence:
    yield "cohesion", window_cosine(units.centred, WINDOW_FADE * ~units.is_first)
    yield from layout_evidence(units)
    yield "section", np.maximum(units.breaks - Break.PARAGRAPH_IN_SECTION, 0) / 2
    yield "inside_section", (units.breaks == Break.PARAGRAPH_IN_SECTION).astype(np.float32)


@dataclass(frozen=True)
class Contribution:
    """What each unit gives to each topic's sums."""

    directions: Floats
    openers: Floats
    stems: Floats


def contribution(units: Units, members: Floats) -> Contribution:
    """A document that says much on a topic counts for more, but only by the square root."""
    sizes = units.sizes[:, None]
    damped = members / np.sqrt(np.maximum(units.by_document(members * sizes), 1))
    entered = np.maximum(members - np.roll(members, 1, axis=0) * ~units.is_first[:, None], 0)
    scale = members.sum() / max(damped.sum(), 1e-9)
    return Contribution(damped * np.sqrt(sizes), entered, damped * scale)


def learn(seen: View, members: Floats, given: Contribution, reach: Floats) -> Profiles:
    """`members[u, k]` is the probability of topic `k`. `reach` is from `stem_reach`."""
    units = seen.units
    counts = np.asarray(seen.uses.T @ given.stems, np.float32)
    shares = members * units.shares[:, None]
    covering = units.covering(members).sum(axis=0)
    return Profiles(
        given.directions.T @ seen.directions,
        given.directions.T @ seen.subjects,
        given.openers.T @ seen.openers,
        given.directions.T @ seen.titles,
        counts,
        reach * _concentration(counts, given.stems.sum(axis=0)),
        _places(seen, members, shares),
        np.log((shares.sum(axis=0) + 0.02) / (covering + 0.2)),
        _moves(units, members),
    )


def stem_reach(units: Units) -> Floats:
    """From 0 for a stem of one document to 1 for a stem of all: Sun et al.'s first factor."""
    by_document = add_up_sparse(units.counts, units.bounds)
    users = np.bincount(by_document.indices, minlength=by_document.shape[1])
    return np.asarray(np.log(np.maximum(users, 1)) / np.log(max(units.n_documents, 2)), np.float32)


def _concentration(counts: Floats, sizes: Floats) -> Floats:
    """From 0 for a stem of all topics alike to 1 for a stem of one: their second factor."""
    spread = counts / np.sqrt(sizes + 1e-6) + np.float32(1e-6)
    spread /= spread.sum(axis=1, keepdims=True)
    entropy = -np.einsum("ij,ij->i", spread, np.log(spread)) / np.log(max(len(sizes), 2))
    return np.asarray(np.sqrt(np.maximum(1 - entropy, 1e-6)), np.float32)


def _places(seen: View, members: Floats, shares: Floats) -> Floats:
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


@dataclass(frozen=True)
class Fit:
    """Units by topics: the cosine to the topic, the whole score, and the score of opening it."""

    closeness: Floats
    scores: Floats
    opening: Floats


def fit(seen: View, profiles: Profiles, own: Contribution) -> Fit:
    units = seen.units
    bounds = units.bounds
    closeness = cosines_to_others(seen.directions, profiles.directions, own.directions, bounds)
    words = word_ratios(seen.uses, profiles.stem_counts, profiles.stem_weights, own.stems, bounds)
    extent = np.sqrt(PLACES * units.shares)[:, None]
    is_last = np.roll(units.is_first, -1)
    evidence = {
        "meaning": closeness * np.sqrt(units.sizes)[:, None],
        "words": words / units.words[:, None] ** 0.25,
        "place": seen.places @ profiles.places[:PLACES] * extent,
        "length": profiles.lengths * extent,
        "first": np.outer(units.is_first, profiles.places[-2]),
        "last": np.outer(is_last, profiles.places[-1]),
    }
    scores = weigh("fit", evidence.items())
    subject = cosines_to_others(seen.subjects, profiles.subjects, own.directions, bounds)
    bonus = -OFF_SUBJECT * (1 - ramp(subject, *ON_SUBJECT))
    if units.titles.any():
        title = cosines_to_others(seen.titles, profiles.titles, own.directions, bounds)
        bonus += FITTING_TITLE * ramp(title, UNRELATED, SYNONYMOUS)
    opening = cosines_to_others(seen.openers, profiles.openers, own.openers, bounds)
    return Fit(closeness, scores + bonus * np.sqrt(units.sizes)[:, None], opening)
