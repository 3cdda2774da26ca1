"""The kinds of word that tie a sentence to the one before it, or turn to something new."""

import tomllib
from functools import cache
from importlib.resources import files

from topicalign.text.words import language_code

KINDS = ("pronoun", "pointer", "connective", "preposition", "fresh", "link")
_BITS = (*KINDS, "filler")


@cache
def opener_kinds(language: str) -> dict[str, int]:
    """For each listed word, a bit for each of `KINDS` that it is, and one for a filler."""
    lists = tomllib.loads(files(__package__).joinpath("openers.toml").read_text("utf-8"))
    kinds: dict[str, int] = {}
    for kind, words in lists.get(language_code(language), {}).items():
        for word in words.split():
            kinds[word] = kinds.get(word, 0) | 1 << _BITS.index(kind)
    return kinds
