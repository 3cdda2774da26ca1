"""The tables of static vectors: our own, and wordllama's, on which models of format 1 rest."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from topicalign.errors import TopicAlignError
from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.arrays import Floats, Ints
from topicalign.text.words import RUN_END

# Saved models name their table, so a table that is tuned again needs a new name.
TRAINED, WORDLLAMA = "topicalign-1", "wordllama"
DEFAULT = "static"  # what users may call the default table, whichever that is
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
    """Only its files are read: importing wordllama would set the root logger to INFO."""
    try:
        return Path(str(distribution("wordllama").locate_file(f"wordllama/{file}")))
    except PackageNotFoundError:
        raise TopicAlignError(
            "Models saved by topicalign 0.1 need wordllama's vectors, which are not installed. "
            "Align the documents again, or get them with: pip install --no-deps "
            "wordllama==0.4.0.post1 (it needs a C++ compiler where it has no wheel)."
        ) from None
