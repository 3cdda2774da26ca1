"""The likely topics of a text too short to have a subject of its own to take out."""

import numpy as np

from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.alignment.auto.second_look import keyword_weights
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import unit_length

# Log odds for each unit of cosine, and for a topic's keywords; and the score of no topic.
MEANING, KEYWORDS, NO_TOPIC = 14.0, 5.0, 2.5


def topic_probabilities(topics: LearnedTopics, text: Features) -> Floats:
    if not text.vectors.any() or not topics.names:
        return np.zeros(len(topics.names))
    direction = unit_length(text.vectors.sum(axis=0, keepdims=True))[0]
    # The fitted documents' common subject tells no topic from another.
    common = unit_length(topics.centre[None])[0]
    direction -= (direction @ common) * common
    hits = topics.targets(text.terms.stems).keywords >= 0
    keywords = hits @ keyword_weights(hits.shape[1])
    scores = np.append(MEANING * (topics.centred @ direction) + KEYWORDS * keywords, NO_TOPIC)
    odds = np.exp(scores - scores.max())
    return np.asarray(odds[:-1] / odds.sum())
