"""Searching whole documents, sentence by sentence, for the rows of the grid that they lack."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.units import CENTRING, Units
from topicalign.alignment.findings import Name
from topicalign.alignment.keywords import KEYWORDS
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import unit_length

# How much a row's keywords count beside its meaning, in the choice of the nearest sentence.
KEYWORD_WEIGHT = 0.6
# Shorter sentences, in distinct words, are marked down: they match by accident.
FULL_SENTENCE = 6
_SENTENCES_AT_ONCE = 4096


@dataclass(frozen=True)
class Targets:
    """What is searched for. `directions` have the documents' own subject taken out.

    `keywords` is stems by targets. `sizes` is how many sentences a document that has a target
    usually gives it, and `support` the share of documents that have it.
    """

    names: Sequence[Name]
    directions: Floats
    subjects: Floats
    keywords: sparse.csr_array
    sizes: Floats
    support: Floats


def keyword_matrix(ranked: Sequence[Sequence[int]], n_stems: int) -> sparse.csr_array:
    """Stems by targets: weights that fall with rank and sum to about 1. A stem of -1 is unknown."""
    entries = [
        (s, k, r) for k, row in enumerate(ranked) for r, s in enumerate(row[:KEYWORDS]) if s >= 0
    ]
    stems, targets, ranks = np.array(entries, np.int64).reshape(-1, 3).T
    weights = (0.6 / (ranks + 2)).astype(np.float32)
    return sparse.csr_array((weights, (stems, targets)), (n_stems, len(ranked)))


@dataclass(frozen=True)
class Search:
    """One document's search for the targets `wanted`. `homes` is each sentence's own target."""

    units: Units
    document: int
    targets: Targets
    wanted: Ints
    homes: Ints

    @cached_property
    def _rows(self) -> slice:
        return slice(*self.units.sentences.terms.bounds[self.document : self.document + 2])

    @cached_property
    def _plain(self) -> Floats:
        return self.units.sentences.vectors[self._rows]

    @cached_property
    def _centred(self) -> Floats:
        return unit_length(self._plain - CENTRING * self.units.means[self.document])

    @cached_property
    def _hits(self) -> sparse.csr_array:
        """Sentences by wanted targets: the weight of the keywords that a sentence has."""
        uses = self.units.sentences.terms.counts[self._rows].sign()
        return sparse.csr_array((uses @ self.targets.keywords)[:, self.wanted])

    @cached_property
    def _trust(self) -> Floats:
        """From 0 to 1. A heading is no sentence to show."""
        sentences = self.units.sentences
        words = np.diff(sentences.terms.counts.indptr[self._rows.start : self._rows.stop + 1])
        full = np.minimum(words / FULL_SENTENCE, 1) * ~sentences.is_heading[self._rows]
        return np.asarray(full, np.float32)

    @cached_property
    def nearest(self) -> Ints:
        """For each wanted target, the sentence that comes nearest. O(sentences x targets)."""
        best, nearest = np.full(len(self.wanted), -np.inf), np.zeros(len(self.wanted), np.int64)
        directions = self.targets.directions[self.wanted].T
        for start in range(0, len(self._plain), _SENTENCES_AT_ONCE):
            rows = slice(start, start + _SENTENCES_AT_ONCE)
            scores = self._centred[rows] @ directions + KEYWORD_WEIGHT * self._hits[rows].toarray()
            scores = (scores + 1) * self._trust[rows, None]
            nearest = np.where(scores.max(axis=0) > best, start + scores.argmax(axis=0), nearest)
            best = np.maximum(best, scores.max(axis=0))
        return nearest

    def sentence_evidence(self, sentences: Ints, columns: Ints) -> Evidence:
        """That each of `sentences` speaks of the wanted target at the same place in `columns`."""
        targets, wanted, homes = self.targets, self.wanted[columns], self.homes[sentences]
        centred, directions = self._centred[sentences], targets.directions[wanted]
        yield "meaning", np.einsum("ij,ij->i", centred, directions)
        yield "subject", np.einsum("ij,ij->i", self._plain[sentences], targets.subjects[wanted])
        # A sentence that its own topic explains better is no sign of another.
        at_home = np.einsum("ij,ij->i", centred, targets.directions[homes])
        yield "at_home", at_home * (targets.support[homes] > 0)
        yield "unmatched_home", (targets.support[homes] == 0).astype(np.float32)
        sibling = np.einsum("ij,ij->i", targets.directions[homes], directions)
        yield "sibling", sibling
        # What most documents have is more likely filed under a like topic than left out.
        yield "sibling_of_usual", sibling * targets.support[wanted] ** 2
        yield "usual", targets.support[wanted] ** 2
        yield "room", np.log(np.bincount(self.homes)[homes] / targets.sizes[homes])
        yield "keywords", self._hits[sentences, columns]
        yield "trust", self._trust[sentences]
        yield "support", targets.support[wanted]
        # The best of many sentences is good by chance.
        yield "sentences", np.log([len(self._plain) + 10])

    def document_evidence(self) -> Evidence:
        """That the document has each wanted target after all, under a like or a longer topic."""
        targets, wanted = self.targets, self.wanted
        held, sizes = np.unique(self.homes, return_counts=True)
        yield "sibling", (targets.directions[held] @ targets.directions[wanted].T).max(axis=0)
        yield "subject", targets.subjects[wanted] @ self.units.means[self.document]
        yield "room", np.log(sizes @ sizes / sizes.sum() / targets.sizes[wanted])
        yield "support", targets.support[wanted]
        yield "rows", np.log([len(held)])
