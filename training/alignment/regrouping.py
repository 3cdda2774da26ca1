"""Fitting the split and merge moves, on topics that were seeded too coarse and too fine."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicalign.alignment.auto.hmm.refinement import refine
from topicalign.alignment.auto.hmm.split_merge import best_splits, merge_evidence, split_evidence
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.discovery import Discovery
from training.alignment.cases import UNKNOWN
from training.alignment.chains import Discovering
from training.alignment.fitting import Rows, fit_linear, fit_perceptron

DETAILS = (0.4, 1, 2.5, 5)


def fit_regrouping(runs: Sequence[Discovering], parameters: Parameters) -> Parameters:
    merges, splits = [], []
    for run, detail in ((run, d) for run in runs if run.case.is_large for d in DETAILS):
        case, seen = run.case, run.collection.seen
        seeds = Discovery(detail=detail).grouped(
            case.units, run.matches, run.boundaries, parameters
        )
        members = refine(run.collection, replace(seeds, regroup=None)).members
        meanings = case.meanings(members)
        told = (meanings != UNKNOWN)[:, None] & (meanings != UNKNOWN)
        if len((where := np.nonzero(np.triu(told, 1)))[0]):
            same = meanings[where[0]] == meanings[where[1]]
            merges.append(
                Rows.picked(merge_evidence(seen, members), where, same, len(same) ** -0.7)
            )
        if tried := best_splits(seen, members):
            earlier, later = (
                case.meanings(
                    np.column_stack([np.bincount(p, minlength=len(members)) for p in parts])
                )
                for parts in zip(*((split.earlier, split.later) for split in tried), strict=True)
            )
            at = np.flatnonzero((earlier != UNKNOWN) & (later != UNKNOWN))
            differ = (earlier != later)[at]
            splits.append(Rows.picked(split_evidence(seen, tried), at, differ, len(tried) ** -0.5))
    fitted = replace(
        parameters.regrouping, merge=fit_perceptron(merges, 6), split=fit_linear(splits)
    )
    return replace(parameters, regrouping=fitted)
