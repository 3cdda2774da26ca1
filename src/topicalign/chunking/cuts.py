"""Where one document was cut, as plain data."""

from dataclasses import dataclass

import numpy as np

from topicalign.chunking.budget import Budget
from topicalign.chunking.context import Contexts
from topicalign.documents.document import Document
from topicalign.features.keywords import segment_keywords
from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Ints


@dataclass(frozen=True)
class Cuts:
    """Chunk `k` is the text from `bounds[k]` to `bounds[k + 1]`; the lists have an item a chunk.

    `by_topic` says whether the chunk would start there without size limits.
    """

    bounds: Ints
    keywords: list[tuple[str, ...]]
    contexts: list[str]
    by_topic: list[bool]


def cut_before(starts: Ints, document: Document, terms: Terms, budget: Budget) -> Cuts:
    """The cuts before these sentences, where no size limit had a say."""
    positions = [0, *(document.sentences[start][0] for start in starts[1:].tolist())]
    contexts = Contexts(document, budget)
    return Cuts(
        np.array([*positions, len(document.text)]),
        segment_keywords(terms, starts),
        [contexts.at(position)[0] for position in positions],
        [True] * len(positions),
    )
