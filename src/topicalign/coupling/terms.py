"""The terms of two texts, and every place where each is used."""

from collections.abc import Set
from dataclasses import dataclass

from topicalign.coupling.phrases import Phrase, find_phrases, join_phrases
from topicalign.coupling.words import Sentences, read_words
from topicalign.documents.document import Document, Span
from topicalign.errors import TopicAlignError

# Every term, and every sentence, is compared with each one of the other text.
MAX_TERMS = 30_000
MAX_CHARACTERS = 3_000_000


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
