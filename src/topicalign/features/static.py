"""The default vectors: wordllama's, read from its wheel so that nothing is downloaded."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from topicalign.arrays import Floats, Ints
from topicalign.compiled import vector_kernel
from topicalign.features.runs import Runs, find_runs
from topicalign.text.words import tidy

_FIXED_POINT = 4000  # the largest value in the table is just above 8


class StaticEmbedder:
    """A text's vector is the sum of its tokens' vectors, scaled to length 1."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        spans = pairwise(accumulate(map(len, texts), initial=0))
        with find_runs("".join(texts), spans) as runs:
            return embed_runs(runs)


def embed_runs(runs: Runs) -> Floats:
    """One vector a row. No token spans a space, so each distinct run is tokenised on its own."""
    table = _model()[1]
    spans, tokens = runs.translate("tokens", _tokenise)
    vectors = np.zeros((len(runs.offsets) - 1, table.shape[1]), np.float32)
    _pool(runs.offsets, runs.ids, spans, tokens, table, vectors)
    return vectors


@cache
def _model() -> tuple[Any, Ints]:
    """The tokenizer, and a row a token with one row of zeros after them."""
    # Importing wordllama would set the root logger to INFO.
    locate = distribution("wordllama").locate_file
    tokenizer = Tokenizer.from_file(
        str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json"))
    )
    (table,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    # Pooling waits on memory, so the table stays at 16 bits, as integers: numba has no half floats.
    fixed = np.zeros((len(table) + 1, table.shape[1]), np.int16)
    np.multiply(table, _FIXED_POINT, out=fixed[:-1], dtype=np.float32, casting="unsafe")
    return tokenizer.compile(), fixed


def _tokenise(runs: list[str]) -> list[list[int]]:
    encode = _model()[0].encode
    texts = [
        run if run.isascii() and "\n" not in run else tidy(run).replace("\n", " ") for run in runs
    ]
    return [encode(text, add_special_tokens=False).ids for text in texts]


@vector_kernel
def _pool(
    offsets: Ints, run_ids: Ints, spans: Ints, tokens: Ints, table: Ints, vectors: Floats
) -> None:
    """Add the table's row for each token to `vectors` (rows, dimensions), and normalise.

    Tokens go four at a time, so that their rows are fetched from memory together.
    """
    width, waiting = table.shape[1], np.empty(4, np.uint32)
    for row in range(len(vectors)):
        count = 0
        for i in range(offsets[row], offsets[row + 1]):
            for j in range(spans[run_ids[i], 0], spans[run_ids[i], 1]):
                waiting[count] = tokens[j]
                count += 1
                if count == len(waiting):
                    _add_four(table, waiting, vectors, row)
                    count = 0
        for place in range(count, len(waiting)):
            waiting[place] = len(table) - 1
        _add_four(table, waiting, vectors, row)
        square = np.float32(1e-18)
        for d in range(width):
            square += vectors[row, d] * vectors[row, d]
        scale = np.float32(1) / np.sqrt(square)
        for d in range(width):
            vectors[row, d] *= scale


@vector_kernel
def _add_four(table: Ints, tokens: Ints, vectors: Floats, row: int) -> None:
    a, b, c, d = tokens[0], tokens[1], tokens[2], tokens[3]
    for i in range(table.shape[1]):
        vectors[row, i] += np.float32(
            np.int32(table[a, i] + table[b, i] + table[c, i] + table[d, i])
        )
