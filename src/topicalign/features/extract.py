"""Everything that the methods need to know of one document."""

from dataclasses import dataclass

from topicalign.arrays import Floats
from topicalign.documents.document import Document
from topicalign.features.embedders import Embedder
from topicalign.features.static import StaticEmbedder, embed_runs
from topicalign.features.terms import Terms, sentence_runs, terms_of
from topicalign.text.words import tidy


@dataclass(frozen=True)
class Features:
    """`vectors` has one float32 row a sentence, of length 1 or 0."""

    document: Document
    terms: Terms
    vectors: Floats


def extract(document: Document, embedder: Embedder) -> Features:
    runs = sentence_runs(document)
    if type(embedder) is StaticEmbedder:
        vectors = embed_runs(runs)
    else:
        sentences = (document.body[start:end] for start, end in document.sentences)
        vectors = embedder.embed([" ".join(tidy(sentence).split()) for sentence in sentences])
    return Features(document, terms_of(runs, document.language), vectors)
