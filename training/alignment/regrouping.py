"""Fitting the split and merge moves, on topics that were seeded too coarse and too fine."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from topicalign.alignment.auto.hmm.refinement import refine
from topicalign.alignment.auto.hmm.split_merge import best_splits, merge_evidence, split_evidence
from topicalign.alignment.auto.parameters import Parameters
from training.alignment.cases import UNKNOWN, Case
from training.alignment.chains import Discovering, with_shift
from training.alignment.fitting import Rows, fit_linear, fit_perceptron

# Added to the log odds of the affinity at which passages join.
SHIFTS = (-0.9, 0, 0.9, 1.6)


def fit_regrouping(cases: Sequence[Case], parameters: Parameters) -> Parameters:
    merges, splits, runs = [], [], (Discovering(case, parameters) for case in cases)
    for run, shift in product(runs, SHIFTS):
        case, seen = run.case, run.collection.seen
        seeds = run.seeds(with_shift(parameters, shift))
        if not seeds.members.size:
            continue
        members = refine(run.collection, replace(seeds, regroup=None, limit=None)).members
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
