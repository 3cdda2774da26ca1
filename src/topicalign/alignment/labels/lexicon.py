"""What training learnt: how English words behave, what a phrase is like, and what a label is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Linear
from topicalign.numeric.weights import load_weights

# Entries that stand for a kind of word. Any other that opens with "-" stands for an ending.
EDGE, MARK, FIGURE, GRAMMAR, UNKNOWN = "<edge>", "<mark>", "<figure>", "<grammar>", "<unknown>"
ENDING = 3
# Some columns of a profile. Most of the others tell what stands before and after the word.
CAPITALISED, USES, IN_HEADINGS, OPENS_HEADINGS, ENDS_HEADINGS = range(5)
AFTER_MODAL = 9


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`levels` has a profile for each of the `entries`, which stands in for its part of speech.

    `headings` are the sorted digests of wordings that are usual as headings, and `uses` counts
    their documents. They only vouch for a phrase that a document has.
    """

    entries: list[str]
    levels: Ints
    headings: Ints
    uses: Ints

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {entry: number for number, entry in enumerate(self.entries)}

    def number(self, word: str) -> int:
        """A word's entry, or that of its last part, or of its ending."""
        forms = word, word.rpartition("-")[2], f"-{word[-ENDING:]}", UNKNOWN
        return next(self.numbers[form] for form in forms if form in self.numbers)

    def profiles(self, entries: Ints) -> Floats:
        return np.asarray(self.levels.take(entries, axis=0) * np.float32(1 / 255))

    def uses_as_heading(self, digests: Ints) -> Ints:
        at = np.minimum(np.searchsorted(self.headings, digests), len(self.headings) - 1)
        return np.where(self.headings[at] == digests, self.uses[at], 0)


@dataclass(frozen=True)
class Chunker:
    """A convolution over three words, and the other evidence that a phrase is worth weighing.

    `hidden` has a matrix for the word before, the word and the word after. `output` gives the
    word's score as a phrase's first, last and only word, and as one that is followed by another.
    """

    hidden: Floats
    bias: Floats
    output: Floats
    salience: Linear


@dataclass(frozen=True)
class LabelModel:
    lexicon: Lexicon
    chunker: Chunker
    ranker: Linear


@cache
def shipped_model() -> LabelModel:
    return read_model(load_weights(__package__))


def read_model(held: Mapping[str, Any]) -> LabelModel:
    return LabelModel(
        Lexicon(held["entries"].split(), held["levels"], held["headings"], held["uses"]),
        Chunker(held["hidden"], held["bias"], held["output"], Linear(held["salience"])),
        Linear(held["ranker"]),
    )
