"""Fitting the confidence of a finished alignment."""

from collections.abc import Sequence

import numpy as np

from topicalign.alignment.auto.assignment import confidence_evidence
from topicalign.alignment.auto.hmm.labelling import decode
from topicalign.alignment.auto.parameters import ChainWeights, Parameters
from topicalign.numeric.regression import Linear
from training.alignment.chains import Discovering, Given
from training.alignment.fitting import Rows, fit_linear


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
