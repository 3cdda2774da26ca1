"""A user's function or a framework's embedding object as an embedder, its answers checked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from topicalign.errors import TopicAlignError
from topicalign.features.embedders.batching import as_embeddings, embed_distinct
from topicalign.numeric.arrays import Floats

FUNCTION_PREFIX = "function:"


def batch_method(given: Any) -> Callable[[list[str]], Any] | None:
    """What embeds a list of texts: a function itself, or a method of a framework's object."""
    # LlamaIndex's can be called, but on nodes.
    method = getattr(given, "get_text_embedding_batch", None)
    return method or (given if callable(given) else getattr(given, "embed_documents", None))


class FunctionEmbedder:
    def __init__(self, given: object, function: Callable[[list[str]], Any]) -> None:
        named = given.func if isinstance(given, partial) else given
        self.name = FUNCTION_PREFIX + getattr(named, "__name__", type(named).__name__)
        self._function = function
        self._width: int | None = None

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_distinct(texts, self._checked)

    def _checked(self, texts: list[str]) -> Floats:
        answer = self._function(list(texts))
        try:
            vectors = np.asarray(answer, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise self._fault(f"a {type(answer).__name__} that is no table of numbers") from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
            raise self._fault(f"shape {vectors.shape} for {len(texts)} texts")
        self._width = self._width or vectors.shape[1]
        if vectors.shape[1] != self._width:
            raise self._fault(f"rows of {self._width} numbers and then of {vectors.shape[1]}")
        if not (finite := np.isfinite(vectors).all(axis=1)).all():
            raise self._fault(f"NaN or infinity for {texts[int(finite.argmin())][:60]!r}")
        return as_embeddings(vectors)

    def _fault(self, answer: str) -> TopicAlignError:
        return TopicAlignError(
            f"The embedder {self.name.removeprefix(FUNCTION_PREFIX)} returned {answer}. "
            "It must return one row of finite numbers for each text, all of one length."
        )
