"""Topics as the arrays that passages are compared with. The work is done once for a checklist."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.checklists.topic import ListedTopic
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.vectors import summing, unit_length
from topicalign.review.background import Precedents, find_precedents
from topicalign.review.encoding import Encoded, encode
from topicalign.review.experts import route
from topicalign.review.lessons import Lesson
from topicalign.review.model import Model
from topicalign.review.pieces import PieceVectors, load_piece_vectors


@dataclass(frozen=True)
class Exemplars:
    """Passages of each topic: topic `t` has the rows `bounds[t]` to `bounds[t + 1]` of `vectors`.

    `encoded` may have further rows, which belong to no topic.
    """

    texts: Sequence[str]
    bounds: Ints
    encoded: Encoded

    @property
    def counts(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def vectors(self) -> Floats:
        return self.encoded.vectors[: len(self.texts)]

    @cached_property
    def centroids(self) -> Floats:
        """A unit row a topic."""
        return unit_length(self.by_topic @ self.vectors)

    @cached_property
    def ngrams(self) -> sparse.csr_array:
        """`centroids` in the n-grams of `encoded`, a column a topic."""
        sums = self.by_topic @ self.encoded.weighted[: len(self.texts)]
        lengths = np.maximum(np.sqrt((sums * sums).sum(1)), 1e-6)
        return sparse.csr_array((sums * (1 / lengths)[:, None]).T)

    @cached_property
    def by_topic(self) -> sparse.csr_array:
        return summing(self.bounds[:-1], self.bounds[1:], len(self.texts))


@dataclass(frozen=True)
class Queries:
    """A row a topic. A topic with no description has its name in that place.

    `stems` are the unit vectors of all the topics' stems, and `name_shares` and
    `description_shares` give the share of each in a topic's name or description, a column a topic.
    `traits` are what is known of a topic before any document is read. Only our own vectors have
    `precedents`. `familiarity` is the cosine with the nearest usual subject, and `reviewed` counts
    the corrected documents, among which `prevalence` is the log odds of the topic.
    """

    topics: Sequence[ListedTopic]
    names: Floats
    descriptions: Floats
    vectors: Floats
    stems: Floats
    name_shares: Floats
    description_shares: Floats
    expert: Ints
    trust: Floats
    confirmed: Exemplars
    headings: Exemplars
    rejected: Exemplars
    traits: Floats
    precedents: Precedents | None
    stem_ids: Ints
    familiarity: Floats
    reviewed: Ints
    prevalence: Floats
    origins: Ints
    pieces: PieceVectors | None = None  # for training, in place of the shipped ones

    @property
    def stems_present(self) -> Bools:
        return np.asarray(self.name_shares + self.description_shares > 0)

    @cached_property
    def piece_vectors(self) -> tuple[Floats, Floats]:
        """Of each topic's wording, and of its confirmed passages."""
        count, texts = len(self.topics), [*wordings_of(self.topics), *self.confirmed.texts]
        vectors = (self.pieces or load_piece_vectors()).embed(texts)
        names, descriptions, confirmed = np.split(vectors, [count, 2 * count])
        return unit_length(names + descriptions), unit_length(self.confirmed.by_topic @ confirmed)


def wordings_of(topics: Sequence[ListedTopic]) -> list[str]:
    """The names, and then the descriptions."""
    return [topic.name for topic in topics] + [t.description or t.name for t in topics]


def prepare(
    topics: Sequence[ListedTopic],
    lessons: Sequence[Lesson],
    language: str,
    model: Model,
    embedder: Embedder | None = None,
    with_experts: bool = True,
    is_quick: bool = False,
) -> Queries:
    """The quick judge needs neither precedents nor experts."""
    count, texts = len(topics), wordings_of(topics)
    encoded = encode(texts, language, model, embedder)
    names, descriptions = encoded.vectors[:count], encoded.vectors[count:]
    vectors = unit_length(names + descriptions)

    def exemplars(groups: list[tuple[str, ...]]) -> Exemplars:
        flat = [text for group in groups for text in group]
        # A name comes last, so that an embedder shows its width even if the passages are blank.
        own = encode([*flat, texts[0]], language, model, embedder) if flat else encoded
        return Exemplars(flat, np.cumsum([0, *map(len, groups)]), own)

    confirmed = exemplars([lesson.confirmed for lesson in lessons])
    rejected = exemplars([lesson.rejected for lesson in lessons])
    expert: Ints = np.zeros(count, int)
    trust: Floats = np.zeros(count)
    familiarity = np.zeros(count)
    precedents = None
    if embedder is None:
        familiarity = (vectors @ model.subjects.T).max(1)
    if embedder is None and not is_quick:
        precedents = find_precedents(unit_length(vectors + confirmed.centroids), model.background)
        expert, trust = route(names, descriptions, model)
        trust *= with_experts
    covered, missing = np.array([(lesson.covered, lesson.missing) for lesson in lessons]).T
    prevalence = np.log((covered + 1) / (missing + 1)).clip(-3, 3)
    traits = (
        [bool(topic.description) for topic in topics],
        familiarity,
        trust,
        trust * model.experts.prevalence[expert],
        confirmed.counts > 0,
        np.log1p(confirmed.counts.clip(max=_TAUGHT_RANGE)),
        _typical_likeness(confirmed),
        np.einsum("ij,ij->i", vectors, confirmed.centroids),
        rejected.counts > 0,
        np.log1p((covered + missing).clip(max=_TAUGHT_RANGE)),
        prevalence,
    )
    shares = _stem_shares(encoded)
    return Queries(
        topics,
        names,
        descriptions,
        vectors,
        encoded.stem_directions,
        shares[:, :count],
        shares[:, count:],
        expert,
        trust.astype(np.float32),
        confirmed,
        exemplars([lesson.headings for lesson in lessons]),
        rejected,
        np.array(traits, np.float32).T,
        precedents,
        encoded.bags.ids[: encoded.n_stems],
        familiarity,
        (covered + missing).clip(max=_TAUGHT_RANGE),
        prevalence,
        np.array([lesson.origin for lesson in lessons]),
    )


# The judge was fitted on lessons from up to this many documents, so larger counts read as this.
_TAUGHT_RANGE = 30


def _stem_shares(encoded: Encoded) -> Floats:
    """Training makes a stem's vector long as far as the stem tells a subject."""
    lengths = np.linalg.norm(encoded.stem_vectors, axis=1)
    weights = encoded.stems_present.toarray().T * lengths[:, None] ** 2
    return np.asarray(weights / np.maximum(weights.sum(0), 1e-6))


def _typical_likeness(exemplars: Exemplars) -> Floats:
    """The mean cosine of a topic's passage with the others' centroid, or 0 with fewer than two."""
    likeness = np.zeros(len(exemplars.counts), np.float32)
    for topic in np.flatnonzero(exemplars.counts > 1):
        own = exemplars.vectors[exemplars.bounds[topic] : exemplars.bounds[topic + 1]]
        likeness[topic] = np.einsum("ij,ij->i", own, unit_length(own.sum(0) - own)).mean()
    return likeness
