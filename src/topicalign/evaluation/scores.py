"""Which metrics score each task."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean

import numpy as np

from topicalign.evaluation import metrics
from topicalign.evaluation.gold import Labelled

Scores = dict[str, float]


def boundary_scores(gold: Labelled, found: Sequence[int]) -> Scores:
    """`found` is the number of sentences in each segment."""
    from topicalign.features.tokens.counts import (
        count_terms,  # loads numba, which the metrics do not need
    )

    terms = count_terms(gold.document)
    before = np.concatenate([[0], np.cumsum(terms.counts)])[terms.offsets].tolist()

    def in_words(sizes: Sequence[int]) -> list[int]:
        spans = pairwise(accumulate(sizes, initial=0))
        return [words for first, end in spans if (words := before[end] - before[first])]

    return {
        "pk": metrics.pk(gold.sizes, found),
        "window_diff": metrics.window_diff(gold.sizes, found),
        "word_pair_error": (
            metrics.word_pair_error(in_words(gold.sizes), in_words(found)) if before[-1] else 0.0
        ),
        "count_ratio": len(found) / len(gold.sizes),
    }


def alignment_scores(gold: Sequence[Labelled], found: Sequence[Labelled]) -> Scores:
    truth = [label for item in gold for label in item.sentence_labels()]
    guess = [label for item in found for label in item.sentence_labels()]
    owners = [item.document.id for item in gold for _ in item.document.sentences]
    return {
        "nmi": metrics.nmi(truth, guess),
        "link_f1": metrics.link_f1(truth, guess, documents=owners),
        "label_error": metrics.label_error(truth, guess),
        **mean_scores(boundary_scores(a, b.sizes) for a, b in zip(gold, found, strict=True)),
    }


def sharing_scores(gold: Sequence[Labelled], pairs: Iterable[tuple[str, str]]) -> Scores:
    """`pairs` are the ids of documents found to share. Each gold document has one topic."""
    position = {item.document.id: number for number, item in enumerate(gold)}
    truth = [item.sentence_labels()[0] for item in gold]
    found = [(position[first], position[second]) for first, second in pairs]
    return {
        "document_pair_error": metrics.document_pair_error(truth, found),
        "document_pair_f1": metrics.document_pair_f1(truth, found),
    }


def mean_scores(each: Iterable[Mapping[str, float]]) -> Scores:
    rows = list(each)
    return {name: fmean(row[name] for row in rows) for name in rows[0]}
