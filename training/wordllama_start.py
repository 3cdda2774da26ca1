"""wordllama's vectors and tokenizer (MIT licence), from which our tables start."""

import json
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file

_locate = distribution("wordllama").locate_file


def lower_case_model() -> tuple[dict, np.ndarray]:
    """The tokenizer's JSON and its table, without the pieces that lower-cased text never has."""
    path = _locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    config = json.loads(path.read_text(encoding="utf-8"))
    (table,) = load_file(str(_locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    model = config["model"]
    kept = [piece for piece in model["vocab"] if piece == piece.lower() or piece.startswith("<0x")]
    rows = table[[model["vocab"][piece] for piece in kept]].astype(np.float32)
    model["vocab"] = {piece: row for row, piece in enumerate(kept)}
    model["merges"] = [merge for merge in model["merges"] if merge == merge.lower()]
    return config, rows
