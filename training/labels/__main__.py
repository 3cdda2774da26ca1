"""Fit what chooses the rows' labels, and write its weights."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

from threadpoolctl import threadpool_limits

import topicalign as ta
from topicalign.alignment.labels.lexicon import Chunker, LabelModel, Lexicon
from topicalign.numeric.weights import write_weights
from training import corpora
from training.labels.chunker import fit_chunker
from training.labels.lexicon import count_lexicon
from training.labels.ranker import fit_ranker, load_grades
from training.labels.rows import hidden_sections, marked_topics
from training.rerank import folders

CORPORA = ("agreements", "articles", "contracts-labelled", "papers", "policies")
LONGEST = 60_000  # characters, of a document whose sections are learnt from


@cache
def documents() -> tuple[list[ta.Document], list[ta.Document]]:
    """Two thirds to count, and a third to hide the headings of. None is in a graded folder."""
    files = (*folders.parts(), folders.LABELS / "whole.jsonl")
    records = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    graded = {document.get("id") for record in records for document in record["documents"]}
    thirds = [], []
    for example in (example for corpus in CORPORA for example in corpora.examples(corpus)):
        if example.document.id not in graded:
            thirds[zlib.crc32(example.document.id.encode()) % 3 == 0].append(example.document)
    return thirds


def phrases(hidden: Sequence[ta.Document], lexicon: Lexicon) -> Chunker:
    cases = [hidden_sections(document) for document in hidden if len(document.text) < LONGEST]
    cases += [marked_topics(f) for part in folders.parts() for f in folders.load_folders(part)]
    Random(0).shuffle(cases)
    return fit_chunker(cases, lexicon)


def write_model(model: LabelModel, folder: Path) -> None:
    weights = asdict(model.lexicon) | asdict(model.chunker)
    weights["entries"] = " ".join(model.lexicon.entries)
    weights |= {"salience": model.chunker.salience.weights, "ranker": model.ranker.weights}
    write_weights(weights, folder)


def main() -> None:
    lexicon = corpora.kept("labels-lexicon", lambda: count_lexicon(documents()[0]))
    chunker = corpora.kept("labels-chunker", lambda: phrases(documents()[1], lexicon))
    ranker = fit_ranker(load_grades(), lexicon, chunker)
    write_model(LabelModel(lexicon, chunker, ranker), files("topicalign.alignment.labels"))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
