"""The probability that two passages are on one topic, for every pair."""

from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.cohesion import continuation
from topicalign.alignment.auto.similarity import (
    VERSION_RANGE,
    Similarity,
    best_by_document,
    compare,
)
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import Evidence, probability, weigh
from topicalign.alignment.titles import likeness
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import add_up, carried, cosines, ramp, spread

# Log odds for titles that mean the same. The labelled corpora have no titles, so this is set.
SAME_TITLE = 3.0
# The mean gap in position between matches that tells nothing of order.
RANDOM_GAP = 0.36
# The cosines over which two documents, or else two passages, come to have something in common.
RELATED_DOCUMENTS = (0.12, 0.26)
RELATED_PASSAGES = (0.35, 0.55)
# From such a share of copied text passages must be related themselves, by a lower measure.
MUCH_COPIED, COPIED_LENIENCY = (0.25, 0.45), 0.2


@dataclass(frozen=True)
class Surroundings:
    """`stays[p]` is the probability that passage `p` goes on with the topic before it.

    `wide` is `similarity.topical` between passages widened by their neighbours in that measure.
    """

    passages: Units
    similarity: Similarity
    stays: Floats
    wide: Floats


def surroundings(passages: Units, detail: float = 1.0) -> Surroundings:
    similarity = compare(passages)
    stays = continuation(passages, similarity, detail)
    wide = _widened(similarity.topical, passages, stays)
    return Surroundings(passages, similarity, stays, wide)


def with_own_document(around: Surroundings, across: Floats) -> Floats:
    """`across`, with the pairs from one document filled in."""
    within = probability(weigh("within", within_evidence(around, across)))
    return np.where(around.similarity.across, across, _parted_by_revision(within, around))


def across_documents(around: Surroundings) -> Floats:
    passages, similarity = around.passages, around.similarity
    odds = weigh("across", across_evidence(around))
    if passages.titles.any():
        odds += SAME_TITLE * _title_likeness(passages)
    found = _parted_by_revision(probability(odds) * _relatedness(passages, similarity), around)
    return np.asarray(np.maximum(found, similarity.twins) * similarity.across)


def across_evidence(around: Surroundings) -> Evidence:
    yield from _content_evidence(around)
    yield from _place_evidence(around)


def _content_evidence(around: Surroundings) -> Evidence:
    passages, similarity, wide = around.passages, around.similarity, around.wide
    yield "topical", similarity.topical
    best = best_by_document(wide, passages)
    typical = _typical(best, passages)
    yield "typical", typical
    yield "relative", wide / np.maximum(typical, 0.1)
    rival = best[passages.owners]
    yield "mutual", np.maximum(wide, 0) ** 2 / np.maximum(rival * rival.T, 0.02)
    yield "rival", np.maximum(rival, rival.T)
    plain = _widened(similarity.plain, passages, around.stays)
    yield "plain", plain / np.maximum(_typical(best_by_document(plain, passages), passages), 0.3)
    opens = passages.openers * (1 - around.stays[:, None])
    yield "openings", opens @ opens.T
    # A passage's matches in third documents vouch for what they match in turn.
    through = _matches(wide, passages, 0.1) * similarity.across @ (wide * similarity.across)
    yield "through_others", (through + through.T) / (2 * max(passages.n_documents - 1, 1))


def _place_evidence(around: Surroundings) -> Evidence:
    passages, stays = around.passages, around.stays
    reach = spread(passages.shares, stays)
    yield "reach", np.log(reach)[:, None] + np.log(reach)
    position = spread(passages.shares * passages.positions, stays) / reach
    gap = abs(position[:, None] - position)
    agreement = _order_agreement(around)
    yield "gap", gap
    yield "gap_if_ordered", gap * agreement
    opening = spread(passages.is_first.astype(np.float32), stays)
    yield "both_open", opening[:, None] * opening
    yield "one_opens_if_ordered", abs(opening[:, None] - opening) * agreement
    closing = spread(np.roll(passages.is_first, -1).astype(np.float32), stays)
    yield "one_closes", abs(closing[:, None] - closing)
    yield "neighbours", _neighbour_similarity(around, False) + _neighbour_similarity(around, True)


def within_evidence(around: Surroundings, across: Floats) -> Evidence:
    passages = around.passages
    yield "topical", around.similarity.topical
    falls = np.cumsum(np.log(around.stays + 1e-6), dtype=np.float64).astype(np.float32)
    yield "unbroken", np.log(np.exp(np.maximum(-abs(falls[:, None] - falls), -20)) + 0.02)
    matches = across * np.sqrt(passages.shares)
    common = matches @ matches.T
    yield "common_matches", common / max(passages.n_documents - 1, 1)
    yield "same_matches", cosines(common)


