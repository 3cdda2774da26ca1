"""Fitting the ranking of candidates to model-labelled grades.

A line of `grades.jsonl` names a folder of `training/rerank/labels` by its file and line, and holds
rows of it. A row has its `spans`, and spans that word its candidates: `good` ones, `fair` ones
that are well formed but broad or partial, and `bad` ones that are fragments or wrong. A span is a
document, a start and an end. The rows are `align`'s, or the passages marked for one query.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from topicalign.alignment.labels.candidates import Excerpts, shortlist
from topicalign.alignment.labels.evidence import label_evidence
from topicalign.alignment.labels.lexicon import Chunker, Lexicon
from topicalign.numeric.regression import Linear
from training.alignment.fitting import Rows, fit_linear
from training.labels.rows import Case, as_foreign, sentences_in
from training.rerank.folders import LABELS, load_folders

GRADES = Path(__file__).parent / "grades.jsonl"
BAD, FAIR, GOOD = range(3)
FOREIGN_WEIGHT = 0.2


@dataclass(frozen=True)
class Graded:
    """Each of the case's rows has a grade for some wordings."""

    case: Case
    grades: list[dict[str, int]]


def wording(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def load_grades() -> list[Graded]:
    folders, graded = cache(lambda name: load_folders(LABELS / f"{name}.jsonl")), []
    for record in map(json.loads, GRADES.read_bytes().splitlines()):
        documents = folders(record["file"])[record["line"]].documents
        rows = [list(sentences_in(documents, row["spans"])) for row in record["rows"]]
        grades = [
            {
                wording(documents[number].body[start:end]): grade
                for grade, name in enumerate(("bad", "fair", "good"))
                for number, start, end in row[name]
            }
            for row in record["rows"]
        ]
        graded.append(Graded(Case(documents, rows, []), grades))
    return graded


def fit_ranker(graded: Sequence[Graded], lexicon: Lexicon, chunker: Chunker) -> Linear:
    """An ordinal regression. Its odds are those of a label that is fair or good."""
    rows = []
    for one in graded:
        excerpts = one.case.read(lexicon)
        rows += _rows(excerpts, one.grades, chunker, 1)
        rows += _rows(as_foreign(excerpts), one.grades, chunker, FOREIGN_WEIGHT)
    weights = dict(fit_linear(rows).weights)
    del weights["strict"]
    return Linear(weights)


def _rows(
    excerpts: Excerpts, grades: Sequence[dict[str, int]], chunker: Chunker, weight: float
) -> Iterator[Rows]:
    if not len(excerpts.spans[0]):
        return
    listed = shortlist(excerpts, chunker)
    evidence = dict(label_evidence(listed))
    labels = (wording(listed.label(at)) for at in range(len(listed.rows)))
    given = np.array(
        [grades[r].get(label, -1) for r, label in zip(listed.rows, labels, strict=True)]
    )
    at = np.flatnonzero(given >= BAD)
    for least in FAIR, GOOD:
        named = evidence | {"strict": np.float32(least == GOOD)}
        yield Rows.picked(named.items(), at, given[at] >= least, weight)
