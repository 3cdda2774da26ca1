"""The expectation step: the probability of each topic at each unit, given the topics' profiles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicalign.alignment.auto.hmm.leave_one_out import cosines_to_others, word_ratios
from topicalign.alignment.auto.hmm.profiles import PLACES, Contribution, Observations, Profiles
from topicalign.alignment.auto.parameters import ChainWeights
from topicalign.alignment.auto.units import Units
from topicalign.alignment.findings import NO_TOPIC
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.forward_backward import Chain, best_in_order, forward_backward
from topicalign.numeric.regression import Evidence

# Smaller probabilities are dropped, since subnormal numbers are slow.
NEGLIGIBLE = 1e-3
# Taking out a document's subject can make unrelated passages look alike. Their plain cosine is
# then below this.
ON_SUBJECT = 0.2
# Log odds against a boundary, past which they may count for less: a paragraph can stray anywhere.
_FIRM = 2.0
_FORBIDDEN = -1e4


@dataclass(frozen=True)
class Scoring:
    """The evidence for labelling `seen`. `own` is what those units gave to the `profiles`."""

    seen: Observations
    profiles: Profiles
    own: Contribution
    prior: Floats | None = None

    def _cosines(self, rows: Floats, totals: Floats, own: Floats) -> Floats:
        return cosines_to_others(rows, totals, own, self.seen.units.documents)

    @cached_property
    def closeness(self) -> Floats:
        """Units by topics: the cosine to what the other documents say on the topic."""
        return self._cosines(self.seen.directions, self.profiles.directions, self.own.directions)

    def emission(self) -> Evidence:
        """Units by topics: that the unit is on the topic."""
        seen, profiles, own, units = self.seen, self.profiles, self.own, self.seen.units
        size, extent = np.sqrt(units.sizes)[:, None], np.sqrt(PLACES * units.shares)[:, None]
        others = np.maximum(profiles.support - own.support, 0)
        thin = 1 / np.sqrt(others + 1)
        yield "meaning", self.closeness * size
        yield "meaning_if_thin", self.closeness * size * thin
        yield "thin", size * thin
        words = word_ratios(seen.stems, profiles.stem_counts, profiles.stem_weights, own.stems)
        words /= units.words[:, None] ** 0.25
        yield "words", words
        yield "words_if_thin", words * thin
        subject = self._cosines(seen.subjects, profiles.subjects, own.directions)
        yield "subject", subject * size
        yield "off_subject", np.maximum(ON_SUBJECT - subject, 0) * size
        if units.titles.any():
            title = self._cosines(units.titles, profiles.titles, own.directions)
            yield "title", np.square(np.maximum(title, 0)) * size
        # A document's own passages are among those that place a topic, so few say little.
        yield "place", seen.places @ profiles.places[:PLACES] * extent * (1 - thin)
        ends = np.column_stack([units.is_first, units.is_last]).astype(np.float32)
        yield "ends", ends @ profiles.places[PLACES:] * (1 - thin)
        yield "length", (profiles.lengths - profiles.lengths.mean()) * extent
        if self.prior is not None:
            yield "prior", self.prior * size
            yield "prior_if_few", self.prior * size * np.float32(2 / max(units.n_documents, 2))

    def background(self) -> Evidence:
        """One number a unit: that it is on no topic."""
        units = self.seen.units
        size = np.sqrt(units.sizes)
        yield "size", size
        # Where the rest of a document fits closely, a passage that does not is one of its own.
        usual = units.by_document(self.closeness.max(axis=1) * units.shares)
        yield "usual_closeness", np.square(usual) * size
        yield "unplaced", self.profiles.unplaced * size
        yield "topics", np.log(len(self.profiles.lengths), dtype=np.float32) * size

    def entry(self) -> Evidence:
        """Units by topics and no topic: that it starts at this unit."""
        opening = self._cosines(self.seen.openers, self.profiles.openers, self.own.openers)
        count = opening.shape[1]
        yield "opening", np.column_stack([opening, np.zeros(len(opening), np.float32)])
        yield "boundary", self.seen.boundaries[:, None]
        yield "firm_boundary", np.minimum(self.seen.boundaries[:, None] + _FIRM, 0)
        yield "topics", np.log([count + 1], dtype=np.float32)
        yield "no_topic", np.asarray(np.arange(count + 1) == count, np.float32)

    def chain(self, weights: ChainWeights, allowed: Bools | None = None) -> Chain:
        fits = np.column_stack(
            [weights.emission.odds(self.emission()), weights.background.odds(self.background())]
        )
        if allowed is not None:
            fits[~allowed] = _FORBIDDEN
        moves = weights.order * self.profiles.moves
        return Chain(fits, weights.entry.odds(self.entry()), moves, self.seen.units.bounds)


@dataclass(frozen=True)
class Labelling:
    """Units by topics. `beliefs` has a last column, which `NO_TOPIC` indexes."""

    closeness: Floats
    beliefs: Floats

    @classmethod
    def without_topics(cls, n_units: int) -> "Labelling":
        return cls(np.zeros((n_units, 0), np.float32), np.ones((n_units, 1), np.float32))

    @property
    def members(self) -> Floats:
        return np.ascontiguousarray(self.beliefs[:, :NO_TOPIC])


def label(scoring: Scoring, weights: ChainWeights, allowed: Bools | None = None) -> Labelling:
    """By forward-backward, in O(units x topics x (topics + width))."""
    _, beliefs = forward_backward(scoring.chain(weights, allowed))
    if allowed is not None:  # the chain only makes a forbidden label very unlikely
        beliefs = (beliefs + 1e-20) * allowed
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return Labelling(scoring.closeness, beliefs * (beliefs > NEGLIGIBLE))


def decode(units: Units, labelling: Labelling, order: Ints | None = None) -> Ints:
    """Each unit's likeliest topic or, given an order, the likeliest that keep to it."""
    count = labelling.closeness.shape[1]
    columns = np.append(np.arange(count) if order is None else order, NO_TOPIC)
    gains = labelling.beliefs[:, columns]
    if order is None or not count:
        return np.asarray(columns[gains.argmax(axis=1)])
    gains[:, NO_TOPIC] += 0.05  # no topic is better than one that does not fit
    gains *= units.sizes[:, None]
    paths = [best_in_order(gains[own]) for own in units.documents]
    return np.asarray(columns[np.concatenate(paths)])
