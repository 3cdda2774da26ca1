"""wordllama's vectors and tokenizer (MIT licence), from which our tables start."""

import json
from functools import cache
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file

from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.vectors import unit_length

_locate = distribution("wordllama").locate_file
_TOKENIZER = _locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")


@cache
def _table() -> np.ndarray:
    (table,) = load_file(str(_locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    return table.astype(np.float32)


class UntunedEmbedder:
    """Stands for a user's own embedder, or for ours on a foreign subject."""

    name = "wordllama"

    def __init__(self) -> None:
        self._tokenizer = SubwordTokenizer.from_file(_TOKENIZER)

    def embed(self, texts: list[str]) -> np.ndarray:
        sums = [_table()[self._tokenizer.ids(text.strip())].sum(axis=0) for text in texts]
        return unit_length(np.reshape(sums, (-1, _table().shape[1])).astype(np.float32))


def lower_case_model() -> tuple[dict, np.ndarray]:
    """The tokenizer's JSON and its table, without the pieces that lower-cased text never has."""
    config, table = json.loads(_TOKENIZER.read_text(encoding="utf-8")), _table()
    model = config["model"]
    kept = [piece for piece in model["vocab"] if piece == piece.lower() or piece.startswith("<0x")]
    rows = table[[model["vocab"][piece] for piece in kept]].astype(np.float32)
    model["vocab"] = {piece: row for row, piece in enumerate(kept)}
    model["merges"] = [merge for merge in model["merges"] if merge == merge.lower()]
    return config, rows
