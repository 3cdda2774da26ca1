"""Whether a passage states the value that a topic asks for, as evidence that it is the passage."""

from collections.abc import Sequence

import numpy as np

from topicalign.checklists.topic import ListedTopic, figure_kind
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.weights import load_weights
from topicalign.review.answers.asking import asked_by
from topicalign.review.answers.candidates import candidates
from topicalign.review.answers.choice import log_odds
from topicalign.text.values import Conventions

_SUREST = 10  # log odds past this say nothing more


def value_cues(topics: Sequence[ListedTopic], texts: Sequence[str], rows: Ints) -> list[Floats]:
    """Topics by their `rows` of `texts`: whether a figure of the kind is there, and how it fits."""
    weights = load_weights(__package__)["cue"]
    has_figure, fit = np.zeros((2, *rows.shape), np.float32)
    for at, topic in enumerate(topics):
        if (kind := figure_kind(topic)) is None:
            continue
        asked = asked_by(topic, kind)
        for place, text in enumerate(texts[row] for row in rows[at].tolist()):
            found = candidates(asked, text, [(0, len(text))], Conventions())
            odds = [log_odds(c, weights) for c in found if c.mention.figure.kind == kind]
            has_figure[at, place] = 1 if odds else -1
            fit[at, place] = max(odds, default=0) / _SUREST
    return [has_figure, fit.clip(0, 1)]
