"""Fitting which documents the scorer knows, and how a checklist claims the topics of the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.checklist import legal_evidence
from topicalign.alignment.auto.seeding.seeds import one_hot
from topicalign.numeric.regression import Linear
from training.alignment import chains
from training.alignment.cases import UNKNOWN, Case
from training.alignment.fitting import Rows, fit_linear

LEGAL = ("contract", "policy")
_GATE_WEIGHT = 10.0  # a contract that goes unsearched may pass a gate with an absent clause


def fit_legal(cases: Sequence[Case]) -> Linear:
    rows = []
    for case in cases:
        is_legal = case.group.genre in LEGAL
        weight = _GATE_WEIGHT if is_legal else 1.0
        evidence = legal_evidence([one.document for one in case.features])
        rows.append(Rows.picked(evidence, [0], np.array([is_legal]), weight))
    return fit_linear(rows)


def fit_claims(
    runs: Sequence[chains.Discovering], parameters: Parameters
) -> tuple[Parameters, list[chains.Given]]:
    """The parameters with the models of claims, and the cases as those seed them."""
    claimed, answers = [], []
    for run in runs:
        checklist, named = chains.checklist_for(run.case)
        claims = checklist.name_matching(run.case.units, run.boundaries, parameters)
        meanings = run.case.meanings(one_hot(claims.rows, claims.rows.max() + 1))
        where = np.nonzero(np.outer(meanings != UNKNOWN, np.ones(len(named))))
        sizes = np.bincount(claims.rows, run.case.units.shares) / run.case.units.n_documents
        right = meanings[where[0]] == named[where[1]]
        answers.append((where, right, sizes[where[0]]))
        claimed.append((run, claims, named))
    pairs = [(claims, answer) for (_, claims, _), answer in zip(claimed, answers, strict=True)]
    claim = fit_linear([Rows.picked(claims.evidence(), *answer) for claims, answer in pairs])
    contested = [
        Rows.picked(claims.competition_evidence(claim), *answer) for claims, answer in pairs
    ]
    parameters = replace(parameters, claim=claim, settlement=fit_linear(contested))
    return parameters, [
        chains.from_seeds(run.case, claims.seeds(run.boundaries, parameters), named)
        for run, claims, named in claimed
    ]
