"""Fit the chance that two of `align`'s rows say the same. Usage: python -m training.repeats

Line n of `rerank/labels/grids.jsonl` is a grid that `align` made of whole folder n, with the pairs
of rows that a model labelled as `repeats`. A cell is [start, end, sentence, topic], or null where
the row is missing.
"""

import json
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from topicalign.alignment.rows.repeats import Shown, Sketch, repeat_evidence
from topicalign.numeric.weights import write_weights
from training.alignment.fitting import Rows, fit_linear
from training.rerank.folders import LABELS, Folder, whole_folders

FOLDS = 4


def pairs_of(folder: Folder, grid: dict) -> Rows:
    """Each subtopic, with each row before it."""
    rows = []
    for label, cells in grid["rows"]:
        own = zip(folder.documents, cells, strict=True)
        rows.append(Sketch(label, [c and Shown(d.text[c[0] : c[1]], *c[2:]) for d, c in own]))
    first, is_repeat = grid["topics"], np.zeros((len(rows), len(rows)), bool)
    for one, other in grid["repeats"]:
        is_repeat[one, other] = is_repeat[other, one] = True
    earlier = np.tri(len(rows), k=-1, dtype=bool)[first:]
    return Rows.picked(repeat_evidence(rows, first), earlier, is_repeat[first:][earlier], 1.0)


def cross_validate(grids: Sequence[Rows]) -> None:
    found, true = [], []
    for fold in range(FOLDS):
        model = fit_linear([pairs for at, pairs in enumerate(grids) if at % FOLDS != fold])
        found += [model.odds(pairs.evidence.items()) > 0 for pairs in grids[fold::FOLDS]]
        true += [pairs.answers for pairs in grids[fold::FOLDS]]
    found, true = np.concatenate(found), np.concatenate(true)
    print(f"Found {true[found].sum()} of {true.sum()} repeats, and {(~true[found]).sum()} others")


def main() -> None:
    lines = map(json.loads, (LABELS / "grids.jsonl").read_bytes().splitlines())
    grids = [pairs_of(*pair) for pair in zip(whole_folders(), lines, strict=True)]
    write_weights(fit_linear(grids).weights, files("topicalign.alignment.rows"))
    cross_validate(grids)


if __name__ == "__main__":
    main()
