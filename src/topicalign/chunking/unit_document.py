"""A document whose sentences are the units, which is what the search cuts."""

from dataclasses import replace
from itertools import chain

import numpy as np

from topicalign.documents.document import Document
from topicalign.numeric.arrays import Ints


def sentence_ranges(document: Document, bounds: Ints) -> tuple[Ints, Ints]:
    """The first and the end of the sentences that each stretch between `bounds` touches."""
    return _touched(_spans(document), bounds)


def _spans(document: Document) -> Ints:
    return np.fromiter(chain.from_iterable(document.sentences), np.int64).reshape(-1, 2)


def _touched(spans: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    starts, ends = spans.T
    last = starts.searchsorted(bounds[1:])
    return np.minimum(ends.searchsorted(bounds[:-1], side="right"), last), last


def refine(document: Document, bounds: Ints) -> Document:
    """Make each stretch between `bounds` a sentence. One that holds no body text is empty."""
    old = _spans(document)
    if len(old) and np.array_equal(old[1:, 0], bounds[1:-1]):
        return document
    first, end = _touched(old, bounds)
    filled = first < end
    starts, stops = bounds[:-1].copy(), bounds[:-1].copy()
    starts[filled] = np.maximum(bounds[:-1][filled], old[first[filled], 0])
    stops[filled] = np.minimum(bounds[1:][filled], old[end[filled] - 1, 1])
    new = (np.searchsorted(bounds[:-1], old[:, 0], side="right") - 1).tolist()
    return replace(
        document,
        sentences=tuple(zip(starts.tolist(), stops.tolist(), strict=True)),
        paragraph_starts=tuple(dict.fromkeys(new[s] for s in document.paragraph_starts)),
        headings=tuple(replace(h, sentence=new[h.sentence]) for h in document.headings),
        clauses=tuple(replace(c, sentence=new[c.sentence]) for c in document.clauses),
        turns=tuple(replace(t, sentence=new[t.sentence]) for t in document.turns),
    )
