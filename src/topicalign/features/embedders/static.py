"""The default vectors: wordllama's, read from its wheel so that nothing is downloaded."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate, pairwise

import numpy as np
from safetensors.numpy import load_file

from topicalign.features.tokens.runs import Rows, Runs, Translation, find_runs
from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import kernel, vector_kernel
from topicalign.text.words import RUN_END, tidy

_FIXED_POINT = 4000  # the largest value in the table is just above 8


class StaticEmbedder:
    """A text's vector is the sum of its tokens' vectors, scaled to length 1."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        spans = pairwise(accumulate(map(len, texts), initial=0))
        with find_runs("".join(texts), spans) as runs:
            return plain_vectors(tokens_of(runs))


def tokens_of(runs: Runs) -> Rows:
    """No token spans a space, so each distinct run is tokenised on its own."""
    return runs.memory(Translation).translate(runs, _tokenise)


def plain_vectors(tokens: Rows) -> Floats:
    return _vectors(tokens, np.ones(len(tokens.values), np.float32))


def contrast_vectors(tokens: Rows) -> Floats:
    """Vectors that favour what sets each row apart from the others."""
    balance, weights = _model()[2], np.empty(len(tokens.values), np.float32)
    _weigh(tokens.values, len(tokens.offsets) - 1, balance, np.zeros_like(balance), weights)
    return _vectors(tokens, weights)


def _vectors(tokens: Rows, weights: Floats) -> Floats:
    table = _model()[1]
    vectors = np.zeros((len(tokens.offsets) - 1, table.shape[1]), np.float32)
    _pool(*tokens, weights, table, vectors)
    return vectors


@cache
def _model() -> tuple[SubwordTokenizer, Ints, Floats]:
    """The tokenizer, a row a token, and each row's balance."""
    # Importing wordllama would set the root logger to INFO.
    locate = distribution("wordllama").locate_file
    tokenizer = SubwordTokenizer.from_file(
        str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")), [RUN_END]
    )
    (halves,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    # Pooling waits on memory, so the table stays at 16 bits, as integers: numba has no half floats.
    table = np.empty(halves.shape, np.int16)
    np.multiply(halves, _FIXED_POINT, out=table, dtype=np.float32, casting="unsafe")
    # The model gives rare tokens long vectors. Rarity in the document takes over half of that job.
    squares = np.einsum("ij,ij->i", table, table, dtype=np.float32)
    return tokenizer, table, (squares + 1) ** -0.25


def _tokenise(runs: str) -> Ints:
    return _model()[0].ids(tidy(runs).replace("\n", " "))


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
