"""Finding the topics of some documents when nobody has named them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from topicalign.alignment.auto import outlines
from topicalign.alignment.auto.learned import Solution, solution
from topicalign.alignment.auto.outlines import Assignment
from topicalign.alignment.auto.profiles import View, view, whitening
from topicalign.alignment.auto.refinement import refine, usual_order
from topicalign.alignment.auto.regrouping import regrouped
from topicalign.alignment.auto.seeds import MOST_TOPICS, Seeds, find_seeds, match_passages
from topicalign.alignment.auto.strays import join_twin_strays, with_strays
from topicalign.alignment.auto.units import Units, make_units
from topicalign.alignment.breaks import Break
from topicalign.alignment.findings import renumbered
from topicalign.alignment.keywords import rank_stems
from topicalign.alignment.naming import name_topics
from topicalign.checklists import checklist
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.segmentation.auto import find_starts


@dataclass(frozen=True)
class Goal:
    n_topics: int | None = None
    detail: float = 1.0
    same_order: bool = False


def discover(
    features: Sequence[Features], repeated: Sequence[bool], embedder: Embedder, goal: Goal
) -> Solution:
    """The documents are distinct and have words. `repeated` marks those given more than once."""
    if len(features) == 1:
        found = _alone(features[0], embedder, goal)
        return named_solution(found, fresh_view(found), goal)
    units = make_units(features, embedder)
    seeds = find_seeds(units, match_passages(units, goal.detail), goal.n_topics, goal.detail)
    return named_solution(*assign(units, seeds, np.array(repeated), goal), goal)


def assign(units: Units, seeds: Seeds, repeated: Bools, goal: Goal) -> tuple[Assignment, View]:
    most, is_count = goal.n_topics or MOST_TOPICS, goal.n_topics is not None
    if n_seeds := seeds.members.shape[1]:
        regroup = partial(regrouped, most=most, is_count=is_count, detail=goal.detail)
        refined = refine(units, seeds, goal.same_order, regroup=regroup)
        confidence = outlines.confidence(units, refined.labelling, refined.topics)
        topics = _shared_only(units, refined.placed)
    else:
        topics, confidence = np.full(len(units), -1), np.full(len(units), 0.9, np.float32)
    topics = with_strays(units, topics, seeds.groups)
    room = most - len(np.unique(topics[topics >= 0]))
    joined = join_twin_strays(units, topics, repeated, room, goal.same_order)
    confidence[(joined >= 0) & (topics < 0)] = 1
    strictness = refined.strictness if n_seeds else 0.0
    found = Assignment(units, _in_order(units, joined), confidence, strictness)
    return found, refined.seen if n_seeds else fresh_view(found)


def _alone(features: Features, embedder: Embedder, goal: Goal) -> Assignment:
    """One document's topics are its segments. Where those are too many, they have no topic."""
    starts = find_starts(features, detail=goal.detail)
    if goal.n_topics is not None and len(starts) > goal.n_topics:
        starts = find_starts(features, n_segments=goal.n_topics)
    breaks = np.zeros(len(features.vectors), np.int64)
    breaks[starts] = Break.SECTION
    units = make_units([features], embedder, breaks)
    numbers = np.arange(len(units))
    topics = numbers if len(units) <= checklist.MOST_TOPICS else -1 - numbers
    return Assignment(units, topics, np.ones(len(units), np.float32))


def _members(topics: Ints) -> Floats:
    return np.asarray(topics[:, None] == np.arange(topics.max() + 1), np.float32)


def fresh_view(found: Assignment) -> View:
    whitener = whitening(found.units, _members(found.topics))
    return view(found.units, whitener, found.units.counts.sign())


def _shared_only(units: Units, topics: Ints) -> Ints:
    """A topic that is left with one document is no topic."""
    support = units.covering(_members(topics)).sum(axis=0)
    return np.where(np.append(support, 0)[topics] > 1, topics, -1)


def _in_order(units: Units, topics: Ints) -> Ints:
    members = _members(topics)
    return renumbered(
        topics, [k for k in usual_order(units, members).tolist() if members[:, k].any()]
    )


def named_solution(found: Assignment, seen: View, goal: Goal) -> Solution:
    sentences, count = found.units.sentences, max(int(found.topics.max()) + 1, 0)
    documents = [one.document for one in sentences.features]
    ranked = rank_stems(sentences.terms, found.by_sentence, count)
    names = name_topics(documents, sentences.terms, found.by_sentence, ranked)
    return solution(found, seen, names, ranked, goal.same_order)
