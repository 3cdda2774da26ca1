"""Stage 1. Units, the smallest passages that take a topic: paragraphs, or bare sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topicalign.alignment.breaks import Break, Layout, find_layout
from topicalign.alignment.titles import is_catch_all
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features
from topicalign.features.tokens.vocabulary import JointTerms, join_terms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.vectors import add_up, add_up_sparse, unit_length
from topicalign.review.pieces import load_piece_vectors

# Subtracting a document's mean leaves what tells its topics apart. A little stays, so that a
# document on one topic still says something.
CENTRING = 0.95

Item = TypeVar("Item", bound=np.generic)


@dataclass(frozen=True)
class Sections:
    """The sections of several documents. Row 0 stands for none, and is its own parent.

    `titles` are vectors, and zero where a section has no title or one such as "Miscellaneous".
    """

    titles: Floats
    parents: Ints
    sizes: Ints
    is_catch_all: Bools


@dataclass(frozen=True)
class Sentences:
    """The sentences of several documents, none blank. `innermost` indexes `sections`."""

    features: Sequence[Features]
    embedder: Embedder
    terms: JointTerms
    vectors: Floats
    is_heading: Bools
    innermost: Ints
    sections: Sections

    @cached_property
    def are_english(self) -> bool:
        return 2 * sum(one.document.language == "en" for one in self.features) > len(self.features)

    def embed_everyday(self, texts: Sequence[str]) -> Floats:
        """Vectors to set beside `Units.everyday`."""
        return (load_piece_vectors() if self.are_english else self.embedder).embed(texts)


@dataclass(frozen=True)
class Units:
    """Unit `u` is rows `starts[u]` to `starts[u + 1]` of `sentences`, after a `breaks[u]`."""

    sentences: Sentences
    starts: Ints
    breaks: Ints

    def __len__(self) -> int:
        return len(self.breaks)

    def joined(self, kept: Ints, end: int) -> "Units":
        """Longer units, which start where the `kept` ones do. The last stops before unit `end`."""
        return replace(self, starts=self.starts[np.append(kept, end)], breaks=self.breaks[kept])

    def cut_at(self, sentences: Ints, least: Break) -> "Units":
        """With a unit starting at each of these sentences, after a break of that kind at least."""
        breaks = np.zeros(self.starts[-1], self.breaks.dtype)
        breaks[self.starts[:-1]] = self.breaks
        breaks[sentences] = np.maximum(breaks[sentences], least)
        starts = np.flatnonzero(breaks)
        return replace(self, starts=np.append(starts, len(breaks)), breaks=breaks[starts])

    def holding(self, sentences: Ints) -> Ints:
        """The unit of each sentence."""
        return np.asarray(np.searchsorted(self.starts, sentences, side="right") - 1)

    def within(self, longer: "Units") -> Ints:
        """For each unit that `longer` covers, the longer unit that holds it."""
        return longer.holding(self.starts[:-1][self.starts[:-1] < longer.starts[-1]])

    def by_sentence(self, values: NDArray[Item]) -> NDArray[Item]:
        return np.repeat(values, np.diff(self.starts))

    @cached_property
    def bounds(self) -> Ints:
        """Document `d` owns units `bounds[d]` to `bounds[d + 1]`."""
        rows = self.sentences.terms.bounds
        return np.asarray(np.searchsorted(self.starts, rows[rows <= self.starts[-1]]))

    @cached_property
    def documents(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.bounds.tolist())]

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
    def is_last(self) -> Bools:
        return np.roll(self.is_first, -1)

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
        """One more than the number of words."""
        return np.asarray(self.counts @ np.ones(self.counts.shape[1], np.float32) + 1)

    @cached_property
    def sums(self) -> Floats:
        """Of the sentence vectors."""
        return add_up(self.sentences.vectors, self.starts)

    @cached_property
    def everyday(self) -> Floats:
        """A second opinion to `sums`, from vectors that know more of everyday English."""
        if not self.sentences.are_english:
            return self.sums
        known = self.counts.indices.max(initial=0) + 1  # the leading documents' stems come first
        words = [form.lower() for form in islice(self.sentences.terms.forms, known)]
        vectors = load_piece_vectors().embed_counts(self.counts[:, :known].sqrt(), words)
        return np.asarray(vectors * self.sizes[:, None])

    @cached_property
    def centred(self) -> Floats:
        return self._without_subject(self.sums)

    @cached_property
    def everyday_directions(self) -> Floats:
        """`everyday`, centred likewise and of length 1."""
        return unit_length(self._without_subject(self.everyday))

    def _without_subject(self, sums: Floats) -> Floats:
        """Each unit's row less its part of its document's sum."""
        lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums)) + 1e-6
        parts = CENTRING * lengths / self.by_document(lengths)
        return np.asarray(sums - parts[:, None] * self.by_document(sums))

    @cached_property
    def means(self) -> Floats:
        """Each document's mean sentence."""
        return add_up(self.sums, self.bounds) / add_up(self.sizes, self.bounds)[:, None]

    @cached_property
    def openers(self) -> Floats:
        """The direction of each unit's first sentence, apart from its document's subject."""
        first = self.sentences.vectors[self.starts[:-1]]
        centred = unit_length(first - CENTRING * self.means[self.owners])
        return np.asarray(centred * first.any(axis=1, keepdims=True))

    @cached_property
    def sections(self) -> Ints:
        """The innermost section of each unit's last sentence."""
        return self.sentences.innermost[self.starts[1:] - 1]

    @cached_property
    def titles(self) -> Floats:
        """The vector of the title over each unit."""
        return self.sentences.sections.titles[self.sections]


def make_units(features: Sequence[Features], embedder: Embedder) -> Units:
    """Cut documents wherever their layout allows, in linear time."""
    layouts = [find_layout(one.document) for one in features]
    vectors = np.concatenate([one.vectors for one in features])
    sections, innermost = _join_sections(layouts, embedder, vectors.shape[1])
    is_heading = np.concatenate([layout.is_heading for layout in layouts])
    # A heading's number and markup say nothing of its subject.
    vectors[is_heading] = sections.titles[innermost[is_heading]]
    breaks = np.concatenate([layout.breaks for layout in layouts])
    starts = np.flatnonzero(breaks != Break.NONE)
    terms = join_terms([one.terms for one in features])
    sentences = Sentences(features, embedder, terms, vectors, is_heading, innermost, sections)
    return Units(sentences, np.append(starts, len(breaks)), breaks[starts])


def _join_sections(
    layouts: Sequence[Layout], embedder: Embedder, width: int
) -> tuple[Sections, Ints]:
    titles, parents, sizes, innermost = [""], [0], [0], []
    for layout in layouts:
        base = len(titles)
        innermost.append(np.where(layout.innermost < 0, 0, layout.innermost + base))
        for section in layout.sections:
            titles.append(section.title.lower())
            parents.append(0 if section.parent is None else section.parent + base)
            sizes.append(section.end - section.first)
    catch_all = np.array([is_catch_all(title) for title in titles])
    vectors = np.zeros((len(titles), width), np.float32)
    if named := [at for at, title in enumerate(titles) if title and not catch_all[at]]:
        vectors[named] = embedder.embed([titles[at] for at in named])
    sections = Sections(vectors, np.array(parents), np.array(sizes), catch_all)
    return sections, np.concatenate(innermost)
