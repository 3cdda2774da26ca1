"""Topics as they are kept after a fit, and their use on a new document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.auto import outlines
from topicalign.alignment.auto.profiles import (
    PLACES,
    Contribution,
    Profiles,
    View,
    contribution,
    learn,
    stem_reach,
    view,
)
from topicalign.alignment.auto.refinement import choose_topics, label
from topicalign.alignment.auto.second_look import Targets
from topicalign.alignment.auto.strays import with_strays
from topicalign.alignment.auto.units import Units, make_units
from topicalign.alignment.findings import Name, Outline
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import unit_length

# Only the stems that tell most are kept, which bounds the size of a saved model.
MOST_STEMS = 20_000


@dataclass(frozen=True)
class LearnedTopics:
    """`stems` numbers the rows of the profiles' stem tables. `centre` is the mean sentence.

    `strictness` is how much better than usual a unit must fit to get a topic.
    """

    names: Sequence[Name]
    keyword_stems: Sequence[Sequence[str]]
    stems: Sequence[str]
    profiles: Profiles
    whitener: Floats
    centre: Floats
    centred: Floats
    sizes: Floats
    strictness: float
    same_order: bool

    @cached_property
    def _stem_numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}

    def view(self, units: Units) -> View:
        """New units, with their stems numbered as here and unknown ones left out."""
        counts, known = units.counts, self._stem_numbers
        numbers = np.array([known.get(stem, -1) for stem in units.sentences.terms.stems], np.int32)
        stems = numbers[counts.indices]
        offsets = np.append(0, np.cumsum(stems >= 0))[counts.indptr]
        ones = np.ones(offsets[-1], np.float32)
        uses = sparse.csr_array((ones, stems[stems >= 0], offsets), (len(units), len(known)))
        return view(units, self.whitener, uses)

    def targets(self, stems: Sequence[str]) -> Targets:
        """For a second look at documents whose stems these are."""
        index = {stem: number for number, stem in enumerate(stems)}
        ranked = [[index.get(stem, -1) for stem in row] for row in self.keyword_stems]
        return Targets(
            self.centred,
            unit_length(self.profiles.subjects),
            outlines.keyword_rows(ranked),
            self.sizes,
        )

    def outline(self, features: Features, embedder: Embedder) -> Outline:
        """The result for one document, which must have a sentence."""
        units, count = make_units([features], embedder), len(self.names)
        topics, confidence = np.full(len(units), -1), np.full(len(units), 1.0, np.float32)
        if count:
            labelling = label(
                self.view(units), self.profiles, stranger(len(units), count), 0.0, self.strictness
            )
            chosen = choose_topics(units, labelling, np.arange(count) if self.same_order else None)
            confidence = outlines.confidence(units, labelling, chosen)
            topics = np.where(chosen < count, chosen, -1)
        found = outlines.Assignment(units, with_strays(units, topics), confidence)
        targets = self.targets(units.sentences.terms.stems)
        return outlines.outline_documents(found, targets, cross_check=False)[0]


@dataclass(frozen=True)
class Solution:
    """The topics, and an outline for each document that they were learnt from."""

    topics: LearnedTopics
    outlines: list[Outline]


def stranger(n_units: int, n_topics: int) -> Contribution:
    """What the units of a new document gave to the topics: nothing."""
    nothing = np.zeros((n_units, n_topics), np.float32)
    return Contribution(nothing, nothing, nothing)


def solution(
    found: outlines.Assignment,
    seen: View,
    names: Sequence[Name],
    ranked: Sequence[Sequence[int]],
    same_order: bool,
) -> Solution:
    """Learn the topics from their final passages, then take the second look at each document."""
    stems = found.units.sentences.terms.stems
    keywords = [[stems[stem] for stem in row] for row in ranked]
    topics = _learn_topics(seen, found, names, keywords, same_order)
    few_documents = found.units.n_documents <= outlines.MOST_CROSS_CHECKED + 1  # and a checklist
    cross_check = few_documents and -found.topics.min() <= outlines.MOST_STRAYS_CHECKED
    return Solution(topics, outlines.outline_documents(found, topics.targets(stems), cross_check))


def no_topics(embedder: Embedder) -> LearnedTopics:
    """What is learnt from documents that are all blank."""
    width = embedder.embed(["topic"]).shape[1]
    rows, row = np.zeros((0, width), np.float32), np.zeros(0, np.float32)
    tables = (np.zeros((0, 0)), row, np.zeros((PLACES + 2, 0)), row, np.zeros((1, 1)))
    profiles = Profiles(rows, rows, rows, rows, *tables)
    return LearnedTopics(
        [], [], [], profiles, np.eye(width), np.zeros(width), rows, row, 0.0, False
    )


def _learn_topics(
    seen: View,
    found: outlines.Assignment,
    names: Sequence[Name],
    keyword_stems: Sequence[Sequence[str]],
    same_order: bool,
) -> LearnedTopics:
    units = seen.units
    members = (found.topics[:, None] == np.arange(len(names))).astype(np.float32)
    given = contribution(units, members)
    profiles = learn(seen, members, given, stem_reach(units))
    worth = profiles.stem_weights * profiles.stem_counts.sum(axis=1)
    kept = np.sort(np.argsort(-worth, kind="stable")[: min(MOST_STEMS, int((worth > 0).sum()))])
    return LearnedTopics(
        names,
        keyword_stems,
        [units.sentences.terms.stems[stem] for stem in kept.tolist()],
        replace(
            profiles,
            stem_counts=profiles.stem_counts[kept],
            stem_weights=profiles.stem_weights[kept],
        ),
        seen.whitener,
        units.shares / units.sizes @ units.sums / units.n_documents,
        unit_length(given.directions.T @ unit_length(units.centred)),
        units.sizes @ members / units.covering(members).sum(axis=0),
        found.strictness,
        same_order,
    )
