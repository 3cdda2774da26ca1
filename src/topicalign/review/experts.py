"""The experts on topics that people marked, and which of them a user's topic means."""

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.review.encoding import Encoded
from topicalign.review.model import Experts, Model, softmax
from topicalign.review.passages import Passages


def layout(passages: Passages) -> Floats:
    """A row a passage: a constant, its length, and how near it is to either end of the text."""
    starts, ends = np.array(passages.spans).reshape(-1, 2).T
    # Subtracted as integers, since float32 cannot tell positions apart past 16 million.
    before, lengths, after = np.array([starts, ends - starts, ends[-1] - ends], np.float32)
    columns = (
        np.ones_like(before),
        np.log(lengths / 200),
        np.exp(-before / 300),
        np.exp(-before / 2000),
        np.exp(-after / 2000),
    )
    return np.stack(columns, 1)


def expert_logits(passages: Passages, encoded: Encoded, experts: Experts) -> Floats:
    """Passages by experts: the log odds that the passage is marked for that topic."""
    ids, weighted = encoded.bags.ids, encoded.weighted
    n_common = int(np.searchsorted(ids, len(experts.heading.scales)))
    common, common_ids = weighted[:, :n_common], ids[:n_common]
    heading = common @ experts.heading.rows(common_ids)
    context = common @ experts.context.rows(common_ids)
    own = (weighted @ experts.own.rows(ids))[: len(passages)]
    hidden = own + in_context(passages, heading, context) + layout(passages) @ experts.layout
    return np.asarray(np.maximum(hidden, 0) @ experts.output + experts.output_bias)


def in_context(passages: Passages, heading: Floats, context: Floats) -> Floats:
    """What each passage gains from its headings' and its neighbours' rows."""
    neighbours = context[passages.before] + context[passages.after]
    above = heading[passages.heading] + heading[passages.parent] / 2
    gained: Floats = above + context[passages.lead_in] + neighbours / 2
    return gained


def routing_evidence(names: Floats, descriptions: Floats, model: Model) -> Floats:
    """Topics by experts by cues: how much each topic is worded like each expert's."""
    experts = model.experts
    centroids = unit_length(np.add.reduceat(experts.wordings, experts.starts))
    cues = []
    for vectors in (names, descriptions):
        nearest = np.maximum.reduceat(vectors @ experts.wordings.T, experts.starts, axis=1)
        rival = (vectors @ model.subjects.T).max(1, keepdims=True)
        cues += [nearest, vectors @ centroids.T, np.maximum(rival - nearest, 0)]
    return np.stack([*cues, cues[0] > 0.99, np.ones_like(cues[0])], -1).astype(np.float32)


def route(names: Floats, descriptions: Floats, model: Model) -> tuple[Ints, Floats]:
    """Each topic's likeliest expert, and the chance that the two mean the same."""
    logits = routing_evidence(names, descriptions, model) @ model.experts.router
    chances = softmax(np.pad(logits, ((0, 0), (0, 1))))[:, :-1]  # the last outcome is "none"
    return chances.argmax(1), chances.max(1)
