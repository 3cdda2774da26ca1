"""The tables of static vectors: our own, and wordllama's, on which models of format 1 rest."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.arrays import Floats, Ints
from topicalign.text.words import RUN_END

# Saved models name their table, so a table that is tuned again needs a new name.
TRAINED, WORDLLAMA = "topicalign-1", "static"
FOLDER = Path(__file__).parent / TRAINED


def piece_vectors(name: str) -> Floats:
    """A row for each piece of a word."""
    if name == WORDLLAMA:
        (rows,) = load_file(_wordllama("weights/l2_supercat_256.safetensors")).values()
        return rows.astype(np.float32)
    stored = load_file(FOLDER / "vectors.safetensors")
    vectors: Floats = stored["levels"] * stored["scales"][:, None]
    return vectors


@cache
def piece_splitter(name: str) -> Callable[[str], Ints]:
    """What gives a text's pieces, as rows of the table. `RUN_END` is a piece past the last row."""
    path = FOLDER / "tokenizer.json"
    if name == WORDLLAMA:
        path = _wordllama("tokenizers/l2_supercat_tokenizer_config.json")
    split = SubwordTokenizer.from_file(str(path), [RUN_END]).ids
    return split if name == WORDLLAMA else lambda text: split(text.lower())


def _wordllama(file: str) -> Path:
    # Importing wordllama would set the root logger to INFO.
    return Path(str(distribution("wordllama").locate_file(f"wordllama/{file}")))
