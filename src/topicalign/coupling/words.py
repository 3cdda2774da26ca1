"""One text as a row of words, each with its place and its lemma."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from topicalign.documents.document import Document
from topicalign.text.words import find_words, stop_words


@dataclass(frozen=True, slots=True)
class Word:
    """`form` is the word as written, folded. `lemma` is None for a word that is no term."""

    start: int
    end: int
    form: str
    lemma: str | None


Sentences = Sequence[Sequence[Word]]


def read_words(document: Document) -> Sentences:
    """The words of each sentence that has any. Spans index the document's text."""
    body, language = document.body, document.language
    sentences = (
        [
            Word(first + start, first + end, form, _term(form, body[first + start], language))
            for start, end, form in find_words(body[first:last])
        ]
        for first, last in document.sentences
    )
    return [sentence for sentence in sentences if sentence]


@lru_cache(maxsize=1 << 16)
def _term(form: str, initial: str, language: str) -> str | None:
    stops = stop_words(language)
    if form in stops or (len(form) == 1 and form.upper() != form):
        return None
    lemma = lemma_of(form, language, capital=initial.isupper())
    return None if lemma in stops else lemma


def lemma_of(form: str, language: str, *, capital: bool = False) -> str:
    """The dictionary form of a folded word, or the word itself where there is no dictionary."""
    if language not in SUPPORTED_LANGUAGES:
        return form
    # Only its capital tells the German noun Miete from the verb miete.
    written = form.capitalize() if capital and language == "de" else form
    return simplemma.lemmatize(written, language).lower()
