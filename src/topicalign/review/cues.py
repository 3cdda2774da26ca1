"""The evidence on whether a passage answers a topic. Training and use share it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.review.answers.presence import value_cues
from topicalign.review.background import expect
from topicalign.review.encoding import Encoded, whitened
from topicalign.review.experts import expert_logits, layout
from topicalign.review.passages import Passages
from topicalign.review.pieces import PieceVectors, load_piece_vectors
from topicalign.review.queries import Exemplars, Queries

SHORTLIST = 8
# Two stems with a lower cosine are unrelated, as are any two with random vectors.
_UNRELATED = 0.25
_FEWEST = 30  # the judge has met few documents with fewer passages, so those count as this
_SILENT = -10  # an expert's log odds below this say nothing more


@dataclass(frozen=True)
class Reading:
    """One document, with what all topics share. `is_ours` says whose vectors it has."""

    passages: Passages
    encoded: Encoded
    is_ours: bool
    pieces: PieceVectors | None = None  # for training, in place of the shipped ones

    @cached_property
    def mean(self) -> Floats:
        return unit_length(self.encoded.vectors[: len(self.passages)].sum(0, keepdims=True)).ravel()

    @cached_property
    def piece_vectors(self) -> Floats:
        return (self.pieces or load_piece_vectors()).embed(self.encoded.runs)

    @cached_property
    def logits(self) -> Floats:
        logits = expert_logits(self.passages, self.encoded, self.encoded.model.experts)
        return np.maximum(logits, _SILENT)

    @cached_property
    def layout(self) -> Floats:
        return layout(self.passages)[:, 1:]


class Likeness:
    """How a document's texts match a checklist. Both shortlist and cues rest on it.

    `cosine`, `confirmed` and `echoed` are texts by topics, the last by shared n-grams alone.
    `of_stems` is the text's stems by the topics'.
    `matched` is texts by those: from 0, up to 1 where the text has the stem or several like it.
    """

    def __init__(self, encoded: Encoded, queries: Queries) -> None:
        self.cosine = encoded.vectors @ queries.vectors.T
        self.confirmed = encoded.vectors @ queries.confirmed.centroids.T
        self.echoed = _shared_ngrams(encoded, queries.confirmed)
        self.of_stems = encoded.stem_directions @ queries.stems.T
        related = np.maximum(self.of_stems - _UNRELATED, 0) / (1 - _UNRELATED)
        self.matched = np.sqrt(np.minimum(encoded.stems_present @ related**2, 1))


@dataclass(frozen=True)
class Shortlist:
    """Each topic's likeliest passages, and their cues: topics by passages by cues."""

    passages: Ints
    cues: Floats
    allowed: Bools


