"""Topics as they are kept after a fit: for new documents and queries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.auto.hmm.labelling import Scoring
from topicalign.alignment.auto.hmm.profiles import PLACES, Contribution, Profiles, observe
from topicalign.alignment.auto.hmm.refinement import Collection
from topicalign.alignment.auto.matching.clauses import clause_evidence
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.seeds import one_hot
from topicalign.alignment.auto.units import Units
from topicalign.alignment.findings import Name
from topicalign.alignment.naming import Descriptions, distinct_names
from topicalign.checklists.topic import ListedTopic
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import log_odds, logistic, unit_length

# Only the stems that tell most are kept, which bounds the size of a saved model.
MOST_STEMS = 20_000


@dataclass(frozen=True)
class LearnedTopics:
    """`stems` numbers the rows of the profiles' stem tables. `centre` is the mean sentence.

    `centred` is each topic's direction before whitening, and `sizes` its usual length in
    sentences. `is_legal` says that the cells of the `checklist` bind its extents.
    `is_template` says that the topics are the clauses of one document.
    """

    names: Sequence[Name]
    keyword_stems: Sequence[Sequence[str]]
    stems: Sequence[str]
    profiles: Profiles
    whitener: Floats
    centre: Floats
    centred: Floats
    sizes: Floats
    parameters: Parameters
    same_order: bool = False
    checklist: tuple[ListedTopic, ...] | None = None
    is_legal: bool = False
    is_template: bool = False
    subtopics: Sequence[Name] = ()

    @cached_property
    def _stem_numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}

    @property
    def labels(self) -> list[str]:
        return [name.label for name in self.names]

    def scoring(self, units: Units, boundaries: Floats, prior: Floats | None = None) -> Scoring:
        """For new units, which gave nothing to the topics. Unknown stems are left out."""
        known = self._stem_numbers
        numbers = np.array([known.get(stem, -1) for stem in units.sentences.terms.stems])
        nothing = np.zeros((len(units), len(self.names)), np.float32)
        seen = observe(units, boundaries, self.whitener, numbers)
        scoring = Scoring(seen, self.profiles, Contribution(*[nothing] * 4), prior)
        if not self.is_template:
            return scoring
        odds = self.parameters.clause.odds(clause_evidence(scoring, self.sizes, self.labels))
        return replace(scoring, prior=log_odds(logistic(odds)))


def learn_topics(
    collection: Collection,
    found: Assignment,
    described: Descriptions,
    given: Sequence[Name] | None,
    parameters: Parameters,
) -> LearnedTopics:
    """From the topics' final units. A label that was `given` comes before the one `described`."""
    units, members = found.units, one_hot(found.topics, found.n_topics)
    scoring, stems = collection.scoring(members, None), units.sentences.terms.stems
    profiles, shared = scoring.profiles, np.flatnonzero(collection.vocabulary.numbers >= 0)
    worth = profiles.stem_weights * profiles.stem_counts.sum(axis=1)
    kept = np.sort(np.argsort(-worth, kind="stable")[: min(MOST_STEMS, int((worth > 0).sum()))])
    names = [
        replace(name, label=own.label or name.label, group=own.group)
        for own, name in zip(given or described.names, described.names, strict=True)
    ]
    return LearnedTopics(
        distinct_names(names),
        [[stems[stem] for stem in row] for row in described.stems],
        [stems[stem] for stem in shared[kept].tolist()],
        replace(
            profiles,
            stem_counts=profiles.stem_counts[kept],
            stem_weights=profiles.stem_weights[kept],
        ),
        collection.seen.whitener,
        units.means.mean(axis=0),
        unit_length(scoring.own.directions.T @ unit_length(units.centred)),
        units.sizes @ members / np.maximum(profiles.support, 1),
        parameters,
    )


def unlearned(names: Sequence[Name], width: int, parameters: Parameters) -> LearnedTopics:
    """What is learnt from documents that are all blank: at most the names."""
    count = len(names)

    def zeros(*shape: int) -> Floats:
        return np.zeros(shape, np.float32)

    rows, row = zeros(count, width), zeros(count)
    tables = zeros(0, count), zeros(0), zeros(PLACES + 2, count), row, zeros(count + 1, count + 1)
    profiles = Profiles(rows, rows, rows, rows, *tables, row, zeros(1))
    whitener = np.eye(width, dtype=np.float32)
    return LearnedTopics(
        names, [[]] * count, [], profiles, whitener, zeros(width), rows, row, parameters
    )


def topic_probabilities(topics: LearnedTopics, text: Features) -> Floats:
    """For a text too short to have a subject of its own: a softmax, in which no topic scores 0."""
    if not text.vectors.any() or not topics.names:
        return np.zeros(len(topics.names))
    odds = np.exp(topics.parameters.query.odds(query_evidence(topics, text)), dtype=np.float64)
    return np.asarray(odds / (1 + odds.sum()))


def query_evidence(topics: LearnedTopics, text: Features) -> Evidence:
    direction = unit_length(text.vectors.sum(axis=0, keepdims=True))[0]
    # The fitted documents' common subject tells no topic from another.
    common = unit_length(topics.centre[None])[0]
    yield "meaning", topics.centred @ (direction - (direction @ common) * common)
    # The keywords' weights fall with their rank, and sum to about 1.
    stems = set(text.terms.stems)
    found = (enumerate(stem in stems for stem in row) for row in topics.keyword_stems)
    yield "keywords", np.array([sum(0.6 * hit / (rank + 2) for rank, hit in row) for row in found])
