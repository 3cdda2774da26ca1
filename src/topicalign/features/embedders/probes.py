"""Telling embedders apart by their vector for one text.

A name does not identify a model: every lambda has the same one, and a folder can be refilled.
Users' files hold the vectors of these texts, so the texts must not change.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from topicalign.numeric.arrays import Floats

if TYPE_CHECKING:
    from topicalign.features.embedders.resolve import Embedder


@dataclass(frozen=True)
class Probe:
    """`tolerance` is how far apart one embedder's vectors for `text` may lie."""

    text: str
    tolerance: float

    def vector(self, embedder: Embedder) -> Floats:
        return embedder.embed([self.text]).ravel()

    def agrees(self, vector: Floats, saved: Floats) -> bool:
        return vector.shape == saved.shape and bool(
            np.linalg.norm(vector - saved) <= self.tolerance
        )


# A model file moves between machines, whose vectors differ a little. This is a cosine of 0.98.
MODEL_PROBE = Probe(
    "Each of 3 parties may end the agreement, and a river runs past the old mill.", 0.2
)
# A cache mixes old vectors with new, so it allows only for a hosted model's jitter.
CACHE_PROBE = Probe(
    "The 2 tenants pay rent in May, and a quick brown fox jumps over their lazy dog!", 0.01
)
