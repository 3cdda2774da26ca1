"""Everything that the methods need to know of one document."""

from dataclasses import dataclass
from functools import cached_property

from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.embedders.static import (
    StaticEmbedder,
    contrast_vectors,
    plain_vectors,
    tokens_of,
)
from topicalign.features.tokens.counts import Terms, terms_of
from topicalign.features.tokens.runs import Rows, find_runs
from topicalign.numeric.arrays import Floats
from topicalign.text.words import tidy


@dataclass(frozen=True)
class Features:
    """`source` is an embedder's vectors, or tokens, which are pooled only as they are needed."""

    document: Document
    terms: Terms
    source: Floats | Rows

    @cached_property
    def vectors(self) -> Floats:
        """One float32 row a sentence, of length 1 or 0."""
        return plain_vectors(self.source) if isinstance(self.source, Rows) else self.source

    @cached_property
    def contrasts(self) -> Floats:
        """Vectors that weigh most the tokens which are rare here, or else just `vectors`.

        They tell this document's sentences apart better, but compare with no other document's.
        """
        return contrast_vectors(self.source) if isinstance(self.source, Rows) else self.source


def extract(document: Document, embedder: Embedder) -> Features:
    with find_runs(document.body, document.sentences, document.language) as runs:
        terms = terms_of(runs, document.language)
        if type(embedder) is StaticEmbedder:
            return Features(document, terms, tokens_of(runs))
    sentences = (document.body[start:end] for start, end in document.sentences)
    return Features(document, terms, embedder.embed([" ".join(tidy(s).split()) for s in sentences]))
