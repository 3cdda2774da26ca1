"""Taking out what an embedder gives to every text, so that unrelated texts have cosine near 0.

Some models put all texts in a narrow cone, where no fixed cosine would mean "related".
"""

from collections.abc import Sequence
from functools import cached_property

from topicalign.features.embedders.batching import as_embeddings
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.numeric.arrays import Floats

# Model-written sentences with no subject in common.
_UNRELATED = (
    "The glacier has retreated two miles since the last survey.",
    "Whisk the eggs with sugar until they turn pale.",
    "Shares fell sharply after the bank cut its forecast.",
    "She played the sonata from memory.",
    "Restart the server once the update is installed.",
    "The striker scored twice in the second half.",
    "Take one tablet with water every eight hours.",
    "The treaty ended thirty years of war.",
    "Honeybees find their way by the angle of the sun.",
    "Our flight leaves from gate twelve.",
    "A prime number has exactly two divisors.",
    "The judge dismissed the appeal.",
)
# Below this mean cosine among them, an embedder's vectors are left as they are.
_NOTICEABLE = 0.15


def without_background(embedder: Embedder) -> Embedder:
    return embedder if isinstance(embedder, StaticEmbedder | _Shifted) else _Shifted(embedder)


class _Shifted:
    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self._embedder = embedder

    @cached_property
    def _background(self) -> Floats | None:
        mean, count = self._embedder.embed(_UNRELATED).mean(axis=0), len(_UNRELATED)
        return mean if (count * float(mean @ mean) - 1) / (count - 1) >= _NOTICEABLE else None

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors = self._embedder.embed(texts)
        if not len(texts) or self._background is None:
            return vectors
        return as_embeddings((vectors - self._background) * vectors.any(axis=1, keepdims=True))
