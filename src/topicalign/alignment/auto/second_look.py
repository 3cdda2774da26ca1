"""Searching a whole document, sentence by sentence, for what it seems to lack."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.units import CENTRING, Sentences
from topicalign.alignment.auto.vectors import unit_length
from topicalign.alignment.auto.weights import Evidence, probability, weigh
from topicalign.alignment.findings import Absence
from topicalign.arrays import Floats, Ints

# From this probability that the subject is there, the verdict is "mentioned", not "missing".
MENTIONED_FROM = 0.5
# How much a topic's keywords count beside its meaning, in the choice of the nearest sentence.
KEYWORD_WEIGHT = 0.6
# Shorter sentences, in distinct words, are marked down: they match by accident.
FULL_SENTENCE = 6
BLOCK = 4096


@dataclass(frozen=True)
class Targets:
    """What is searched for, a row each. The rows of `keywords`, over stems, sum to 1 at most.

    `support` is the share of documents that have the target, and `extent` its usual share of one.
    """

    directions: Floats
    subjects: Floats
    keywords: sparse.csr_array
    support: Floats
    extent: Floats


@dataclass(frozen=True)
class Search:
    """For each target, the best that any sentence of one document reached."""

    nearest: Ints
    meaning: Floats
    subject: Floats
    keywords: Floats
    excess: Floats
    n_sentences: int


def search(sentences: Sentences, document: int, targets: Targets, homes: Ints) -> Search:
    """`homes` gives, for each sentence of the document, the target that it belongs to."""
    first, end = sentences.terms.bounds[document : document + 2].tolist()
    mean = CENTRING * sentences.vectors[first:end].mean(axis=0)
    starts = range(first, end, BLOCK)
    blocks = [
        _search_block(
            sentences, slice(at, min(at + BLOCK, end)), mean, targets, homes[at - first :]
        )
        for at in starts
    ]
    rows, values = (np.array(part) for part in zip(*blocks, strict=True))
    block = values[:, 0].argmax(axis=0)
    nearest = rows[block, np.arange(len(block))] + BLOCK * block
    _, meaning, subject, keywords, excess = values.max(axis=0)
    return Search(nearest, meaning, subject, keywords, excess, end - first)


def _search_block(
    sentences: Sentences, rows: slice, mean: Floats, targets: Targets, homes: Ints
) -> tuple[Ints, Floats]:
    vectors, uses = sentences.vectors[rows], sentences.terms.counts[rows].sign()
    lengths = np.minimum(np.diff(uses.indptr) / FULL_SENTENCE, 1).astype(np.float32)
    trust = np.where(sentences.is_heading[rows], vectors.any(axis=1), lengths)[:, None]
    meaning = unit_length(vectors - mean) @ targets.directions.T * trust
    keywords = (uses @ targets.keywords.T).toarray()
    # A sentence that its own topic explains better is no sign of another.
    own = np.take_along_axis(meaning, homes[: len(meaning), None], axis=1)
    excess = (meaning - np.maximum(own, 0)) * trust - (1 - trust)
    overall = meaning + KEYWORD_WEIGHT * keywords + trust
    measures = (overall, meaning, vectors @ targets.subjects.T * trust, keywords, excess)
    return overall.argmax(axis=0), np.array([measure.max(axis=0) for measure in measures])


def presence_evidence(found: Search, targets: Targets) -> Evidence:
    yield "meaning", found.meaning
    yield "subject", found.subject
    yield "keywords", found.keywords
    yield "excess", found.excess
    yield "support", targets.support
    yield "extent", np.log(targets.extent)
    yield "length", np.full(len(found.meaning), np.log(found.n_sentences))


def absences(found: Search, targets: Targets) -> Iterator[Absence]:
    present = probability(weigh("presence", presence_evidence(found, targets)))
    for chance, row in zip(present.tolist(), found.nearest.tolist(), strict=True):
        mentioned = chance >= MENTIONED_FROM
        yield Absence(mentioned, round(chance if mentioned else 1 - chance, 3), (row, row + 1))
