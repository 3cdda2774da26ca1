"""One text as a row of words, each with its place and its lemma."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from topicalign.documents.document import Document
from topicalign.text.words import content_flags, find_words


class Word(NamedTuple):
    """`form` is the word as written, folded. `lemma` is None for a word that is no term."""

    start: int
    end: int
    form: str
    lemma: str | None
    capital: bool


Sentences = Sequence[Sequence[Word]]


def read_words(document: Document) -> Sentences:
    """The words of each sentence that has any. Spans index the document's text."""
    body, language = document.body, document.language
    sentences = []
    for first, last in document.sentences:
        text, words = body[first:last], []
        for start, end, form in find_words(text):
            capital = text[start].isupper()
            words.append(
                Word(first + start, first + end, form, _term(form, capital, language), capital)
            )
        if words:
            sentences.append(words)
    return sentences


@lru_cache(maxsize=1 << 16)
def _term(form: str, capital: bool, language: str) -> str | None:
    lemma = lemma_of(form, language, capital=capital)
    return lemma if all(content_flags([form, lemma], language)) else None


def lemma_of(form: str, language: str, *, capital: bool = False) -> str:
    """The dictionary form of a folded word, or the word itself where there is no dictionary."""
    if language not in SUPPORTED_LANGUAGES:
        return form
    # Only its capital tells the German noun Miete from the verb miete.
    written = form.capitalize() if capital and language == "de" else form
    return simplemma.lemmatize(written, language).lower()
