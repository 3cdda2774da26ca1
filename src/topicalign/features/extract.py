"""Everything that the methods need to know of one document."""

from dataclasses import dataclass

from topicalign.arrays import Floats
from topicalign.documents.document import Document
from topicalign.features.embedders import Embedder
from topicalign.features.terms import Terms, count_terms


@dataclass(frozen=True)
class Features:
    """`vectors` has one float32 row a sentence, of length 1 or 0."""

    document: Document
    terms: Terms
    vectors: Floats


def extract(document: Document, embedder: Embedder) -> Features:
    sentences = [document.body[start:end] for start, end in document.sentences]
    return Features(document, count_terms(document), embedder.embed(sentences))
