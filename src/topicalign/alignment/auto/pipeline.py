"""Our own alignment, stage by stage. docs/aligning.md describes the method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicalign.alignment.auto.assignment import (
    Assignment,
    assign_found,
    assign_given,
    with_halves_joined,
    with_own_topics,
)
from topicalign.alignment.auto.boundaries import boundary_odds
from topicalign.alignment.auto.detail import in_detail
from topicalign.alignment.auto.hmm.labelling import Labelling, label
from topicalign.alignment.auto.hmm.refinement import Collection, refine
from topicalign.alignment.auto.learned import LearnedTopics, learn_topics
from topicalign.alignment.auto.outlines import Describe, outline_documents
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.checklist import Checklist
from topicalign.alignment.auto.seeding.discovery import Discovery
from topicalign.alignment.auto.seeding.seeds import Seeding, Seeds
from topicalign.alignment.auto.units import Units, make_units
from topicalign.alignment.collection import without_topics
from topicalign.alignment.findings import Outline
from topicalign.alignment.keywords import members_of
from topicalign.alignment.naming import Describer
from topicalign.alignment.wording import worded
from topicalign.checklists.checklist import MOST_TOPICS
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.features.extract import Features, extract
from topicalign.results.grid import Cell


@dataclass(frozen=True)
class Goal:
    """`repeated` marks the documents in which every passage is to have a topic, `most` in all."""

    same_order: bool = False
    repeated: Sequence[bool] = ()
    most: int = MOST_TOPICS
    may_join: bool = False  # whether fewer topics than were found will do


@dataclass(frozen=True)
class Solution:
    """The topics, and an outline for each document that they were learnt from."""

    topics: LearnedTopics
    outlines: list[Outline]
    describer: Describer | None = None


def align_documents(
    features: Sequence[Features],
    embedder: Embedder,
    seeding: Seeding,
    goal: Goal,
    parameters: Parameters,
) -> Solution:
    """The documents are distinct, and have words."""
    units = seeding.cut(make_units(features, embedder))
    boundaries = boundary_odds(units, parameters.boundary)
    seeds = seeding.seed(units, boundaries, parameters)
    collection = Collection.of(units, seeds, seeding.vocabulary(units))
    labelling = refine(collection, seeds)
    if isinstance(seeding, Discovery) and seeding.detail != 1:
        plain = assign_found(units, labelling, seeds, parameters.confidence, goal.same_order)
        if plain.n_topics:
            collection, seeds, labelling = in_detail(plain, labelling, seeding.detail, parameters)
            units = collection.seen.units
    found = assign(units, labelling, seeds, seeding, goal, parameters)
    describer = describer_of(units)
    described = worded(describer, members_of(units.by_sentence(found.topics), found.n_topics))
    topics = learn_topics(collection, found, described, seeding.names, parameters)
    outlines = outline_documents(found, describer, worded)
    return Solution(replace(topics, same_order=goal.same_order), outlines, describer)


def assign(
    units: Units,
    labelling: Labelling,
    seeds: Seeds,
    seeding: Seeding,
    goal: Goal,
    parameters: Parameters,
) -> Assignment:
    if seeding.names is not None:
        return assign_given(units, labelling, seeds, parameters.confidence, goal.same_order)
    found = assign_found(units, labelling, seeds, parameters.confidence, goal.same_order)
    found = with_halves_joined(found) if goal.may_join else found
    return with_own_topics(found, np.array(goal.repeated), goal.most) if goal.repeated else found


def describer_of(units: Units) -> Describer:
    sentences = units.sentences
    vectors = sentences.vectors if sentences.embedder.name == TRAINED else None
    documents = [one.document for one in sentences.features]
    return Describer(documents, sentences.terms, vectors)


@dataclass(frozen=True)
class Applier:
    """The same stages for one new document at a time, with nothing learnt from it. It pickles."""

    topics: LearnedTopics
    embedder: Embedder
    describe: Describe | None = Describer.describe

    def outline(self, document: Document, cells: Sequence[Cell] = ()) -> Outline:
        """`cells` are the document's, where the topics are a checklist's."""
        features = extract(document, self.embedder)
        if not features.terms.is_content.any():
            return without_topics(document)
        topics, parameters = self.topics, self.topics.parameters
        units, seeds = self._seeded(make_units([features], self.embedder), cells)
        labelling = Labelling.without_topics(len(units))
        if topics.names:
            scoring = topics.scoring(units, seeds.boundaries, seeds.prior)
            labelling = label(scoring, seeds.weights, seeds.allowed)
        found = assign_given(units, labelling, seeds, parameters.confidence, topics.same_order)
        return outline_documents(found, describer_of(units), self.describe)[0]

    def _seeded(self, units: Units, cells: Sequence[Cell]) -> tuple[Units, Seeds]:
        topics, parameters = self.topics, self.topics.parameters
        listed = None
        if topics.checklist:
            listed = Checklist(topics.checklist, [cells], topics.is_legal)
            units = listed.cut(units)
        boundaries = boundary_odds(units, parameters.boundary)
        if listed and listed.is_legal:
            return units, listed.seed(units, boundaries, parameters)
        nothing = np.zeros((len(units), len(topics.names)), np.float32)
        weights = parameters.templated if topics.is_template else parameters.applied
        seeds = Seeds(nothing, nothing, boundaries, weights)
        return units, listed.bound(units, seeds) if listed else seeds
