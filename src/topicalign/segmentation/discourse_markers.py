"""How a sentence opens, and how the one before it ends."""

import numpy as np

from topicalign.features.extract import Features
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel
from topicalign.text.openers import KINDS

WORDING = (
    *KINDS,
    "early_pronoun",
    "before_refers_back",
    "next_refers_back",
    "opens_like_first_sentence",
    "length_before",
    "before_runs_on",
)
_PRONOUN, _POINTER, _CONNECTIVE, _LINK = map(
    KINDS.index, ("pronoun", "pointer", "connective", "link")
)
_EARLY_PRONOUN, _BEFORE_REFERS, _NEXT_REFERS, _LIKE_FIRST, _LENGTH_BEFORE, _BEFORE_RUNS_ON = range(
    len(KINDS), len(WORDING)
)
EARLY_WORDS = 8
SUBJECT_WORDS = 5
_RUNS_ON = frozenset(":;,：；，")


def wording_cues(features: Features) -> Floats:
    """A row for the cut before each sentence, and a column for each name in `WORDING`."""
    document, terms = features.document, features.terms
    cues = np.zeros((len(document.sentences), len(WORDING)))
    in_first = np.zeros(len(terms.kinds), np.bool_)
    _fill(terms.offsets, terms.ids, terms.kinds, terms.is_content, in_first, cues)
    text = document.text
    cues[1:, _BEFORE_RUNS_ON] = [
        text[end - 1 : end] in _RUNS_ON for _, end in document.sentences[:-1]
    ]
    return cues


@kernel
def _fill(
    offsets: Ints, ids: Ints, kinds: Ints, is_content: Bools, in_first: Bools, cues: Floats
) -> None:
    n, mean_length = len(cues), 0.0
    for s in range(n):
        for place in range(min(offsets[s + 1] - offsets[s], EARLY_WORDS)):
            stem = ids[offsets[s] + place]
            if place == 0:
                for kind in range(_LINK):
                    cues[s, kind] = kinds[stem] >> kind & 1
            elif kinds[stem] >> _LINK & 1:
                cues[s, _LINK] = 1
            elif kinds[stem] >> _PRONOUN & 1:
                cues[s, _EARLY_PRONOUN] = 1
            if place < SUBJECT_WORDS and is_content[stem]:
                in_first[stem] |= s == 0
                cues[s, _LIKE_FIRST] = max(cues[s, _LIKE_FIRST], 1.0 * in_first[stem])
        mean_length += np.log1p(offsets[s + 1] - offsets[s]) / n
    for s in range(n):
        refers_back = (
            cues[s, _PRONOUN] + cues[s, _POINTER] + cues[s, _CONNECTIVE] + cues[s, _LINK] > 0
        )
        if s + 1 < n:
            cues[s + 1, _BEFORE_REFERS] = refers_back
            cues[s + 1, _LENGTH_BEFORE] = np.log1p(offsets[s + 1] - offsets[s]) - mean_length
        if s > 0:
            cues[s - 1, _NEXT_REFERS] = refers_back
