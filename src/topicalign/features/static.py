"""The default vectors: wordllama's, read from its wheel so that nothing is downloaded."""

from array import array
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from topicalign.arrays import Floats, Ints
from topicalign.compiled import vector_kernel
from topicalign.features.memo import Memo
from topicalign.features.runs import Runs, bounds_of, runs_of
from topicalign.text.words import tidy


class StaticEmbedder:
    """A text's vector is the sum of its tokens' vectors, scaled to length 1."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_runs(runs_of(texts))


def embed_runs(runs: Runs) -> Floats:
    """One vector a row. No token spans a space, so each distinct run is tokenised on its own."""
    table = _model()[1]
    packed = list(map(_TOKENS.__getitem__, runs.distinct))
    tokens = np.frombuffer(b"".join(packed), np.uint16)
    vectors = np.zeros((len(runs.offsets) - 1, table.shape[1]), np.float32)
    _pool(runs.offsets, runs.ids, bounds_of(packed) // tokens.itemsize, tokens, table, vectors)
    return vectors


@cache
def _model() -> tuple[Any, Floats]:
    # Importing wordllama would set the root logger to INFO.
    locate = distribution("wordllama").locate_file
    tokenizer = Tokenizer.from_file(
        str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json"))
    )
    (table,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    return tokenizer.compile(), table.astype(np.float32)


def _tokens_of(run: str) -> bytes:
    encoded = _model()[0].encode(tidy(run).replace("\n", " "), add_special_tokens=False)
    return array("H", encoded.ids).tobytes()


_TOKENS = Memo(_tokens_of)


@vector_kernel
def _pool(
    offsets: Ints, run_ids: Ints, token_offsets: Ints, tokens: Ints, table: Floats, vectors: Floats
) -> None:
    """Add the table's row for each token to `vectors` (rows, dimensions), and normalise."""
    width = table.shape[1]
    for row in range(len(vectors)):
        for i in range(offsets[row], offsets[row + 1]):
            for j in range(token_offsets[run_ids[i]], token_offsets[run_ids[i] + 1]):
                token = tokens[j]
                for d in range(width):
                    vectors[row, d] += table[token, d]
        square = np.float32(1e-18)
        for d in range(width):
            square += vectors[row, d] * vectors[row, d]
        scale = np.float32(1) / np.sqrt(square)
        for d in range(width):
            vectors[row, d] *= scale
