"""Yes or no: the cross-encoder's answer, as a reviewer's own answers have taught it."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from topicalign.numeric.arrays import Floats
from topicalign.review.cross_encoder import Pair, load_cross_encoder
from topicalign.review.pieces import load_piece_vectors
from topicalign.review.rerank import answer_cues, load_judges

_TURNING = re.compile(
    r"\b(?:no|not|never|nor|neither|none|only|unless|without|may|must)\b|n['’]t|\d+"
)
_TAUGHT = 4.0  # the log odds of an answer that a reviewer gave
# A Gaussian process's variances: of the model's slope and bias on one question, of what sentences
# that say the same share, and of noise.
_SLOPE, _BIAS, _TWINS, _NOISE = 0.1, 0.3, 40.0, 4.0
_TWIN_POWER = 16  # of the cosine, so that only close rewordings count as saying the same


def log_odds_of_yes(pair: Pair) -> float:
    """For one passage that is known to be the evidence."""
    assent = load_cross_encoder().score([pair])[:, 1]
    return float((answer_cues(assent, np.ones(1)) @ load_judges().answer)[0])


class TaughtAnswers:
    """Regresses the model's errors on one question, from the quotes that a reviewer answered."""

    def __init__(self, query: str, answers: Sequence[tuple[str, bool]]) -> None:
        self._query, self._answers = query, answers
        self._quotes = [quote for quote, _ in answers]

    def corrected(self, text: str, log_odds: float) -> float:
        if not self._answers:
            return log_odds
        return log_odds + float((self._kernel([text], np.array([log_odds])) @ self._weights)[0])

    @cached_property
    def _untaught(self) -> Floats:
        return np.array([log_odds_of_yes(Pair(self._query, quote)) for quote in self._quotes])

    @cached_property
    def _vectors(self) -> Floats:
        return load_piece_vectors().embed(self._quotes)

    @cached_property
    def _weights(self) -> Floats:
        signs = np.array([1 if is_yes else -1 for _, is_yes in self._answers])
        errors = signs * np.maximum(_TAUGHT - signs * self._untaught, 0)
        kernel = self._kernel(self._quotes, self._untaught)
        return np.linalg.solve(kernel + _NOISE * np.eye(len(kernel)), errors)

    def _kernel(self, texts: Sequence[str], log_odds: Floats) -> Floats:
        """Vectors are blind to a "not" or a figure, so twins must agree in those."""
        agree = [[_turns(text) == _turns(quote) for quote in self._quotes] for text in texts]
        twins = (load_piece_vectors().embed(texts) @ self._vectors.T) ** _TWIN_POWER * np.array(
            agree
        )
        return np.asarray(_SLOPE * np.outer(log_odds, self._untaught) + _BIAS + _TWINS * twins)


def _turns(text: str) -> list[str]:
    return _TURNING.findall(text.lower())
