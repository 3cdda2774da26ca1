"""Free labels: a few words of one sentence, and a sentence of another document that says the same.

A user names a topic in a few words, which the text may not share. Pairs like these teach that.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import torch

import topicalign as ta
from topicalign.numeric.vectors import unit_length
from training.sections import sentence_text

_MOST_SENTENCES, _NEIGHBOURS, _BLOCK = 36_000, 3, 2000
_SENTENCE_CHARACTERS = range(50, 700)
# Nearer sentences are copies, which teach nothing, and farther ones are on other subjects.
_LEAST_COSINE, _MOST_COSINE = 0.55, 0.9
_QUERY_WORDS = 2, 10

BagOf = Callable[[str], np.ndarray]


class ParaphraseSampler:
    """`rows` are the vectors so far, by which like sentences are found."""

    def __init__(
        self,
        documents: Sequence[ta.Document],
        bag: BagOf,
        rows: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        found = [
            (number, at)
            for number, document in enumerate(documents)
            for at, (start, end) in enumerate(document.sentences)
            if end - start in _SENTENCE_CHARACTERS
        ]
        found = [found[at] for at in rng.permutation(len(found))[:_MOST_SENTENCES]]
        self._texts = [sentence_text(documents[number], at) for number, at in found]
        self._rng = rng
        self._strength = cache(lambda word: np.square(rows[bag(word)].sum(0)).sum() + 1e-6)
        vectors = unit_length(np.array([rows[bag(text)].sum(0) for text in self._texts]))
        self._pairs = _neighbours(vectors, np.array(found)[:, 0])

    def draw(self, count: int) -> list[tuple[str, str]]:
        drawn = self._pairs[self._rng.integers(len(self._pairs), size=count)]
        return [(self._query(self._texts[one]), self._texts[other]) for one, other in drawn]

    def _query(self, text: str) -> str:
        """A run of the text's words, or some of its most telling ones."""
        words, count = text.split(), int(self._rng.integers(*_QUERY_WORDS))
        races = self._rng.exponential(size=len(words)) / list(map(self._strength, words))
        if self._rng.random() < 0.5:
            return " ".join(words[at] for at in np.sort(np.argsort(races)[:count]))
        first = max(0, int(races.argmin() - self._rng.integers(count)))
        return " ".join(words[first : first + count])


def _neighbours(vectors: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Pairs of rows: each sentence with its nearest in other documents."""
    table, documents, pairs = torch.from_numpy(vectors), torch.from_numpy(owners), []
    for first in range(0, len(table), _BLOCK):
        block = slice(first, first + _BLOCK)
        cosines = table[block] @ table.T
        cosines.masked_fill_((cosines > _MOST_COSINE) | (documents[block, None] == documents), 0)
        best, others = (part.numpy() for part in cosines.topk(_NEIGHBOURS))
        ones, ranks = np.nonzero(best > _LEAST_COSINE)
        pairs.append(np.column_stack([ones + first, others[ones, ranks]]))
    return np.vstack(pairs)
