"""Fitting what is said of a finished alignment: its confidence and its verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from topicalign.alignment.auto import pipeline
from topicalign.alignment.auto.assignment import confidence_evidence
from topicalign.alignment.auto.coverage import verdicts
from topicalign.alignment.auto.coverage.outlines import searches, with_unmatched
from topicalign.alignment.auto.coverage.second_look import Search
from topicalign.alignment.auto.hmm.labelling import decode
from topicalign.alignment.auto.learned import learn_topics
from topicalign.alignment.auto.parameters import ChainWeights, Parameters
from topicalign.alignment.auto.seeding.seeds import one_hot
from topicalign.alignment.keywords import members_of
from topicalign.numeric.regression import Linear
from training.alignment.cases import UNKNOWN
from training.alignment.chains import Discovering, Given
from training.alignment.fitting import Rows, fit_linear
from training.alignment.labelled import is_listed


def fit_confidence(
    runs: Sequence[Discovering], given: Sequence[tuple[Given, ChainWeights]], parameters: Parameters
) -> Linear:
    """One calibration for found, given and saved topics alike."""
    finished = []
    for run in runs:
        seeds, labelling, _ = run.run(parameters)
        finished.append((run.case, seeds, labelling, run.case.meanings(labelling.members)))
    finished += [(g.case, g.seeds, g.labeller(weights), g.meanings) for g, weights in given]
    rows = []
    for case, seeds, labelling, meanings in finished:
        topics = decode(case.units, labelling)
        right, told = case.rightness(topics, meanings)
        if len(meanings) and len(at := np.flatnonzero(told)):
            evidence = confidence_evidence(case.units, labelling, seeds, topics)
            rows.append(Rows.picked(evidence, at, right[at], len(at) ** -0.5))
    return fit_linear(rows)


class Lacking:
    """A search, with the gold answers for the targets whose meaning is listed."""

    def __init__(
        self, run: Discovering, search: Search, meanings: np.ndarray, n_topics: int
    ) -> None:
        case, self.search = run.case, search
        self.gold = case.gold[case.owners == search.document]
        self.meanings = meanings[search.wanted]
        # Where a label was cut into several topics, the gold cannot tell which a document has.
        # But a topic that most documents have is taken to stand for its whole label.
        held = meanings[search.homes[search.homes < n_topics]]
        is_whole = search.targets.support[search.wanted] >= 0.5
        trusted = np.array([*map(is_listed, case.labels), False])[self.meanings]
        self.told = trusted & (is_whole | ~np.isin(self.meanings, held))
        self.weight = (self.told.sum() * len(case.features) + 1.0) ** -0.3

    def sentence_rows(self, evidence, sentences: np.ndarray, columns: np.ndarray) -> Rows:
        at = np.flatnonzero(self.told[columns] & (self.gold[sentences] != UNKNOWN))
        right = self.gold[sentences] == self.meanings[columns]
        return Rows.picked(evidence, at, right[at], self.weight)

    def screen_rows(self) -> Rows:
        rows = self.search.nearest, np.arange(len(self.meanings))
        return self.sentence_rows(self.search.sentence_evidence(*rows), *rows)

    def mention_rows(self, parameters: Parameters) -> Iterator[Rows]:
        if listed := verdicts.shortlist(self.search, verdicts.screen_odds(self.search, parameters)):
            yield self.sentence_rows(listed.evidence(self.search), listed.sentences, listed.columns)

    def absence_rows(self, parameters: Parameters) -> Rows:
        odds = verdicts.best_mentions(self.search, parameters)[1]
        at, evidence = (
            np.flatnonzero(self.told & (odds <= 0)),
            verdicts.absence_evidence(self.search, odds),
        )
        return Rows.picked(evidence, at, ~np.isin(self.meanings[at], self.gold), self.weight)


def lacking_in(run: Discovering, parameters: Parameters) -> Iterator[Lacking]:
    units, found = run.case.units, run.run(parameters)[2]
    describer = pipeline.describer_of(units)
    described = describer.describe(members_of(units.by_sentence(found.topics), found.n_topics))
    topics = learn_topics(run.collection, found, described, None, parameters)
    targets = with_unmatched(topics.targets(units.sentences.terms.stems), found, describer)
    meanings = run.case.meanings(one_hot(found.rows, found.n_rows))
    every = (Lacking(run, s, meanings, found.n_topics) for s in searches(found, targets))
    return (lacking for lacking in every if lacking.told.any())


def fit_verdicts(runs: Sequence[Discovering], parameters: Parameters) -> Parameters:
    cases = [lacking for run in runs for lacking in lacking_in(run, parameters)]
    parameters = replace(parameters, screen=fit_linear([case.screen_rows() for case in cases]))
    mention = fit_linear([rows for case in cases for rows in case.mention_rows(parameters)])
    parameters = replace(parameters, mention=mention)
    return replace(parameters, absence=fit_linear([c.absence_rows(parameters) for c in cases]))
