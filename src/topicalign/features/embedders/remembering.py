"""Keeping a slow embedder's vectors in memory, for work that meets the same words many times."""

from collections.abc import Sequence

import numpy as np

from topicalign.features.embedders.resolve import Embedder
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.numeric.arrays import Floats


def remembering(embedder: Embedder) -> Embedder:
    """Static vectors are quicker to add up again than to look up."""
    return embedder if isinstance(embedder, StaticEmbedder) else _Remembering(embedder)


class _Remembering:
    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self._known: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])
