"""The evidence that two passages are on one topic, for a block of pairs at a time."""

from collections.abc import Callable

import numpy as np

from topicalign.alignment.auto.matching.context import Context
from topicalign.alignment.auto.matching.similarity import best_by_document
from topicalign.alignment.auto.units import Units
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import add_up, cosines, logistic

# From the rows and columns of a block to its evidence, which is symmetric.
PairEvidence = Callable[[slice, slice], Evidence]
# The range of cosines over which a better match takes a passage from a worse one.
SOFTNESS = 0.07


def match_evidence(context: Context) -> PairEvidence:
    """For passages of two documents: their content, their rivals, and their places."""
    passages, similarity, wide = context.passages, context.similarity, context.wide
    owners, sections = passages.owners, passages.sentences.sections
    plain, best = context.widened(similarity.plain), best_by_document(wide, passages)
    everyday = context.widened(similarity.everyday)
    best_wording = best_by_document(similarity.wording, passages)
    matches = _soft_matches(wide, passages) * similarity.across
    # A passage's matches in third documents vouch for what they match in turn.
    through = matches @ (wide * similarity.across) / max(passages.n_documents - 1, 1)
    neighbours = _neighbour_similarity(context)
    opens = passages.openers * (1 - context.stays[:, None])
    titles, parents = passages.titles, sections.titles[sections.parents[passages.sections]]
    titled = np.asarray(titles.any(axis=1), np.float32)
    reach = context.spread(passages.shares)
    place = context.spread(passages.shares * passages.positions) / reach
    size = np.log(context.spread(passages.words))
    first, last = (
        context.spread(end.astype("f4")) for end in (passages.is_first, passages.is_last)
    )
    documents = add_up(passages.sums, passages.bounds)
    moved = add_up((matches * abs(place[:, None] - place)).T, passages.bounds)
    disorder = _by_document_pair(moved, np.maximum(best, 0.01) * np.sqrt(passages.sizes), passages)
    parts = np.log(add_up(1 - context.stays, passages.bounds))
    of_documents = {
        "typical": _by_document_pair(best, passages.sizes, passages),
        "typical_wording": _by_document_pair(best_wording, passages.sizes, passages),
        "related": cosines(documents @ documents.T),
        "disorder": (disorder + disorder.sum() / max(disorder.size - len(disorder), 1)) / 2,
        "parts": (parts[:, None] + parts) / 2,
    }

    def evidence(rows: slice, columns: slice) -> Evidence:
        block = rows, columns
        yield "wide", wide[block]
        yield "wide_plain", plain[block]
        yield "wide_everyday", everyday[block]
        for name in ("meaning", "everyday", "phrasing", "content", "plain", "wording"):
            yield name, getattr(similarity, name)[block]
        rivals = best[owners[rows], columns], best[owners[columns], rows].T
        yield "best_rival", np.maximum(*rivals)
        yield "lesser_rival", np.minimum(*rivals)
        yield "through_others", (through[block] + through.T[block]) / 2
        yield "neighbours", neighbours[block]
        yield "openings", opens[rows] @ opens[columns].T
        yield "titles", titles[rows] @ titles[columns].T
        yield "both_titled", titled[rows, None] * titled[columns]
        yield "parent_titles", parents[rows] @ parents[columns].T
        yield "gap", abs(place[rows, None] - place[columns])
        yield "reach", np.log(reach[rows, None]) + np.log(reach[columns])
        yield "shorter", np.minimum(size[rows, None], size[columns])
        yield "both_open", first[rows, None] * first[columns]
        yield "one_opens", abs(first[rows, None] - first[columns])
        yield "one_closes", abs(last[rows, None] - last[columns])
        for name, values in of_documents.items():
            yield name, values[:, owners[columns]][owners[rows]]

    return evidence


def consensus_evidence(context: Context, odds: Floats) -> PairEvidence:
    """For any two passages: the `odds` of their match, and whether they match the same others."""
    passages, similarity, owners = context.passages, context.similarity, context.passages.owners
    chances = logistic(odds) * similarity.across
    weighted = chances * np.sqrt(passages.shares)
    common = weighted @ weighted.T
    rate = common / max(passages.n_documents - 1, 1)
    same, best = cosines(common), best_by_document(chances, passages)
    sharp = cosines((weighted * chances) @ (weighted * chances).T)
    falls = np.cumsum(np.log(context.stays + 1e-6), dtype=np.float64)
    best_anywhere = best.sum(axis=0) / max(passages.n_documents - 1, 1)

    def evidence(rows: slice, columns: slice) -> Evidence:
        block = rows, columns
        across = similarity.across[block]
        yield "match", odds[block] * across
        yield "across", across.astype(np.float32)
        yield "same_matches", same[block]
        yield "same_best_matches", sharp[block]
        yield "common_matches", np.sqrt(rate[block])
        yield "wide", context.wide[block]
        yield "plain", similarity.plain[block]
        yield "unbroken", np.exp(-np.minimum(abs(falls[rows, None] - falls[columns]), 9)) * ~across
        rivals = best[owners[rows], columns], best[owners[columns], rows].T
        yield "best_rival", np.maximum(*rivals)
        yield "lesser_rival", np.minimum(*rivals)
        yield "matched", np.minimum(best_anywhere[rows, None], best_anywhere[columns])
        yield "few_documents", np.array(2 / passages.n_documents)

    return evidence


def _soft_matches(similarity: Floats, passages: Units) -> Floats:
    """Each row shared out over each document's passages, mostly to the best."""
    weights = np.exp(similarity / np.float32(SOFTNESS))
    return np.asarray((weights / passages.by_document(weights)).T)


def _by_document_pair(values: Floats, weights: Floats, passages: Units) -> Floats:
    """The weighted mean of documents-by-passages `values` for each two documents."""
    means = add_up((values * weights).T, passages.bounds)
    means /= add_up(np.broadcast_to(weights, values.shape).T, passages.bounds)
    return np.asarray((means + means.T) / 2)


def _neighbour_similarity(context: Context) -> Floats:
    """Between the topics that come before two passages, plus between those that come after."""
    loose = context.fading(0.15 + 0.85 * context.stays**0.35)
    beyond = [far - near for far, near in zip(loose, context.unbroken, strict=True)]
    before, after = (
        context.widened(context.similarity.topical, [side(block) for block in beyond])
        for side in (np.tril, np.triu)
    )
    return before + after
