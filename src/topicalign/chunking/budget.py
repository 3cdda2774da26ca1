"""The size options, checked, and how the size of a text is measured."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

from topicalign.errors import OptionError, TopicAlignError
from topicalign.features.embedders.hub import load_tokenizer, model_name
from topicalign.features.tokens.subwords import SubwordTokenizer, is_tokenizer
from topicalign.options import check_count, refuse

Size = Callable[[str], int]
# Tokenizers come from several libraries, and share no class.
SizeLike = Size | str | os.PathLike[str] | Any

_EXPECTED = '"characters", "words", a tokenizer, its hub name or folder, or a function'


@dataclass(frozen=True)
class Budget:
    """What a chunk may hold. `empty` is the size of no text: a tokenizer's special tokens."""

    size: Size
    empty: int
    minimum: int
    maximum: float
    overlap: int

    @property
    def is_limited(self) -> bool:
        return self.minimum > 0 or self.maximum < math.inf

    @property
    def room(self) -> float:
        """The size left for a chunk's text and context, once its overlap is set aside."""
        return self.maximum - self.overlap

    def fits(self, text: str) -> bool:
        return self.size(text) <= self.maximum

    def takes_at_most(self, share: float, text: str) -> bool:
        """Whether `text` fills no more than this share of the room."""
        return self.size(text) - self.empty <= share * (self.room - self.empty)


def check_sizes(min_size: int | None, max_size: int | None, overlap: int | None) -> None:
    check_count("max_size", max_size)
    check_count("min_size", min_size, least=0)
    check_count("overlap", overlap, least=0)
    if min_size and max_size and min_size > max_size:
        raise OptionError(f"min_size ({min_size}) is above max_size ({max_size}). Lower min_size.")


def checked_budget(
    min_size: int | None, max_size: int | None, size: SizeLike, overlap: int | None
) -> Budget:
    check_sizes(min_size, max_size, overlap)
    minimum, maximum, overlap = min_size or 0, max_size or math.inf, overlap or 0
    if min_size is None and max_size is None and not overlap:
        refuse("without min_size, max_size or overlap", size=size not in (len, "characters"))
    measure = size_function(size)
    empty = measure("")
    if empty >= maximum:
        raise OptionError(
            f"max_size ({maximum}) leaves no room: an empty text has size {empty}. Raise max_size."
        )
    if overlap and empty + overlap + max(minimum - empty, 1) > maximum:
        beside = f"min_size ({minimum})" if minimum else "any text"
        raise OptionError(
            f"overlap ({overlap}) and {beside} do not both fit in max_size ({maximum}). "
            "Lower overlap, or raise max_size."
        )
    return Budget(measure, empty, minimum, maximum, overlap)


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
        return partial(_count_encoded, size)
    if callable(size):
        return partial(_checked_size, size)
    raise OptionError(f"size must be {_EXPECTED}, not {size!r}.")


def _named_tokens(given: str | os.PathLike[str]) -> Size:
    try:
        load_tokenizer(name := model_name(given))
    except TopicAlignError as error:
        raise OptionError(f"size must be {_EXPECTED}. {error}") from error
    return partial(_count_named_tokens, name)


def _count_words(text: str) -> int:
    return len(text.split())


def _count_named_tokens(name: str, text: str) -> int:
    """Only the name is pickled, so that each process compiles the tokenizer once."""
    return load_tokenizer(name).count(text)


def _count_encoded(tokenizer: Any, text: str) -> int:
    """For a tokenizer of transformers, tiktoken or the like, whose `encode` lists the tokens."""
    # tiktoken's `encode` refuses a text that quotes one of its special tokens.
    return len(getattr(tokenizer, "encode_ordinary", tokenizer.encode)(text))


def _checked_size(function: Size, text: str) -> int:
    size = function(text)
    if not isinstance(size, Real) or not 0 <= float(size) < math.inf:
        raise OptionError(
            f"size returned {size!r:.60} for {text[:40]!r}. "
            "It must return the text's size, a number of 0 or more."
        )
    return math.ceil(size)
