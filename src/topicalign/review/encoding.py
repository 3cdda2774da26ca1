"""Texts as the arrays that the scorer compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import unit_length
from topicalign.review.model import Model
from topicalign.review.ngrams import Bags
from topicalign.review.runs import Runs


@dataclass(frozen=True)
class Encoded:
    """`vectors` has a unit row a text, and `stem_vectors` one for each stem among `bags.ids`.

    `norms` are the lengths that `vectors` had before they were scaled.
    """

    model: Model
    runs: Runs
    bags: Bags
    stem_vectors: Floats
    vectors: Floats
    norms: Floats

    @cached_property
    def weighted(self) -> sparse.csr_array:
        """Each text's n-grams, weighted by their rarity and scaled to length 1."""
        present = self.bags.present
        weights = self.model.ngram_rarity(self.bags.ids)
        lengths = np.sqrt(present @ weights**2)
        values = weights[present.indices] / np.repeat(lengths, np.diff(present.indptr))
        return sparse.csr_array((values, present.indices, present.indptr), present.shape)

    @property
    def n_stems(self) -> int:
        """How many of the columns are single stems. They come first."""
        return len(self.stem_vectors)

    @cached_property
    def stem_directions(self) -> Floats:
        return unit_length(self.stem_vectors)

    @cached_property
    def stems_present(self) -> sparse.csr_array:
        return self.bags.present[:, : self.n_stems]


def encode(
    texts: Sequence[str], language: str, model: Model, embedder: Embedder | None = None
) -> Encoded:
    runs = Runs(texts)
    bags = model.vocabulary.bags(runs, language)
    ngram_vectors = model.ngram_vectors(bags.ids)
    # A copy, which frees the pairs' rows: in a long text, they are most of the memory.
    stem_vectors = ngram_vectors[bags.ids < len(model.vocabulary.stems)]
    if embedder is None:
        # Roots, so that a word said five times does not drown the rest of its sentence.
        sums = bags.counts.sqrt() @ ngram_vectors
        norms = np.sqrt(np.einsum("ij,ij->i", sums, sums))
        sums /= np.maximum(norms, 1e-6)[:, None]
        return Encoded(model, runs, bags, stem_vectors, sums, norms)
    written = [at for at, text in enumerate(texts) if text]
    found = embedder.embed([" ".join(texts[at].split()) for at in written])
    vectors = np.zeros((len(texts), found.shape[1]), np.float32)
    vectors[written] = found
    return Encoded(model, runs, bags, stem_vectors, vectors, np.ones(len(texts), np.float32))


def whitened(vectors: Floats, model: Model) -> Floats:
    return unit_length((vectors - model.centre) @ model.whitening)
