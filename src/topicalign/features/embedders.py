"""What turns texts into vectors, and how a user's `embedder=` becomes one."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

from topicalign.arrays import Floats
from topicalign.features.static import StaticEmbedder


@runtime_checkable
class Embedder(Protocol):
    """`name` is "static", a hub name, a folder, or "function:" and a function's name."""

    name: str

    def embed(self, texts: Sequence[str]) -> Floats:
        """One float32 row a text, of length 1, or 0 where the text says nothing."""
        ...


EmbedderLike = str | os.PathLike[str] | Callable[[list[str]], Any] | Embedder | None
CacheLike = str | os.PathLike[str] | None


def load_embedder(embedder: EmbedderLike = None, cache: CacheLike = None) -> Embedder:
    return embedder if isinstance(embedder, Embedder) else StaticEmbedder()
