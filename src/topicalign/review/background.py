"""How other documents speak of a topic: pseudo-relevance feedback from the model's clusters.

A topic's few words become the wording that documents really use. And the judge learns how close a
match to expect, and whether documents of this kind usually have one.
"""

from dataclasses import dataclass

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.review.model import Background, softmax

_PEERS = 16  # the sample documents that count as being of a document's kind
_SHARPNESS = 20  # cosines times this are the logits by which clusters are weighed


@dataclass(frozen=True)
class Precedents:
    """Topics by sample documents: the `nearest` cluster that each has, and its cosine.

    `feedback` has a unit row a topic, and `ceiling` is its cosine with the nearest of all clusters.
    """

    nearest: Ints
    cosines: Floats
    feedback: Floats
    ceiling: Floats


@dataclass(frozen=True)
class Expectation:
    """A row a topic: the unit `wording` of a document's peers, and `cues` of how usual it is."""

    wording: Floats
    cues: Floats


def find_precedents(topics: Floats, background: Background) -> Precedents:
    cosines = topics @ background.centroids.T
    order = np.argsort(cosines, axis=1)
    ranks = np.empty(order.shape, np.int16)
    np.put_along_axis(ranks, order, np.arange(order.shape[1]), 1)
    best = np.maximum.reduceat(ranks[:, background.held], background.starts, axis=1)
    nearest = np.take_along_axis(order, best.astype(int), 1)
    feedback = unit_length(softmax(_SHARPNESS * cosines) @ background.centroids)
    return Precedents(nearest, np.take_along_axis(cosines, nearest, 1), feedback, cosines.max(1))


def expect(precedents: Precedents, document: Floats, background: Background) -> Expectation:
    """`document` is the unit mean of its passages' vectors."""
    likeness = background.documents @ unit_length((document - background.centre)[None])[0]
    peers = np.argsort(-likeness, kind="stable")[:_PEERS]
    cosines = precedents.cosines[:, peers]
    theirs = background.centroids[precedents.nearest[:, peers]]
    wording = unit_length(np.einsum("tp,tpd->td", softmax(_SHARPNESS / 2 * cosines), theirs))
    agreement = np.einsum("td,tpd->tp", wording, theirs)
    ranked = np.sort(cosines, axis=1)
    cues = (
        precedents.ceiling,
        *ranked[:, [_PEERS // 4, _PEERS // 2, -2]].T,
        agreement.mean(1),
        np.einsum("td,tpd->t", precedents.feedback, theirs) / _PEERS,
        np.einsum("td,td->t", precedents.feedback, wording),
        np.full(len(cosines), likeness[peers].mean()),
    )
    return Expectation(wording, np.stack(cues, 1))
