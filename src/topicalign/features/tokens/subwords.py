"""A Hugging Face tokenizer that works alike on `tokenizers` 0.x and 1.x.

Libraries that users install beside this one, such as sentence-transformers, need 0.x.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import tokenizers

from topicalign.numeric.arrays import Ints

# From 1.0, a tokenizer is compiled before it encodes.
_COMPILES = hasattr(tokenizers, "CompiledTokenizer")


def is_tokenizer(given: object) -> bool:
    return isinstance(given, tokenizers.Tokenizer) or (
        _COMPILES and isinstance(given, tokenizers.CompiledTokenizer)
    )


class SubwordTokenizer:
    """It never pads or truncates, whatever its file says. It pickles."""

    def __init__(self, tokenizer: Any) -> None:
        """Takes over `tokenizer`. Use `copy_of` for one that is a user's."""
        if not _COMPILES:
            tokenizer.no_padding()
            tokenizer.no_truncation()
        elif hasattr(tokenizer, "compile"):
            tokenizer = tokenizer.compile()
        self._tokenizer = tokenizer

    @classmethod
    def copy_of(cls, tokenizer: Any) -> SubwordTokenizer:
        return cls(tokenizer if _COMPILES else deepcopy(tokenizer))

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], separators: Sequence[str] = ()
    ) -> SubwordTokenizer:
        """`separators` become new tokens, between which each piece is a text of its own."""
        tokenizer = tokenizers.Tokenizer.from_file(os.fspath(path))
        tokenizer.add_special_tokens(list(separators))
        return cls(tokenizer)

    def ids(self, text: str, *, special_tokens: bool = False) -> Ints:
        """int32 token ids, with the model's opening and closing tokens if `special_tokens`."""
        encoded = self._encode(text, special_tokens)
        return np.array(np.from_dlpack(encoded.ids_dlpack) if _COMPILES else encoded.ids, np.int32)

    def word_ids(self, words: str, end: str) -> Ints:
        """`ids` for a SentencePiece model, of words that are each followed by the separator `end`.

        On 0.x the bare model is twice as quick. It gives `end` another id, and would
        differ on a special token such as "<s>", or on a word that has a space's sign at its end.
        """
        if _COMPILES or any(odd in words for odd in ("<", "▁", f" {end}")):
            return self.ids(words)
        marked = f"▁{words}".replace(end, f"{end}▁").replace(f"▁{end}", end)[:-1].replace(" ", "▁")
        return np.array([token.id for token in self._tokenizer.model.tokenize(marked)], np.int32)

    def count(self, text: str) -> int:
        """Special tokens included."""
        return len(self._encode(text, True))

    def _encode(self, text: str, special_tokens: bool) -> Any:
        # JSON can hold half an emoji, which a tokenizer refuses.
        whole = text if text.isascii() else text.encode(errors="replace").decode()
        if _COMPILES:
            return self._tokenizer.encode(
                whole, add_special_tokens=special_tokens, padding=None, truncation=None
            )
        return self._tokenizer.encode(whole, add_special_tokens=special_tokens)
