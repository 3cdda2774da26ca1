"""Stage 4, with a checklist and prose that is no contract: names claim the topics found.

A word such as "Outlook" says too little of one sentence, but enough of all the passages that
several documents have on a topic.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.auto.hmm.labelling import decode
from topicalign.alignment.auto.hmm.refinement import Collection, refine
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.discovery import Discovery
from topicalign.alignment.auto.seeding.seeds import Seeds
from topicalign.alignment.auto.units import Units
from topicalign.alignment.findings import NO_TOPIC
from topicalign.checklists.topic import ListedTopic
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Evidence, Linear
from topicalign.numeric.vectors import unit_length
from topicalign.text.words import title_stems

OPENING_NAMES = ("introduction", "overview", "general information", "summary", "description")


@dataclass(frozen=True)
class NameMatching:
    """`rows` is each unit's found topic or unmatched passage. `vectors` are those of `topics`."""

    units: Units
    rows: Ints
    topics: Sequence[ListedTopic]
    vectors: Floats

    def seeds(self, boundaries: Floats, parameters: Parameters) -> Seeds:
        chances = _shared_out(
            parameters.settlement.odds(self.competition_evidence(parameters.claim))
        )
        # A name may get a row that is left over, but not one that is wholly unlike it.
        members = (chances * (self._subject > 0))[self.rows]
        unclaimed = 1 - members.sum(axis=1, keepdims=True)
        prior = np.log((members + 0.01) / (unclaimed + 0.01))
        return Seeds(members * (members > 0.05), prior, boundaries, parameters.claimed)

    @cached_property
    def _holds(self) -> sparse.csr_array:
        """Rows by units."""
        at = np.arange(len(self.rows))
        return sparse.csr_array((np.ones(len(at), np.float32), (self.rows, at)))

    @cached_property
    def _subject(self) -> Floats:
        return np.asarray(unit_length(self._holds @ self.units.sums) @ self.vectors.T)

    @cached_property
    def _support(self) -> Floats:
        """The share of the documents that have each row."""
        cells = np.unique([self.rows, self.units.owners], axis=1)
        return np.asarray(np.bincount(cells[0]) / self.units.n_documents)

    def competition_evidence(self, claim: Linear) -> Evidence:
        """The claims' odds, and whether other rows want the topic, or other topics the row."""
        odds, support = claim.odds(self.evidence()), self._support[:, None]
        chances = _shared_out(odds)
        held = chances * support
        is_free = np.maximum(1 - (held.sum(axis=0) - held), 0)
        is_wanted = chances.sum(axis=1, keepdims=True) - chances
        yield "claim", odds
        yield "free_topic", is_free * support
        yield "wanted_row", is_wanted
        yield "best_row", (held >= held.max(axis=0)) * support
        yield "support", support

    def evidence(self) -> Evidence:
        """Rows by topics: that the row is on the topic. Takes O(units x (topics + width))."""
        units, holds = self.units, self._holds
        sizes, users = holds @ units.sizes, self._support
        apart = unit_length(self.vectors - 0.5 * self.vectors.mean(axis=0))
        meaning = unit_length(holds @ unit_length(units.centred)) @ apart.T
        opening = unit_length(holds @ units.openers) @ apart.T
        words = self._word_lift()
        yield "meaning", meaning
        yield "subject", self._subject
        yield "opening", opening
        yield "title", unit_length(holds @ units.titles) @ self.vectors.T
        yield "words", words
        yield "behind_other_topics", meaning.max(axis=1, keepdims=True) - meaning
        weighty = meaning * np.minimum(2 * users, 1)[:, None]
        yield "behind_other_rows", weighty.max(axis=0) - meaning
        yield "support", users[:, None]
        yield "meaning_if_supported", meaning * users[:, None]
        yield "topics", np.log([len(self.topics)], dtype=np.float32)
        # No words mark an introduction, but its place does.
        first, early = holds @ units.is_first, holds @ (units.sizes * (units.positions < 0.1))
        opens = (first / units.n_documents + early / sizes)[:, None] / 2
        likeness = (self.vectors @ units.sentences.embedder.embed(OPENING_NAMES).T).max(axis=1)
        yield "opens", opens
        yield "named_as_opening", np.maximum(likeness, 0) ** 2
        yield "opens_as_named", opens * np.maximum(likeness, 0) ** 2

    def _word_lift(self) -> Floats:
        """How much oftener than elsewhere a row uses the words of each topic's name."""
        terms, holds = self.units.sentences.terms, self._holds
        language = self.units.sentences.features[0].document.language
        index = {stem: number for number, stem in enumerate(terms.stems)}
        named = sparse.lil_array((len(index), len(self.topics)), dtype=np.float32)
        for column, topic in enumerate(self.topics):
            for stem in title_stems(topic.name, language) & index.keys():
                named[index[stem], column] = 1
        uses, words = (
            (holds @ self.units.counts @ named.tocsr()).toarray(),
            holds @ self.units.words,
        )
        expected = np.outer(words / words.sum(), uses.sum(axis=0))
        return np.asarray(np.log((uses + 1) / (expected + 1)))


def _shared_out(log_odds: Floats) -> Floats:
    """Each row's chances of the topics. What they lack of 1 is its chance of none."""
    odds = np.exp(np.minimum(log_odds, 20))
    return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


def found_rows(units: Units, boundaries: Floats, parameters: Parameters) -> Ints:
    """The rows that the documents would have with no checklist, numbered without gaps."""
    topics = np.full(len(units), NO_TOPIC)
    if units.n_documents > 1:
        seeds = Discovery().seed(units, boundaries, parameters)
        topics = decode(units, refine(Collection.of(units, seeds), seeds))
    rows = Assignment(units, topics, topics.max() + 1, np.ones(len(units), "f4"), boundaries).rows
    return np.asarray(np.unique(rows, return_inverse=True)[1])
