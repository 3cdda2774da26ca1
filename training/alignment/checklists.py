"""Fitting which documents a checklist's cells bind, and how its names find their extents."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from topicalign.alignment.auto.boundaries import boundary_odds
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.checklist import Checklist, are_legal, legal_evidence
from topicalign.alignment.auto.seeding.name_matching import NameMatching, found_rows
from topicalign.alignment.auto.seeding.seeds import one_hot
from topicalign.checklists.topic import ListedTopic
from topicalign.numeric.regression import Linear
from topicalign.review.verdict import Reviewer
from training.alignment import chains
from training.alignment.cases import UNKNOWN, Case
from training.alignment.fitting import Rows, fit_linear, fit_perceptron
from training.alignment.groups import Group
from training.alignment.labelled import is_listed

_LEGAL, _PROSE = ("contract", "policy"), ("article", "paper")
_GATE_WEIGHT = 10.0  # a contract that goes unsearched may pass a gate with an absent clause
_LOOSE = tomllib.loads(Path(__file__).with_name("loose_names.toml").read_text(encoding="utf-8"))
_LOOSE_SHARE = 0.3
# The share of a group's subjects that its checklist names, and how many foreign ones it adds.
_CHECKLISTS = ((1, 0), (1, 0), (1, 0), (1, 2), (1, 2), (0.4, 2), (0.2, 1), (0, 1))
_PAIRS = 1500


def fit_legal(cases: Sequence[Case]) -> Linear:
    rows = []
    for case in (case for case in cases if case.group.genre in (*_LEGAL, *_PROSE)):
        is_legal = case.group.genre in _LEGAL
        weight = _GATE_WEIGHT if is_legal else 1.0
        evidence = legal_evidence([one.document for one in case.features])
        rows.append(Rows.picked(evidence, [0], np.array([is_legal]), weight))
    return fit_linear(rows)


@dataclass(frozen=True)
class Listed:
    """A case with a checklist, and the label that each of its names `means`."""

    case: Case
    checklist: Checklist
    matching: NameMatching
    means: np.ndarray

    def row_answers(self) -> tuple:
        """The pairs of a row and a name that the labels tell, their answers and weights."""
        rows, units = self.matching.rows, self.case.units
        meanings = self.case.meanings(one_hot(rows, rows.max() + 1))
        where = np.nonzero(np.outer(meanings != UNKNOWN, np.ones(len(self.means))))
        sizes = np.bincount(rows, units.shares) / units.n_documents
        return where, meanings[where[0]] == self.means[where[1]], sizes[where[0]]

    def unit_rows(self, parameters: Parameters) -> Rows:
        gold = self.case.gold_of(self.case.units)[0]
        units, names = np.nonzero(np.outer(gold != UNKNOWN, np.ones(len(self.means))))
        drawn = np.random.default_rng(0).permutation(len(units))[:_PAIRS]
        units, names = units[drawn], names[drawn]
        weights = np.sqrt(self.case.units.sizes[units])
        weights *= np.sqrt(len(self.means)) / max(weights.sum(), 1)
        evidence = self.checklist.evidence(self.matching, parameters)
        return Rows.picked(evidence, (units, names), gold[units] == self.means[names], weights)

    def given(self, parameters: Parameters) -> chains.Given:
        seeds = self.checklist.matched(self.matching, parameters)
        given = chains.from_seeds(self.case, seeds, self.means)
        # A contract's cell shows its clause anyway, so there an extent had better not overreach.
        return replace(given, miss=1) if self.case.group.genre in ("contract", "folder") else given


def with_a_broad_subject(group: Group, chance: Random) -> Group:
    """The longest subjects under one name, as the categories of a short checklist are."""
    sizes = Counter(line.label for text in group.texts for line in text if is_listed(line.label))
    longest = [label for label, _ in sizes.most_common(4) if label != "Introduction"]
    joined = chance.sample(longest, min(len(longest), 2))
    name = chance.choice(("/", " and ", ", ")).join(joined)
    texts = [[replace(x, label=name) if x.label in joined else x for x in t] for t in group.texts]
    return replace(group, texts=texts)


def listed(case: Case, others: Sequence[Case], parameters: Parameters, chance: Random) -> Listed:
    """With a checklist as users write them: some subjects left out, and some foreign."""
    share, n_foreign = chance.choice(_CHECKLISTS)
    names = [name for name in case.labels if is_listed(name) and chance.random() < share]
    is_legal = case.group.genre in _LEGAL
    foreign = [c for c in others if c.group.genre in (_PROSE if is_legal else _LEGAL)]
    foreign += [c for c in others if c.group.genre == "folder" != case.group.genre]
    for source in chance.choices(foreign, k=n_foreign or not names):
        names.append(chance.choice(list(filter(is_listed, source.labels)) or ["Introduction"]))
    names = list(dict.fromkeys(names))
    topics = [ListedTopic(name) for name in _worded(names, case, chance)]
    reviewer, documents = Reviewer(topics, rerank=False), [f.document for f in case.features]
    cells = list(map(reviewer.cells, documents))
    checklist = Checklist(topics, cells, are_legal(documents, parameters))
    boundaries = boundary_odds(case.units, parameters.boundary)
    rows = found_rows(case.units, boundaries, parameters)
    matching = checklist.name_matching(case.units, boundaries, rows)
    return Listed(case, checklist, matching, case.numbers_of(names))


def _worded(names: list[str], case: Case, chance: Random) -> list[str]:
    worded: list[str] = []
    for name in names:
        is_loose = name in case.labels and (
            name == "Introduction" or chance.random() < _LOOSE_SHARE
        )
        ways = [way for way in _LOOSE.get(name, ()) if is_loose and way not in (*names, *worded)]
        worded.append(chance.choice(ways or [name]))
    return worded


def fit_names(cases: Sequence[Listed], parameters: Parameters) -> Parameters:
    """Claims are for broad sections, so they learn nothing from contracts' and folders' clauses."""
    broad = (one for one in cases if one.case.group.genre in (*_PROSE, "policy"))
    pairs = [(one.matching, one.row_answers()) for one in broad]
    claim = fit_linear([Rows.picked(matching.evidence(), *answer) for matching, answer in pairs])
    contested = [Rows.picked(m.competition_evidence(claim), *answer) for m, answer in pairs]
    parameters = replace(parameters, claim=claim, settlement=fit_linear(contested))
    extent = fit_perceptron([one.unit_rows(parameters) for one in cases], hidden=16)
    return replace(parameters, extent=extent)
