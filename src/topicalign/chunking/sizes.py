"""How the size of a text is measured."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from topicalign.errors import OptionError, TopicAlignError
from topicalign.features.embedders.hub import load_tokenizer, model_name
from topicalign.features.tokens.subwords import SubwordTokenizer, is_tokenizer

Size = Callable[[str], int]
# Tokenizers come from several libraries, and share no class.
SizeLike = Size | str | os.PathLike[str] | Any

_EXPECTED = '"characters", "words", a tokenizer, its hub name or folder, or a function'


def size_function(size: SizeLike) -> Size:
    """A function from a text to its size. A tokenizer's count includes its special tokens."""
    if size is len or size == "characters":
        return len
    if size == "words":
        return _count_words
    if isinstance(size, str | os.PathLike):
        return _named_tokens(size)
    if is_tokenizer(size):
        return SubwordTokenizer.copy_of(size).count
    if hasattr(size, "encode") and not isinstance(size, type):
        return _Encoded(size)
    if callable(size):
        return _Checked(size)
    raise OptionError(f"size must be {_EXPECTED}, not {size!r}.")


def _named_tokens(given: str | os.PathLike[str]) -> Size:
    try:
        load_tokenizer(name := model_name(given))
    except TopicAlignError as error:
        raise OptionError(f"size must be {_EXPECTED}. {error}") from error
    return _NamedTokens(name)


def _count_words(text: str) -> int:
    return len(text.split())


@dataclass(frozen=True)
class _NamedTokens:
    """Pickles as a name, so that each process compiles the tokenizer once."""

    name: str

    def __call__(self, text: str) -> int:
        return load_tokenizer(self.name).count(text)


@dataclass(frozen=True)
class _Encoded:
    """A tokenizer of transformers, tiktoken or the like, whose `encode` lists the tokens."""

    tokenizer: Any

    def __call__(self, text: str) -> int:
        # tiktoken's `encode` refuses a text that quotes one of its special tokens.
        return len(getattr(self.tokenizer, "encode_ordinary", self.tokenizer.encode)(text))


@dataclass(frozen=True)
class _Checked:
    function: Size

    def __call__(self, text: str) -> int:
        size = self.function(text)
        if not isinstance(size, Real) or not 0 <= float(size) < math.inf:
            raise OptionError(
                f"size returned {size!r:.60} for {text[:40]!r}. "
                "It must return the text's size, a number of 0 or more."
            )
        return math.ceil(size)
