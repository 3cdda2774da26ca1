"""The default vectors: wordllama's, read from its wheel so that nothing is downloaded."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from topicalign.arrays import Floats


@cache
def _model() -> tuple[Any, Floats]:
    # Importing wordllama would set the root logger to INFO.
    locate = distribution("wordllama").locate_file
    tokenizer = Tokenizer.from_file(
        str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json"))
    )
    (table,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    return tokenizer.compile(), table.astype(np.float32)


class StaticEmbedder:
    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        tokenizer, table = _model()
        vectors = np.zeros((len(texts), table.shape[1]), np.float32)
        tidy = [" ".join(text.split()) for text in texts]
        for row, encoded in enumerate(tokenizer.encode_batch(tidy, add_special_tokens=False)):
            vectors[row] = table[encoded.ids].sum(axis=0)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
