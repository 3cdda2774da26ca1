"""Static vectors: a table with a row for each piece of a word. Nothing is downloaded."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from topicalign.features.tokens.runs import Rows, Runs, Translation, find_runs
from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel, vector_kernel
from topicalign.numeric.vectors import unit_length
from topicalign.numeric.weights import read_weights
from topicalign.text.words import RUN_END, tidy

# Saved models name their table, so a table that is tuned again needs a new name.
TRAINED = "topicalign-1"
DEFAULT = "static"  # what users may call the default table, whichever that is
FOLDER = Path(__file__).parent / TRAINED
_LARGEST_LEVEL = 32767


class StaticEmbedder:
    """A text's vector is the sum of its tokens' vectors, scaled to length 1."""

    name = TRAINED

    def embed(self, texts: Sequence[str]) -> Floats:
        spans = pairwise(accumulate(map(len, texts), initial=0))
        with find_runs("".join(texts), spans) as runs:
            return plain_vectors(tokens_of(runs))


def tokens_of(runs: Runs) -> Rows:
    """Each text's pieces. No piece spans a space, so each distinct run is tokenised on its own."""
    return runs.memory(Translation).translate(
        runs, lambda new: _tokenizer().word_ids(tidy(new).replace("\n", " ").lower(), RUN_END)
    )


def pieces(text: str) -> Ints:
    """As rows of the table. `RUN_END` is a piece past the last row."""
    return _tokenizer().ids(text.lower())


@cache
def _tokenizer() -> SubwordTokenizer:
    return SubwordTokenizer.from_file(FOLDER / "tokenizer.json", [RUN_END])


def piece_vectors() -> Floats:
    stored = read_weights(FOLDER)
    return np.asarray(stored["levels"] * stored["scales"][:, None])


def plain_vectors(tokens: Rows) -> Floats:
    """With no kernel, so that aligning a few documents compiles nothing."""
    distinct, columns = np.unique(tokens.values, return_inverse=True)
    entries = np.ones(len(columns), np.float32), columns, tokens.offsets
    uses = sparse.csr_array(entries, (len(tokens.offsets) - 1, len(distinct)))
    return unit_length(uses @ _model()[0][distinct].astype(np.float32))


def contrast_vectors(tokens: Rows) -> Floats:
    """Vectors that favour what sets each row apart from the others."""
    (offsets, values), (table, balance) = tokens, _model()
    weights = np.empty(len(values), np.float32)
    _weigh(values, len(offsets) - 1, balance, np.zeros_like(balance), weights)
    vectors = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    _pool(*tokens, weights, table, vectors)
    return vectors


@cache
def _model() -> tuple[Ints, Floats]:
    """A row a token, and each row's balance."""
    rows = piece_vectors()
    # Pooling waits on memory, so the table stays at 16 bits, as integers: numba has no half floats.
    table = np.empty(rows.shape, np.int16)
    fixed_point = min(4000, _LARGEST_LEVEL / np.abs(rows).max())
    np.multiply(rows, fixed_point, out=table, dtype=np.float32, casting="unsafe")
    # The model gives rare tokens long vectors. Rarity in the document takes over half of that job.
    squares = np.einsum("ij,ij->i", table, table, dtype=np.float32)
    return table, (squares + 1) ** -0.25


@kernel
def _weigh(tokens: Ints, n_rows: int, balance: Floats, by_token: Floats, weights: Floats) -> None:
    """The weight of each use of a token: its inverse frequency in this text, times its balance."""
    for i in range(len(tokens)):
        by_token[tokens[i]] -= 1
    for i in range(len(tokens)):
        token = tokens[i]
        if by_token[token] < 0:  # a count, until the token's weight takes its place
            by_token[token] = np.log(np.float32(1 - n_rows / by_token[token])) * balance[token]
        weights[i] = by_token[token]


@vector_kernel
def _pool(offsets: Ints, tokens: Ints, weights: Floats, table: Ints, vectors: Floats) -> None:
    """Sum and normalise. Tokens go four at a time, so that their rows are fetched together."""
    for row in range(len(vectors)):
        end = offsets[row + 1]
        in_fours = end - (end - offsets[row]) % 4
        for j in range(offsets[row], in_fours, 4):
            a, b, c, d = tokens[j], tokens[j + 1], tokens[j + 2], tokens[j + 3]
            w, x, y, z = weights[j], weights[j + 1], weights[j + 2], weights[j + 3]
            for i in range(table.shape[1]):
                vectors[row, i] += (
                    w * table[a, i] + x * table[b, i] + y * table[c, i] + z * table[d, i]
                )
        for j in range(in_fours, end):
            a, w = tokens[j], weights[j]
            for i in range(table.shape[1]):
                vectors[row, i] += w * table[a, i]
        square = np.float32(1e-18)
        for i in range(table.shape[1]):
            square += vectors[row, i] * vectors[row, i]
        scale = np.float32(1) / np.sqrt(square)
        for i in range(table.shape[1]):
            vectors[row, i] *= scale
