"""Fitting how a document is matched with a template: each group's first document stands for one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from topicalign.alignment.auto import pipeline
from topicalign.alignment.auto.matching.clauses import clause_evidence
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.template import Template
from topicalign.alignment.template_topics import TemplateTopics, template_topics
from training.alignment.cases import UNKNOWN, Case
from training.alignment.fitting import Rows, fit_perceptron
from training.alignment.labelled import is_listed
from training.alignment.saved_topics import Saved
from training.alignment.shapes import tucked

MOST_MATCHED = 2  # documents of a group


def templated(case: Case, parameters: Parameters) -> Iterator[Saved]:
    """A template with no titles has a topic for each of its labelled sections."""
    form = case.part(slice(1))
    if sum(bool(heading.title) for heading in form.features[0].document.headings) > 3:
        clauses = template_topics(form.features[0], None, 1)
    else:
        opens = np.flatnonzero(np.diff(form.gold, prepend=-9))
        clauses = TemplateTopics(opens, [""] * len(opens), [None] * len(opens))
    goal, seeding = pipeline.Goal(), Template(clauses)
    topics = pipeline.align_documents(
        form.features, case.embedder, seeding, goal, parameters
    ).topics
    middles = (clauses.starts + np.append(clauses.starts[1:], len(form.gold))) // 2
    meanings = [[*form.labels, None][label] for label in form.gold[middles]]
    for at in range(1, min(len(case.features), 1 + MOST_MATCHED)):
        new, chance = case.part(slice(at, at + 1)), Random(len(case.gold) + at)
        if case.group.genre != "digests" and chance.random() < 0.5:
            new = Case(replace(new.group, texts=[tucked(*new.group.texts, chance)]), case.embedder)
        yield Saved(topics, meanings, new)


def clause_rows(saved: Saved) -> Rows:
    """The pairs that the labels tell. Two unlisted headings may be synonyms."""
    case = saved.new
    gold, listed = case.gold_of(case.units)
    same = gold[:, None] == case.numbers_of(saved.meanings)
    known = np.outer(gold != UNKNOWN, [meaning is not None for meaning in saved.meanings])
    where = np.nonzero(known & (same | listed[:, None] | list(map(is_listed, saved.meanings))))
    weights = case.unit_weights[where[0]] / len(saved.meanings)
    evidence = clause_evidence(saved.scoring(), saved.topics.sizes, saved.topics.labels)
    return Rows.picked(evidence, where, same[where], weights)


def fit_clauses(cases: Sequence[Case], parameters: Parameters) -> tuple[Parameters, list[Saved]]:
    """The parameters with the model of clauses, and the cases as that matches them."""
    pairs = [saved for case in cases for saved in templated(case, parameters)]
    parameters = replace(parameters, clause=fit_perceptron(list(map(clause_rows, pairs)), 24))
    return parameters, [
        replace(one, topics=replace(one.topics, parameters=parameters, is_template=True))
        for one in pairs
    ]
