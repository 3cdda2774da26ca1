"""How a sentence opens, and how the one before it ends."""

import tomllib
from functools import cache
from importlib.resources import files
from itertools import repeat

import numpy as np

from topicalign.arrays import Bools, Floats, Ints
from topicalign.compiled import kernel
from topicalign.features.extract import Features
from topicalign.text.words import language_code

# The first six are the kinds of word in openers.toml.
WORDING = (
    "pronoun",
    "pointer",
    "connective",
    "preposition",
    "fresh",
    "link",
    "early_pronoun",
    "before_refers_back",
    "next_refers_back",
    "opens_like_first_sentence",
    "length_before",
    "before_runs_on",
)
_PRONOUN, _POINTER, _CONNECTIVE, _LINK = 0, 1, 2, 5
EARLY_WORDS = 8
SUBJECT_WORDS = 5
_RUNS_ON = frozenset(":;,：；，")


def wording_cues(features: Features) -> Floats:
    """A row for the cut before each sentence, and a column for each name in `WORDING`."""
    document, terms = features.document, features.terms
    kind_of = _openers(language_code(document.language))
    kinds = np.fromiter(map(kind_of.get, terms.forms, repeat(0)), np.int8, len(terms.forms))
    cues = np.zeros((len(document.sentences), len(WORDING)))
    _fill(terms.offsets, terms.ids, kinds, terms.is_content, cues)
    text = document.text
    cues[1:, -1] = [text[end - 1 : end] in _RUNS_ON for _, end in document.sentences[:-1]]
    return cues


@cache
def _openers(language: str) -> dict[str, int]:
    """Each word's kinds, a bit for each."""
    lists = tomllib.loads(files(__package__).joinpath("openers.toml").read_text("utf-8"))
    kinds: dict[str, int] = {}
    for kind, words in lists.get(language, {}).items():
        for word in words.split():
            kinds[word] = kinds.get(word, 0) | 1 << WORDING.index(kind)
    return kinds


@kernel
def _fill(offsets: Ints, ids: Ints, kinds: Ints, is_content: Bools, cues: Floats) -> None:
    n = len(cues)
    in_first, mean_length = np.zeros(len(kinds), np.bool_), 0.0
    for s in range(n):
        for place in range(min(offsets[s + 1] - offsets[s], EARLY_WORDS)):
            stem = ids[offsets[s] + place]
            if place == 0:
                for kind in range(_LINK):
                    cues[s, kind] = kinds[stem] >> kind & 1
            elif kinds[stem] >> _LINK & 1:
                cues[s, _LINK] = 1
            elif kinds[stem] >> _PRONOUN & 1:
                cues[s, 6] = 1
            if place < SUBJECT_WORDS and is_content[stem]:
                in_first[stem] |= s == 0
                cues[s, 9] = max(cues[s, 9], in_first[stem])
        mean_length += np.log1p(offsets[s + 1] - offsets[s]) / n
    for s in range(n):
        refers_back = max(
            cues[s, _PRONOUN], cues[s, _POINTER], cues[s, _CONNECTIVE], cues[s, _LINK]
        )
        if s + 1 < n:
            cues[s + 1, 7] = refers_back
            cues[s + 1, 10] = np.log1p(offsets[s + 1] - offsets[s]) - mean_length
        if s > 0:
            cues[s - 1, 8] = refers_back
