"""What every slow embedder does around its model: spare it work, and scale its rows."""

from collections.abc import Callable, Sequence

import numpy as np

from topicalign import progress
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import unit_length

# Few enough for a hosted model's request limit, and for little to be lost to an interruption.
BATCH = 256


def embed_distinct(texts: Sequence[str], embed_batch: Callable[[list[str]], Floats]) -> Floats:
    """One row a text. `embed_batch` sees each wording once, and never a blank one."""
    tidy = [" ".join(text.split()) for text in texts]
    # With nothing to embed, a stand-in still tells how wide the rows are.
    distinct = list(dict.fromkeys(filter(None, tidy))) or ["blank"]
    batches = [distinct[start : start + BATCH] for start in range(0, len(distinct), BATCH)]
    tracked = progress.track(batches, "Embedding", len(batches)) if len(batches) > 2 else batches
    rows = [embed_batch(batch) for batch in tracked]
    table = np.concatenate([*rows, np.zeros_like(rows[0][:1])])
    row_of = {text: row for row, text in enumerate(distinct)}
    return table[[row_of.get(text, -1) for text in tidy]]


def as_embeddings(vectors: Floats) -> Floats:
    """Float32 rows of length 1 or 0, whatever the scale and precision of a model's own."""
    return unit_length(vectors.astype(np.float64), shortest=1e-150).astype(np.float32)
