"""The cross-encoder's pieces of words, and a vector for each, by which passages are shortlisted.

They know more of everyday language than the review model's stems, and no word is unknown to them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.weights import read_weights
from topicalign.review.encoding import unit
from topicalign.review.model import Quantised, restored

FOLDER = Path(__file__).parent / "cross-encoder-1"
REMEMBERED = 1 << 14  # texts. Documents of one kind repeat each other's sentences


@dataclass(frozen=True)
class PieceVectors:
    table: Quantised

    def embed(self, texts: Sequence[str]) -> Floats:
        """The unit sum of each text's distinct pieces."""
        ids, present = pieces_present(texts)
        return unit(present @ self.table.rows(ids))


def pieces_present(texts: Sequence[str]) -> tuple[Ints, sparse.csr_array]:
    """The pieces that occur, and a matrix of ones: texts by those pieces."""
    pieces = list(map(piece_splitter(), texts))
    ids, columns = np.unique(np.concatenate(pieces), return_inverse=True)
    entries = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, pieces)])
    present = sparse.csr_array(entries, (len(texts), len(ids)))
    present.sum_duplicates()
    present.data[:] = 1
    return ids, present


@cache
def piece_splitter() -> Callable[[str], Ints]:
    # Imported late, since the experts' topics need no tokenizer.
    from topicalign.features.tokens.subwords import SubwordTokenizer

    return lru_cache(REMEMBERED)(SubwordTokenizer.from_file(FOLDER / "tokenizer.json").ids)


@cache
def stored_weights() -> dict[str, Any]:
    """One file holds the pieces' vectors and the judges."""
    return read_weights(FOLDER)


@cache
def load_piece_vectors() -> PieceVectors:
    vectors: PieceVectors = restored(PieceVectors, stored_weights(), "pieces")
    return vectors
