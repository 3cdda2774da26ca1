"""The default vectors: wordllama's, read from its wheel so that nothing is downloaded."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from topicalign.arrays import Floats, Ints
from topicalign.compiled import kernel, vector_kernel
from topicalign.features.runs import Runs, find_runs
from topicalign.text.words import tidy

_FIXED_POINT = 4000  # the largest value in the table is just above 8


class StaticEmbedder:
    """A text's vector is the sum of its tokens' vectors, scaled to length 1."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        spans = pairwise(accumulate(map(len, texts), initial=0))
        with find_runs("".join(texts), spans) as runs:
            return embed_runs(runs, contrast=False)[0]


def embed_runs(runs: Runs, *, contrast: bool) -> tuple[Floats, Floats]:
    """A vector a row and, with `contrast`, a second that favours what sets the row apart.

    No token spans a space, so each distinct run is tokenised on its own.
    """
    _, table, balance = _model()
    offsets, tokens = _row_tokens(runs.offsets, runs.ids, *runs.translate("tokens", _tokenise))
    rows, width = len(offsets) - 1, table.shape[1]
    plain = np.zeros((rows, width), np.float32)
    weighted = np.zeros((rows, width if contrast else 0), np.float32)
    _pool(offsets, tokens, _token_weights(tokens, rows, balance), table, plain, weighted)
    return plain, weighted


@cache
def _model() -> tuple[Any, Ints, Floats]:
    """The tokenizer, a row a token with a row of zeros after them, and each row's balance."""
    # Importing wordllama would set the root logger to INFO.
    locate = distribution("wordllama").locate_file
    tokenizer = Tokenizer.from_file(
        str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json"))
    )
    (halves,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    # Pooling waits on memory, so the table stays at 16 bits, as integers: numba has no half floats.
    table = np.zeros((len(halves) + 1, halves.shape[1]), np.int16)
    np.multiply(halves, _FIXED_POINT, out=table[:-1], dtype=np.float32, casting="unsafe")
    # The model gives rare tokens long vectors. Rarity in the document takes over half of that job.
    squares = np.einsum("ij,ij->i", table, table, dtype=np.float32)
    return tokenizer.compile(), table, (squares + 1) ** -0.25


def _tokenise(runs: list[str]) -> tuple[Iterable[int], Iterable[int]]:
    encode = _model()[0].encode
    texts = [
        run if run.isascii() and "\n" not in run else tidy(run).replace("\n", " ") for run in runs
    ]
    tokens = [encode(text, add_special_tokens=False).ids for text in texts]
    return map(len, tokens), chain.from_iterable(tokens)


@kernel
def _row_tokens(run_offsets: Ints, run_ids: Ints, spans: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Each row's tokens, filled up to a multiple of four with -1, which is the row of zeros."""
    room = 3 * len(run_offsets)
    for run in run_ids:
        room += spans[run, 1] - spans[run, 0]
    offsets, tokens = np.zeros(len(run_offsets), np.int64), np.full(room, -1, np.int32)
    for row in range(len(offsets) - 1):
        filled = offsets[row]
        for i in range(run_offsets[row], run_offsets[row + 1]):
            for j in range(spans[run_ids[i], 0], spans[run_ids[i], 1]):
                tokens[filled] = values[j]
                filled += 1
        offsets[row + 1] = (filled + 3) // 4 * 4
    return offsets, tokens[: offsets[-1]]


@kernel
def _token_weights(tokens: Ints, n_rows: int, balance: Floats) -> Floats:
    """The weight of each use of a token: its inverse frequency in this text, times its balance."""
    uses, weights = np.zeros(len(balance), np.float32), np.empty(len(tokens), np.float32)
    for token in tokens:
        uses[token] -= 1
    for i, token in enumerate(tokens):
        if uses[token] < 0:  # a count, until the token's weight takes its place
            uses[token] = np.log(np.float32(1 - n_rows / uses[token])) * balance[token]
        weights[i] = uses[token]
    return weights


@vector_kernel
def _pool(
    offsets: Ints, tokens: Ints, weights: Floats, table: Ints, plain: Floats, weighted: Floats
) -> None:
    """Sum and normalise. Tokens go four at a time, so that their rows are fetched together."""
    for row in range(len(plain)):
        for j in range(offsets[row], offsets[row + 1], 4):
            a, b, c, d = tokens[j], tokens[j + 1], tokens[j + 2], tokens[j + 3]
            for i in range(plain.shape[1]):
                total = np.int32(table[a, i] + table[b, i] + table[c, i] + table[d, i])
                plain[row, i] += np.float32(total)
            w, x, y, z = weights[j], weights[j + 1], weights[j + 2], weights[j + 3]
            for i in range(weighted.shape[1]):
                weighted[row, i] += (
                    w * table[a, i] + x * table[b, i] + y * table[c, i] + z * table[d, i]
                )
        _normalise(plain[row])
        _normalise(weighted[row])


@vector_kernel
def _normalise(vector: Floats) -> None:
    square = np.float32(1e-18)
    for i in range(len(vector)):
        square += vector[i] * vector[i]
    scale = np.float32(1) / np.sqrt(square)
    for i in range(len(vector)):
        vector[i] *= scale
