"""The smallest passages that take a topic: short sections, paragraphs, or bare sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.breaks import Break, find_breaks, heading_flags
from topicalign.alignment.titles import Titles, find_titles
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features
from topicalign.features.tokens.vocabulary import JointTerms, join_terms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.vectors import add_up, add_up_sparse, unit_length

# Subtracting a document's mean leaves what tells its topics apart. A little stays, so that a
# document on one topic still says something.
CENTRING = 0.95


@dataclass(frozen=True)
class Sentences:
    """The sentences of several documents, none blank."""

    features: Sequence[Features]
    terms: JointTerms
    vectors: Floats
    is_heading: Bools
    ends_in_colon: Bools
    titles: Titles


@dataclass(frozen=True)
class Units:
    """Unit `u` is rows `starts[u]` to `starts[u + 1]` of `sentences`, after a `breaks[u]`."""

    sentences: Sentences
    starts: Ints
    breaks: Ints

    def __len__(self) -> int:
        return len(self.breaks)

    def joined(self, kept: Ints) -> "Units":
        """Longer units, which start where the `kept` ones do and end with this one's documents."""
        return replace(
            self, starts=np.append(self.starts[kept], self.starts[-1]), breaks=self.breaks[kept]
        )

    def within(self, longer: "Units") -> Ints:
        """For each unit that `longer` covers, the longer unit that holds it."""
        covered = self.starts[:-1][self.starts[:-1] < longer.starts[-1]]
        return np.asarray(np.searchsorted(longer.starts, covered, side="right") - 1)

    def leading(self, n_documents: int) -> "Units":
        end = self.bounds[n_documents]
        return replace(self, starts=self.starts[: end + 1], breaks=self.breaks[:end])

    @cached_property
    def bounds(self) -> Ints:
        """Document `d` owns units `bounds[d]` to `bounds[d + 1]`."""
        rows = self.sentences.terms.bounds
        return np.asarray(np.searchsorted(self.starts, rows[rows <= self.starts[-1]]))

    @property
    def n_documents(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def owners(self) -> Ints:
        return np.repeat(np.arange(self.n_documents), np.diff(self.bounds))

    @cached_property
    def is_first(self) -> Bools:
        return np.asarray(np.diff(self.owners, prepend=-1) > 0)

    @cached_property
    def after_colon(self) -> Bools:
        return self.sentences.ends_in_colon[self.starts[:-1] - 1] & ~self.is_first

    @cached_property
    def sizes(self) -> Floats:
        """In sentences."""
        return np.diff(self.starts).astype(np.float32)

    @cached_property
    def shares(self) -> Floats:
        """Of the unit's document."""
        return self.sizes / self.by_document(self.sizes)

    @cached_property
    def positions(self) -> Floats:
        """Of the unit's middle in its document, from 0 to 1."""
        before = self.starts[:-1] - self.starts[self.bounds[self.owners]]
        return ((before + self.sizes / 2) / self.by_document(self.sizes)).astype(np.float32)

    def by_document(self, values: Floats) -> Floats:
        """For each unit, the sum of `values` over its document."""
        return add_up(values, self.bounds)[self.owners]

    def covering(self, members: Floats) -> Floats:
        """Documents by topics: from 0 to 1, whether the document has a unit in the topic."""
        return np.minimum(add_up(members, self.bounds), 1)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Units by stems."""
        rows = self.sentences.terms.counts
        return rows if len(self) == rows.shape[0] else add_up_sparse(rows, self.starts)

    @cached_property
    def words(self) -> Floats:
        return add_up(self.counts.data, self.counts.indptr) + 1

    @cached_property
    def sums(self) -> Floats:
        """Of the sentence vectors."""
        return add_up(self.sentences.vectors, self.starts)

    @cached_property
    def centred(self) -> Floats:
        """`sums` less each unit's part of its document's sum."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.sums, self.sums)) + 1e-6
        parts = CENTRING * lengths / self.by_document(lengths)
        return np.asarray(self.sums - parts[:, None] * self.by_document(self.sums))

    @cached_property
    def openers(self) -> Floats:
        """The direction of each unit's first sentence, apart from its document's subject."""
        means = (add_up(self.sums, self.bounds) / add_up(self.sizes, self.bounds)[:, None])[
            self.owners
        ]
        first = self.sentences.vectors[self.starts[:-1]]
        return unit_length(first - CENTRING * means) * first.any(axis=1, keepdims=True)

    @cached_property
    def titles(self) -> Ints:
        """The number, among `sentences.titles`, of the title over each unit's last sentence."""
        return self.sentences.titles.over[self.starts[1:] - 1]


def make_units(
    features: Sequence[Features], embedder: Embedder, first_breaks: Ints | None = None
) -> Units:
    """`first_breaks` replaces the breaks that the first document's layout would give."""
    documents = [one.document for one in features]
    is_heading = np.concatenate([heading_flags(document) for document in documents])
    vectors = np.concatenate([one.vectors for one in features])
    titles = find_titles(documents, embedder, vectors.shape[1])
    # A heading's number and markup say nothing of its subject.
    vectors[is_heading] = titles.vectors[titles.over[is_heading]]
    terms = join_terms([one.terms for one in features])
    breaks = np.concatenate([find_breaks(document) for document in documents])
    if first_breaks is not None:
        breaks[: len(first_breaks)] = first_breaks
    starts = np.flatnonzero(breaks != Break.NONE)
    colons = [d.text[end - 1 : end] == ":" for d in documents for _, end in d.sentences]
    sentences = Sentences(features, terms, vectors, is_heading, np.array(colons, np.bool_), titles)
    return Units(sentences, np.append(starts, len(breaks)), breaks[starts])
