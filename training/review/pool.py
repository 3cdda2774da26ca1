"""All the labelled passages as one matrix of n-grams, and one of marks."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicalign.review.ngrams import Vocabulary
from topicalign.review.runs import Runs
from training.review.labelled import Labelled


def counts_of(texts: Sequence[str], vocabulary: Vocabulary) -> sparse.csr_array:
    """A row a text, and a column for each n-gram of the vocabulary."""
    bags = vocabulary.bags(Runs(texts))
    known = bags.counts[:, np.count_nonzero(bags.ids < 0) :]
    entries = known.data, bags.ids[bags.ids >= 0][known.indices].astype(np.int32), known.indptr
    return sparse.csr_array(entries, (len(texts), len(vocabulary)))


def bag_of(counts: sparse.csr_array, row: int) -> np.ndarray:
    entries = slice(counts.indptr[row], counts.indptr[row + 1])
    return np.repeat(counts.indices[entries], counts.data[entries].astype(int))


class Pool:
    """`right` and `typical` are passages by `topics`. `owner` is each passage's document."""

    def __init__(self, documents: Sequence[Labelled], vocabulary: Vocabulary) -> None:
        self.documents = documents
        self.topics = list(dict.fromkeys(topic for d in documents for topic in d.right))
        self.column = {topic: at for at, topic in enumerate(self.topics)}
        sizes = [len(d.passages) for d in documents]
        self.starts = np.cumsum([0, *sizes])
        self.owner = np.repeat(np.arange(len(documents)), sizes)
        blocks = [counts_of(d.passages.texts[: len(d.passages)], vocabulary) for d in documents]
        self.counts = sparse.vstack(blocks, format="csr")
        self.right, self.typical = np.zeros((2, sum(sizes), len(self.topics)), bool)
        for start, document in zip(self.starts, documents, strict=False):
            for topic, rows in document.right.items():
                self.right[start + rows, self.column[topic]] = True
                self.typical[start + document.typical[topic], self.column[topic]] = True

    def rows_of(self, chosen: Sequence[bool]) -> np.ndarray:
        return np.flatnonzero(np.array(chosen)[self.owner])

    def rarity(self) -> np.ndarray:
        uses = np.bincount(self.counts.indices, minlength=self.counts.shape[1])
        return np.log(len(self.owner) / (uses + 20)).astype(np.float32)
