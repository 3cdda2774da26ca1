"""The likely topics of a text too short to have a subject of its own to take out."""

import numpy as np

from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import unit_length


def topic_probabilities(topics: LearnedTopics, text: Features) -> Floats:
    """A softmax over the topics and no topic, whose score is 0."""
    if not text.vectors.any() or not topics.names:
        return np.zeros(len(topics.names))
    odds = np.exp(topics.parameters.query.odds(query_evidence(topics, text)), dtype=np.float64)
    return np.asarray(odds / (1 + odds.sum()))


def query_evidence(topics: LearnedTopics, text: Features) -> Evidence:
    direction = unit_length(text.vectors.sum(axis=0, keepdims=True))[0]
    # The fitted documents' common subject tells no topic from another.
    common = unit_length(topics.centre[None])[0]
    yield "meaning", topics.centred @ (direction - (direction @ common) * common)
    yield "keywords", topics.targets(text.terms.stems).keywords.sum(axis=0)
