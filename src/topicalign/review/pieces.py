"""The cross-encoder's pieces of words, and a vector for each, by which passages are shortlisted.

They know more of everyday language than the review model's stems, and no word is unknown to them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.numeric.weights import read_weights
from topicalign.review.model import Quantised, restored
from topicalign.review.ngrams import Bags
from topicalign.review.runs import ID_BYTES, Lexicon, Runs

FOLDER = Path(__file__).parent / "cross-encoder-1"
OPENING, SEPARATOR = 101, 102


@dataclass(frozen=True)
class PieceVectors:
    table: Quantised

    def embed(self, texts: Sequence[str] | Runs) -> Floats:
        """The unit sum of each text's distinct pieces."""
        ids, present = pieces_present(texts)
        return unit_length(present @ self.table.rows(ids))

    def embed_counts(self, counts: sparse.csr_array, words: list[str]) -> Floats:
        """The same for texts that are already counted, by `words` in lower case."""
        pieces, sizes = _pieces.ids(words)
        ids, columns = np.unique(pieces, return_inverse=True)
        entries = np.ones(len(columns), np.float32), columns, np.append(0, sizes.cumsum())
        spelling = sparse.csr_array(entries, (len(words), len(ids)))
        return unit_length(counts @ (spelling @ self.table.rows(ids)))


def pieces_present(texts: Sequence[str] | Runs) -> tuple[Ints, sparse.csr_array]:
    """The pieces that occur, and a matrix of ones: texts by those pieces."""
    runs = texts if isinstance(texts, Runs) else Runs(texts)
    bags = Bags.of(*runs.translated(_pieces), runs.n_texts)
    return bags.ids, bags.present


@Lexicon
def _pieces(runs: list[str]) -> Iterator[bytes]:
    """Runs are in lower case, so none spells the separator."""
    ids = piece_splitter()("[SEP]".join([*runs, ""]))
    ends, packed = np.flatnonzero(ids == SEPARATOR) * ID_BYTES, ids.astype(np.int64).tobytes()
    return (packed[last + ID_BYTES : end] for last, end in pairwise([-ID_BYTES, *ends.tolist()]))


@cache
def piece_splitter() -> Callable[[str], Ints]:
    return SubwordTokenizer.from_file(FOLDER / "tokenizer.json").ids


@cache
def stored_weights() -> dict[str, Any]:
    """One file holds the pieces' vectors and the judges."""
    return read_weights(FOLDER)


@cache
def load_piece_vectors() -> PieceVectors:
    vectors: PieceVectors = restored(PieceVectors, stored_weights(), "pieces")
    return vectors
