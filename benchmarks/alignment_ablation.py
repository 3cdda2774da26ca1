"""The alignment pipeline with one stage at a time left out. Nothing is refitted.

Run: python benchmarks/alignment_ablation.py
"""

from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import patch

import alignment_contracts
import alignment_data as data
import numpy as np
from alignment import mean_scores, ours
from measuring import print_table
from threadpoolctl import threadpool_limits

from topicalign.alignment.auto.hmm.labelling import Labelling
from topicalign.alignment.auto.parameters import shipped_parameters
from topicalign.numeric.regression import Linear

SHIPPED = shipped_parameters()


def with_parameters(**parts):
    changed = replace(SHIPPED, **parts)
    return patch("topicalign.api.auto_alignment.shipped_parameters", lambda: changed)


def seeds_as_they_are(_, seeds):
    beliefs = np.column_stack([seeds.members, 1 - seeds.members.sum(axis=1)])
    return Labelling(np.zeros_like(seeds.members), beliefs)


# A model that is left out gives way to the plainest stand-in that keeps the next stage running.
LEFT_OUT = {
    "Nothing": nullcontext(),
    "Boundary model: layout alone": with_parameters(
        boundary=Linear({"sentence": -1.5, "subsection": 4, "section": 6, "bias": -1})
    ),
    "Match model: one cosine": with_parameters(match=Linear({"meaning": 8, "bias": -2.5})),
    "Consensus": with_parameters(
        consensus=Linear({"match": 1, "across": 3, "unbroken": 6, "bias": -3})
    ),
    "Hidden Markov model": patch("topicalign.alignment.auto.pipeline.refine", seeds_as_they_are),
    "Split and merge": patch("topicalign.alignment.auto.hmm.refinement.REGROUPINGS", 0),
    "Subsections' topics": patch(
        "topicalign.alignment.auto.assignment.with_subsections", lambda _, topics: topics
    ),
}


def figures():
    return [
        alignment_contracts.discovered(4)[0],
        mean_scores(ours, 4)[2],
        mean_scores(ours, None)[0],
        mean_scores(ours, None, data.bare)[0],
    ]


def main():
    rows = []
    for name, change in LEFT_OUT.items():
        with change:
            rows.append([name, *figures()])
    measures = ["4 contracts, link F1", "4 documents, link F1", "All, NMI", "All on one line, NMI"]
    print_table(["Left out", *measures], rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
