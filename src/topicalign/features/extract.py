"""Everything that the methods need to know of one document."""

from dataclasses import dataclass

from topicalign.arrays import Floats
from topicalign.documents.document import Document
from topicalign.features.embedders import Embedder
from topicalign.features.runs import find_runs
from topicalign.features.static import StaticEmbedder, embed_runs
from topicalign.features.terms import Terms, terms_of
from topicalign.text.words import tidy


@dataclass(frozen=True)
class Features:
    """`vectors` has one float32 row a sentence, of length 1 or 0.

    `contrasts` are vectors that weigh most the tokens which are rare in this document. They tell
    its sentences apart better, but compare with no other document's. Only static vectors have them.
    """

    document: Document
    terms: Terms
    vectors: Floats
    contrasts: Floats | None = None


def extract(document: Document, embedder: Embedder) -> Features:
    with find_runs(document.body, document.sentences) as runs:
        terms = terms_of(runs, document.language)
        if type(embedder) is StaticEmbedder:
            return Features(document, terms, *embed_runs(runs, contrast=True))
    sentences = (document.body[start:end] for start, end in document.sentences)
    return Features(document, terms, embedder.embed([" ".join(tidy(s).split()) for s in sentences]))
