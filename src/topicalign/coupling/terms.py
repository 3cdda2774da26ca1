"""The terms of one text, and every place where each is used."""

from dataclasses import dataclass

import numpy as np

from topicalign.arrays import Ints
from topicalign.coupling.words import Sentences
from topicalign.documents.document import Span


@dataclass(frozen=True)
class TextTerms:
    """Distinct terms in order of first use, with their spans."""

    names: list[str]
    spans: list[list[Span]]
    sentences: Sentences


def collect_terms(sentences: Sentences) -> TextTerms:
    spans: dict[str, list[Span]] = {}
    for sentence in sentences:
        for word in sentence:
            if word.lemma:
                spans.setdefault(word.lemma, []).append((word.start, word.end))
    return TextTerms(list(spans), list(spans.values()), sentences)