def _weighted(similarity: Floats, passages: Units) -> Floats:
    weight = passages.words**0.25
    return np.asarray(similarity * weight * weight[:, None])


def _widened(similarity: Floats, passages: Units, stays: Floats) -> Floats:
    return cosines(spread(spread(_weighted(similarity, passages), stays).T, stays))


def _by_document_pair(values: Floats, weights: Floats, passages: Units) -> Floats:
    """The weighted mean of documents-by-passages `values` for each two documents."""
    means = add_up((values * weights).T, passages.bounds)
    means /= add_up(np.broadcast_to(weights, values.shape).T, passages.bounds)
    return np.asarray((means + means.T) / 2)


def _by_passage_pair(values: Floats, passages: Units) -> Floats:
    return values[:, passages.owners][passages.owners]


def _typical(best: Floats, passages: Units) -> Floats:
    """How good a best match usually is, between the documents of each two passages."""
    return _by_passage_pair(_by_document_pair(best, passages.sizes, passages), passages)


def _matches(similarity: Floats, passages: Units, softness: float) -> Floats:
    """Each row shared out over each document's passages, mostly to the best."""
    weights = np.exp(np.maximum(similarity / np.float32(softness), -20))
    return np.asarray((weights / passages.by_document(weights)).T)


def _order_agreement(around: Surroundings) -> Floats:
    """From 0 to 1: whether two documents, and the rest, put matching passages in like places."""
    passages = around.passages
    gaps = abs(passages.positions[:, None] - passages.positions)
    moved = add_up(_matches(around.wide, passages, 0.05).T * gaps, passages.bounds)
    trust = np.maximum(best_by_document(around.wide, passages), 0.01) * np.sqrt(passages.sizes)
    usual = _by_document_pair(moved, trust, passages)
    overall = (usual.sum() - usual.trace()) / max(usual.size - len(usual), 1)
    return _by_passage_pair(np.clip(1 - (usual + overall) / (2 * RANDOM_GAP), 0, 1), passages)


def _neighbour_similarity(around: Surroundings, backwards: bool) -> Floats:
    """Between the topics that come before two passages, or after them."""
    stays = around.stays
    loose = (0.15 + 0.85 * stays**0.35) * ~around.passages.is_first
    products = _weighted(around.similarity.topical, around.passages)
    for _ in range(2):
        products = (carried(products, loose, backwards) - carried(products, stays, backwards)).T
    products[np.diag_indices_from(products)] += 1e-3
    return cosines(products)


def _title_likeness(passages: Units) -> Floats:
    titles = passages.sentences.titles
    used, of_passage = np.unique(passages.titles, return_inverse=True)
    stems, vectors = [titles.stems[title] for title in used], titles.vectors[used]
    alike = likeness(stems, vectors, stems, vectors)
    # "Slide 1" is like "Slide 2", and like every other title, which says nothing.
    usual = np.sort(alike, axis=1)[:, (len(used) - 1) // 2] * (len(used) > 1)
    return np.maximum(alike - np.maximum(usual, usual[:, None]), 0)[:, of_passage][of_passage]


def _parted_by_revision(affinity: Floats, around: Surroundings) -> Floats:
    """Between versions of a text, what one adds is a gap to show, not more of an old topic."""
    added = around.similarity.added
    if not added.any():
        return affinity
    versions = _by_passage_pair(ramp(around.similarity.copied, *VERSION_RANGE), around.passages)
    return np.asarray(affinity * (1 - versions * abs(added[:, None] - added)))


def _relatedness(passages: Units, similarity: Similarity) -> Floats:
    """Best matches exist between any two texts. Only related texts make them mean something.

    Where much is copied word for word, the copies relate the texts but say nothing of the rest.
    """
    documents = add_up(passages.sums, passages.bounds)
    related = ramp(cosines(documents @ documents.T), *RELATED_DOCUMENTS)
    copied = ramp(similarity.copied, *MUCH_COPIED)
    strength = _by_passage_pair(related * (1 - copied), passages)
    leniency = _by_passage_pair(copied, passages) * COPIED_LENIENCY
    return np.maximum(strength, ramp(similarity.plain + leniency, *RELATED_PASSAGES))
