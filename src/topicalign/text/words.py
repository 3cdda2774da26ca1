"""Words, their stems, and the words that carry no subject."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import Stemmer
import stopwords

_WORD = re.compile(r"[^\W\d_]+")


def find_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word's start, end and folded form."""
    for match in _WORD.finditer(text):
        yield match.start(), match.end(), unicodedata.normalize("NFKC", match[0]).lower()


def stem_words(words: Sequence[str], language: str) -> list[str]:
    return list(Stemmer.Stemmer(language).stemWords(words))


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(stopwords.get_stopwords(language))
