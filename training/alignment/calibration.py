"""The rows that confidence is fitted on, for found, given and saved topics alike."""

from collections.abc import Iterator

import numpy as np

from topicalign.alignment.auto.assignment import confidence_evidence
from topicalign.alignment.auto.hmm.labelling import Labelling, decode
from topicalign.alignment.auto.seeding.seeds import Seeds
from training.alignment.cases import Case
from training.alignment.fitting import Rows


def confidence_rows(
    case: Case, seeds: Seeds, labelling: Labelling, meanings: np.ndarray
) -> Iterator[Rows]:
    topics = decode(case.units, labelling)
    right, told = case.rightness(topics, meanings)
    if len(meanings) and len(at := np.flatnonzero(told)):
        evidence = confidence_evidence(case.units, labelling, seeds, topics)
        yield Rows.picked(evidence, at, right[at], len(at) ** -0.5)
