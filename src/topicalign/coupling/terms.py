"""The terms of two texts, and every place where each is used.

A term is a word's lemma, or a run of words that acts as one: a name, a hyphenated compound or a
recurring phrase.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from topicalign.documents.document import Document, Span
from topicalign.errors import TopicAlignError
from topicalign.text.words import content_flags, find_words

# Every term, and every sentence, is compared with each one of the other text.
MAX_TERMS = 30_000
MAX_CHARACTERS = 3_000_000

# The words as written, but for the last one's lemma: ("derivative", "work").
Phrase = tuple[str, ...]

MAX_WORDS = 4
# A recurring phrase must make up this share of its words' uses (Dice's coefficient).
COHESION = 0.5

_HYPHENS = frozenset("-\u2010\u2011")
_JOINT = re.compile(r"[-\u2010\u2011]|\s+")
# These are terms, since a contract turns on them, but "tenant shall" is none.
_MODALS = frozenset({"can", "may", "might", "must", "shall", "will"})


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


@dataclass(frozen=True)
class TextTerms:
    """One text's distinct terms in order of first use, their spans, and its words in order."""

    names: list[str]
    spans: list[list[Span]]
    sentences: Sentences


def collect_terms(
    documents: tuple[Document, Document], phrases: Set[Phrase] | None = None
) -> tuple[TextTerms, TextTerms]:
    """Unless the phrases are given, a phrase found in either text is a term of both."""
    for document in documents:
        length = sum(end - start for start, end in document.sentences)
        _check_size(document, length, MAX_CHARACTERS, "characters")
    texts = [(document, read_words(document)) for document in documents]
    if phrases is None:
        phrases = {p for d, words in texts for p in find_phrases(d.body, words, d.language)}
    left, right = (_terms(d, join_phrases(d.body, words, phrases)) for d, words in texts)
    return left, right


def _terms(document: Document, sentences: Sentences) -> TextTerms:
    spans: dict[str, list[Span]] = {}
    for sentence in sentences:
        for start, end, _, lemma, _ in sentence:
            if lemma:
                spans.setdefault(lemma, []).append((start, end))
    _check_size(document, len(spans), MAX_TERMS, "distinct terms")
    return TextTerms(list(spans), list(spans.values()), sentences)


def _check_size(document: Document, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise TopicAlignError(
            f"Document {document.id!r} has {size:,} {unit}, and terms are coupled in at most "
            f"{limit:,}. Align the documents, then couple them one topic at a time."
        )


def find_phrases(text: str, sentences: Sentences, language: str) -> set[Phrase]:
    """The phrases that one text gives evidence for."""
    found: set[Phrase] = set()
    recurring: defaultdict[Phrase, list[Sequence[Word]]] = defaultdict(list)
    uses: Counter[str | None] = Counter()
    # A sentence said twice is no evidence that its words belong together.
    for sentence in {tuple(word.form for word in s): s for s in sentences}.values():
        uses.update(word.lemma for word in sentence)
        # German capitalises every noun, and a title every word.
        has_names = language != "de" and any(w.lemma and not w.capital for w in sentence)
        for run in _runs(text, sentence):
            found.update(_compounds(text, run))
            if has_names:
                found.update(map(phrase_of, _names(text, run[run[0] is sentence[0] :])))
            # A phrase ends its run, unless it is a name that opens the sentence.
            tails = [run[-size:] for size in range(2, min(len(run), MAX_WORDS) + 1)]
            opening = _names(text, run) if has_names and run[0] is sentence[0] else ()
            for words in tails + [name for name in opening if name[-1] is not run[-1]]:
                recurring[phrase_of(words)].append(words)
    return found | {
        phrase
        for phrase, runs in recurring.items()
        if len(runs) > 1
        and len(runs) * len(phrase) >= COHESION * sum(uses[word.lemma] for word in runs[0])
        and not _reads_as_clause(text, runs)
    }


def join_phrases(text: str, sentences: Sentences, phrases: Set[Phrase]) -> Sentences:
    """The sentences with each phrase as one word. The earliest, then the longest, wins."""
    sizes: defaultdict[str, set[int]] = defaultdict(set)
    for phrase in phrases:
        sizes[phrase[0]].add(len(phrase))
    joined = []
    for sentence in sentences:
        words: list[Word] = []
        for at, word in enumerate(sentence):
            if words and word.end <= words[-1].end:
                continue
            words.append(word)
            for size in sorted(sizes.get(word.form, ())):
                run = sentence[at : at + size]
                if phrase_of(run) in phrases and all(_adjoin(text, *p) for p in pairwise(run)):
                    form = " ".join(part.form for part in run)
                    words[-1] = Word(
                        word.start, run[-1].end, form, " ".join(phrase_of(run)), word.capital
                    )
        joined.append(words)
    return joined


def phrase_of(words: Sequence[Word]) -> Phrase:
    return (*(word.form for word in words[:-1]), words[-1].lemma or words[-1].form)


def _adjoin(text: str, first: Word, second: Word) -> bool:
    return _JOINT.fullmatch(text, first.end, second.start) is not None


def _runs(text: str, sentence: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Stretches of two terms or more, with no stop word or punctuation among them."""
    run: list[Word] = []
    for word in sentence:
        is_part = word.lemma is not None and word.form not in _MODALS
        if run and not (is_part and _adjoin(text, run[-1], word)):
            if len(run) > 1:
                yield run
            run = []
        if is_part:
            run.append(word)
    if len(run) > 1:
        yield run


def _compounds(text: str, run: Sequence[Word]) -> Iterator[Phrase]:
    start = 0
    for end, word in enumerate(run, 1):
        if end == len(run) or text[word.end] not in _HYPHENS:
            if 1 < end - start <= MAX_WORDS:
                yield phrase_of(run[start:end])
            start = end


def _names(text: str, run: Sequence[Word]) -> Iterator[list[Word]]:
    for capital, group in groupby(run, lambda word: text[word.start : word.end].istitle()):
        if capital and 1 < len(words := list(group)) <= MAX_WORDS:
            yield words


def _reads_as_clause(text: str, runs: Sequence[Sequence[Word]]) -> bool:
    """Whether it looks like "tenants pay", "John Daly said" or "tenant pays"."""
    *modifiers, head = runs[0]
    if all(run[-1].capital for run in runs):
        return False
    if any(word.form == f"{word.lemma}s" for word in modifiers):
        return True
    if all(run[-2].capital for run in runs) and head.form not in (head.lemma, f"{head.lemma}s"):
        return True
    return all(
        last.form != last.lemma and text[last.end : last.end + 1].isspace() for *_, last in runs
    )
