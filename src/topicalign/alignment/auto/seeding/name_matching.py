"""Stage 4, with a checklist: the evidence that each unit is on each named topic.

A word such as "Outlook" says too little of one sentence, but enough of all the passages that
several documents have on a topic. So names first claim the topics that are found with no checklist.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.auto.boundaries import neighbourhood
from topicalign.alignment.auto.hmm.labelling import decode
from topicalign.alignment.auto.hmm.refinement import Collection, refine
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.discovery import Discovery
from topicalign.alignment.auto.units import Sentences, Units
from topicalign.alignment.findings import NO_TOPIC
from topicalign.checklists.topic import ListedTopic
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Evidence, Linear
from topicalign.numeric.vectors import add_up, log_odds, logistic, unit_length
from topicalign.text.words import title_stems

OPENING_NAMES = ("introduction", "overview", "general information", "summary", "description")


@dataclass(frozen=True)
class NameVectors:
    """Each topic's name, description and examples together, in the units' two kinds of vectors."""

    topics: Sequence[ListedTopic]
    vectors: Floats
    everyday: Floats

    @classmethod
    def of(cls, topics: Sequence[ListedTopic], sentences: Sentences) -> "NameVectors":
        texts = [(t.name.lower(), *filter(None, (t.description, *t.examples))) for t in topics]
        every, starts = [text for own in texts for text in own], np.cumsum([0, *map(len, texts)])
        embedders = sentences.embedder.embed, sentences.embed_everyday
        return cls(topics, *(unit_length(add_up(embed(every), starts)) for embed in embedders))


@dataclass(frozen=True)
class NameMatching:
    """`rows` is each unit's found topic or unmatched passage.

    From `review` come `answers`, units by topics, its confidence in a unit as evidence, and
    `presence`, documents by topics, the chance that the document has the topic.
    """

    units: Units
    boundaries: Floats
    rows: Ints
    names: NameVectors
    answers: Floats
    presence: Floats

    def unit_evidence(self, claim: Linear, settlement: Linear) -> Evidence:
        """Units by topics: that the unit is on the topic. Takes O(units x topics x width)."""
        units, names = self.units, self.names
        claimed = _shared_out(settlement.odds(self.competition_evidence(claim)))
        yield "claimed", log_odds(claimed)[self.rows]
        yield "support", self._support[self.rows, None]
        taken = claimed.sum(axis=1)[self.rows]
        yield "row_claimed", taken[:, None]
        yield "share_claimed", np.array([taken @ units.shares / units.n_documents])
        # A list as long as a document's outline leaves little of it out.
        segments = logistic(self.boundaries[~units.is_first]).sum() / units.n_documents + 1
        yield "completeness", np.log([len(names.topics) / segments], dtype=np.float32)
        around = neighbourhood(units, self.boundaries)
        around /= around.sum(axis=1)[:, None]
        meaning = unit_length(units.centred) @ names.vectors.T
        everyday = units.everyday_directions @ names.everyday.T
        subject = unit_length(units.everyday) @ names.everyday.T
        wide = around @ (meaning + everyday)
        yield "meaning", meaning
        yield "everyday", everyday
        yield "subject", subject
        yield "wide", wide
        # A document's main topic is its subject, which `meaning` and `everyday` have lost.
        wide_subject = around @ (subject + unit_length(units.sums) @ names.vectors.T)
        yield "wide_subject", wide_subject
        yield "best_subject", wide_subject.max(axis=1, keepdims=True)
        yield "related", units.by_document(wide_subject * units.shares[:, None])
        yield "row_subject", self._everyday_subject[self.rows]
        yield "best_topic", wide.max(axis=1, keepdims=True)
        yield "best_unit", np.maximum.reduceat(wide, units.bounds[:-1])[units.owners]
        yield "title", units.titles @ names.vectors.T
        yield "titled", np.asarray(units.titles.any(axis=1, keepdims=True), np.float32)
        near = around @ self.answers
        yield "answers", self.answers
        yield "near_answer", near
        yield "near_any_answer", near.max(axis=1, keepdims=True)
        yield "presence", self.presence[units.owners]
        yield "usual_presence", self.presence.mean(axis=0)
        yield "length", np.log(units.words)[:, None]
        yield "units", np.log(np.diff(units.bounds), dtype=np.float32)[units.owners, None]
        yield "few_documents", np.array([1 / units.n_documents], np.float32)

    @cached_property
    def _holds(self) -> sparse.csr_array:
        """Rows by units."""
        at = np.arange(len(self.rows))
        return sparse.csr_array((np.ones(len(at), np.float32), (self.rows, at)))

    @cached_property
    def _everyday_subject(self) -> Floats:
        return np.asarray(unit_length(self._holds @ self.units.everyday) @ self.names.everyday.T)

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
        # A name that says little gets the row that is left, unless `review` finds no sign of it.
        is_spare = is_free * support * np.maximum(1 - is_wanted, 0)
        yield "left_over", is_spare
        yield "left_over_if_present", is_spare * self.presence.mean(axis=0)
        yield "wanted_row", is_wanted
        yield "best_row", (held >= held.max(axis=0)) * support
        yield "support", support

    def evidence(self) -> Evidence:
        """Rows by topics: that the row is on the topic. Takes O(units x (topics + width))."""
        units, holds, vectors = self.units, self._holds, self.names.vectors
        sizes, users = holds @ units.sizes, self._support
        apart = unit_length(vectors - 0.5 * vectors.mean(axis=0))
        meaning = unit_length(holds @ unit_length(units.centred)) @ apart.T
        opening = unit_length(holds @ units.openers) @ apart.T
        words = self._word_lift()
        yield "meaning", meaning
        yield "subject", unit_length(holds @ units.sums) @ vectors.T
        yield "everyday", unit_length(holds @ units.everyday_directions) @ self.names.everyday.T
        yield "everyday_subject", self._everyday_subject
        holders = np.maximum(users * units.n_documents, 1)[:, None]
        yield "answers", np.minimum(holds @ self.answers / holders, 1)
        yield "presence", self.presence.mean(axis=0)
        yield "opening", opening
        yield "title", unit_length(holds @ units.titles) @ vectors.T
        yield "words", words
        yield "behind_other_topics", meaning.max(axis=1, keepdims=True) - meaning
        weighty = meaning * np.minimum(2 * users, 1)[:, None]
        yield "behind_other_rows", weighty.max(axis=0) - meaning
        yield "support", users[:, None]
        yield "meaning_if_supported", meaning * users[:, None]
        yield "topics", np.log([len(self.names.topics)], dtype=np.float32)
        # No words mark an introduction, but its place does.
        first, early = holds @ units.is_first, holds @ (units.sizes * (units.positions < 0.1))
        opens = (first / units.n_documents + early / sizes)[:, None] / 2
        likeness = (vectors @ units.sentences.embedder.embed(OPENING_NAMES).T).max(axis=1)
        yield "opens", opens
        yield "named_as_opening", np.maximum(likeness, 0) ** 2
        yield "opens_as_named", opens * np.maximum(likeness, 0) ** 2

    def _word_lift(self) -> Floats:
        """How much oftener than elsewhere a row uses the words of each topic's name."""
        terms, holds = self.units.sentences.terms, self._holds
        language = self.units.sentences.features[0].document.language
        index = {stem: number for number, stem in enumerate(terms.stems)}
        named = sparse.lil_array((len(index), len(self.names.topics)), dtype=np.float32)
        for column, topic in enumerate(self.names.topics):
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
