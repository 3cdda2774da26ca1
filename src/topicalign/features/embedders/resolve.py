"""What turns texts into vectors, and how a user's `embedder=` becomes one."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from topicalign.errors import OptionError
from topicalign.features.embedders.cache import CachedEmbedder
from topicalign.features.embedders.function import FUNCTION_PREFIX, FunctionEmbedder, batch_method
from topicalign.features.embedders.hub import model_name
from topicalign.features.embedders.onnx import OnnxEmbedder
from topicalign.features.embedders.static import DEFAULT, TRAINED, StaticEmbedder
from topicalign.numeric.arrays import Floats


@runtime_checkable
class Embedder(Protocol):
    """`name` is a static table's, a hub name, a folder, or "function:" and a function's name."""

    name: str

    def embed(self, texts: Sequence[str]) -> Floats:
        """One float32 row a text, of length 1, or 0 where the text says nothing."""
        ...


# Frameworks' embedding objects share no class.
EmbedderLike = str | os.PathLike[str] | Callable[[list[str]], Any] | Embedder | Any | None
CacheLike = str | os.PathLike[str] | None


def load_embedder(embedder: EmbedderLike = None, cache: CacheLike = None) -> Embedder:
    """Check and load an embedder. The result pickles, without weights, if a given function does.

    An embedder's `name` loads it again, unless it is a function.
    """
    if not isinstance(cache, str | os.PathLike | None):
        raise OptionError(f"cache must be a folder's path, not {cache!r}.")
    loaded = _uncached(embedder)
    # Static vectors are quicker to add up than to look up, and methods use their tokens too.
    if cache is None or isinstance(loaded, StaticEmbedder):
        return loaded
    return CachedEmbedder(loaded, Path(cache))


def _uncached(embedder: EmbedderLike) -> Embedder:
    if embedder is None or (isinstance(embedder, str) and embedder in (DEFAULT, TRAINED)):
        return StaticEmbedder()
    if isinstance(embedder, str) and embedder.startswith(FUNCTION_PREFIX):
        raise OptionError(
            f"The embedder was the function {embedder.removeprefix(FUNCTION_PREFIX)}, "
            "which cannot be loaded by name. Pass the function itself as embedder."
        )
    if isinstance(embedder, str | os.PathLike):
        return OnnxEmbedder(model_name(embedder))
    if isinstance(embedder, Embedder):
        return embedder
    if function := batch_method(embedder):
        return FunctionEmbedder(embedder, function)
    raise OptionError(
        "embedder must be a model's name on the Hugging Face hub, its folder, or a function "
        f"from a list of texts to an array, not a {type(embedder).__name__}."
    )