def cues_of(
    reading: Reading,
    queries: Queries,
    rows: Ints | None = None,
    allowed: Bools | None = None,
    likeness: Likeness | None = None,
) -> Shortlist:
    """The cues of each topic's `rows`, or else of the passages that its expert finds likeliest.

    `allowed` is passages by topics. The cost is linear in the text and in the topics.
    """
    passages, encoded = reading.passages, reading.encoded
    vectors, count = encoded.vectors, len(passages)
    likeness = likeness or Likeness(encoded, queries)
    cosine, matched, confirmed = likeness.cosine, likeness.matched, likeness.confirmed
    name_share = matched @ queries.name_shares
    logits = np.full((count, len(queries.trust)), _SILENT, np.float32)
    expanded, traits = [cosine], queries.traits
    if precedents := queries.precedents:
        logits = reading.logits[:, queries.expert]
        expected = expect(precedents, reading.mean, encoded.model.background)
        expanded = [vectors @ precedents.feedback.T, vectors @ expected.wording.T]
        traits = np.hstack([traits, expected.cues])
    if rows is None:
        # A rough sum is enough here, since it only has to keep the right passage among the few.
        rough = (cosine + expanded[-1] / 2 + confirmed + name_share / 4)[:count]
        rough += cosine[passages.heading] / 4 + queries.trust * logits / 8
        if allowed is not None:
            rough[~allowed] = -np.inf
        kept = min(SHORTLIST, count)
        rows = np.sort(np.argpartition(-rough.T, kept - 1, axis=1)[:, :kept], axis=1)
    topics = np.arange(len(rows))[:, None]
    chosen, above, lead_in = vectors[rows], passages.heading[rows], passages.lead_in[rows]
    logit, trust = logits[rows, topics], queries.trust[:, None]

    spread = cosine[:count].std(0) + 0.02

    def along(directions: Floats) -> Floats:
        return np.asarray(np.einsum("tkd,td->tk", chosen, directions))

    def around(values: Floats) -> list[Floats]:
        beside = values[passages.before[rows], topics], values[passages.after[rows], topics]
        return [values[at, topics] for at in (rows, above, lead_in)] + [np.maximum(*beside)]

    cues = [
        *around(cosine),
        cosine[passages.parent[rows], topics],
        along(queries.names),
        along(queries.descriptions),
        (queries.vectors @ reading.mean)[:, None],
        chosen @ reading.mean,
        name_share[rows, topics],
        name_share[above, topics],
        np.einsum("tks,st->tk", matched[rows], queries.description_shares),
        trust * logit / 4,
        trust / (1 + np.exp(-logit)),
        *around(confirmed),
        _nearest(chosen, queries.confirmed),
        likeness.echoed[rows, topics],
        np.einsum("tkd,td->tk", vectors[above], queries.headings.centroids),
        _nearest(chosen, queries.rejected),
        _shared_ngrams(encoded, queries.rejected)[rows, topics],
        *np.moveaxis(reading.layout[rows], -1, 0),
        above < len(vectors) - 1,
        (cosine[rows, topics] - cosine[:count].mean(0)[:, None]) / spread[:, None],
        passages.before[rows] == len(vectors) - 1,
        *value_cues(queries.topics, passages.texts, rows),
    ]
    if reading.is_ours:
        cues += [cue for values in expanded for cue in around(values)]
        cues += _cues_of_our_vectors(reading, queries, rows)
    own = np.stack(np.broadcast_arrays(*cues), -1, dtype=np.float32)
    usable = are_allowed(rows, allowed)
    # A passage is judged beside the best that its rivals show of each cue.
    best = np.where(usable[..., None], own, own.min(1, keepdims=True)).max(1, keepdims=True)
    whole = spread, cosine[rows[:, :SHORTLIST], topics].mean(1)
    size = np.full(len(rows), np.log(max(count, _FEWEST)))
    traits = np.column_stack([traits, *whole, size]).astype(np.float32)
    traits = np.broadcast_to(traits[:, None], (*rows.shape, traits.shape[1]))
    return Shortlist(rows, np.concatenate([own, best - own, traits], -1), usable)


def are_allowed(rows: Ints, allowed: Bools | None) -> Bools:
    return np.ones(rows.shape, bool) if allowed is None else np.take_along_axis(allowed.T, rows, 1)


def _cues_of_our_vectors(reading: Reading, queries: Queries, rows: Ints) -> list[Floats]:
    model = reading.encoded.model
    distinct, places = np.unique(rows, return_inverse=True)
    vectors = reading.encoded.vectors[distinct]
    white = whitened(vectors, model)[places]
    taught = whitened(queries.confirmed.centroids, model) * (queries.confirmed.counts > 0)[:, None]
    at_home = model.experts.homes[queries.expert] @ reading.mean
    return [
        (vectors @ model.subjects.T).max(1)[places],
        np.einsum("tkd,td->tk", white, unit_length(queries.vectors @ model.whitening)),
        np.einsum("tkd,td->tk", white, taught),
        (queries.trust * (1 - at_home))[:, None],
        np.log1p(reading.encoded.norms[rows]),
    ]


def _nearest(chosen: Floats, exemplars: Exemplars) -> Floats:
    cosines = np.zeros(chosen.shape[:2], np.float32)
    for topic in np.flatnonzero(exemplars.counts):
        own = exemplars.vectors[exemplars.bounds[topic] : exemplars.bounds[topic + 1]]
        cosines[topic] = (chosen[topic] @ own.T).max(1)
    return cosines


def _shared_ngrams(encoded: Encoded, exemplars: Exemplars) -> Floats:
    """The cosine of weighted n-grams between each text and each topic's exemplars."""
    ids, count = encoded.bags.ids, len(exemplars.counts)
    if not exemplars.texts:
        return np.zeros((len(encoded.vectors), count), np.float32)
    _, here, there = np.intersect1d(
        ids, exemplars.encoded.bags.ids, assume_unique=True, return_indices=True
    )
    weights = np.zeros((len(ids), count), np.float32)
    weights[here] = exemplars.ngrams[there].toarray()
    return np.asarray(encoded.weighted @ weights)
