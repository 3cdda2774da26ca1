"""Texts as one row of words and marks, in the order written, with what is known of each."""

import re
import zlib
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import accumulate, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topicalign.alignment.labels.lexicon import (
    EDGE,
    FIGURE,
    GRAMMAR,
    MARK,
    UNKNOWN,
    Lexicon,
)
from topicalign.features.tokens.runs import Translation, find_runs
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.text.words import (
    RUN_END,
    UNSPACED_SCRIPTS,
    combining_marks,
    content_flags,
    find_words,
    language_code,
    stem_words,
    stop_words,
    tidy,
)

# A phrase opens and ends with content. A link may stand within it, and an article after a link.
OTHER, ARTICLE, LINK, CONTENT = range(4)
LONGEST_WORD, LONGEST_UNSPACED_WORD = 40, 10
_EDGE = "\ue000"  # stands between texts

# Each language's words for "the", "of" and "and", and other links. They behave as ours do.
_GRAMMAR = {
    "en": ("the your a", "of", "and or &", "for to in on from with by at against"),
    "de": (
        "das die ein eine einen dem den ihre",
        "der des von eines",
        "und oder",
        "für im zur zum",
    ),
    "es": ("el la los las un una su sus", "de del", "y o", "a al en por para"),
    "fr": ("le la les l' un une vos votre", "de des du d'", "et ou", "à au aux en pour par"),
    "it": ("il lo la i gli le l' un una", "di del della dei delle dell'", "e o", "a al in per da"),
    "nl": ("de het een uw", "van", "en of", "voor in op bij"),
    "pt": ("o a os as um uma seu sua", "de do da dos das", "e ou", "em no na por para"),
}
_IN_ENGLISH = ("the", ARTICLE), ("of", LINK), ("and", LINK), ("for", LINK)
_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
_PLURAL = re.compile("[^sui']s$")
_PARTICLES = "\u3041-\u3096的了是在和或及与與"


@cache
def token_pattern(is_ascii: bool) -> re.Pattern[str]:
    """Matches an elision such as l', a word with its hyphens and apostrophes, or one mark."""
    unspaced = "" if is_ascii else UNSPACED_SCRIPTS
    letters = rf"(?:[^\W_{unspaced}]++[{combining_marks(is_ascii)}]*+)++"
    elision = r"(?i:[cdjlmns]|qu|[dn]?[ae]ll)'(?=[aeiouhéèê])"
    word = rf"{elision}|{letters}(?:[-'&/.]{letters})*+(?:(?<=s)')?"
    return re.compile(
        word + (f"|(?:(?![{_PARTICLES}])[{unspaced}])+" if unspaced else "") + "|[^ ]"
    )


@cache
def _grammar(language: str) -> dict[str, tuple[str, int]]:
    rows = zip(_GRAMMAR.get(language_code(language), ()), _IN_ENGLISH, strict=False)
    return {word: english for words, english in rows for word in words.split()}


def conjunctions(language: str) -> list[str]:
    return ["&", *(word for word, (english, _) in _grammar(language).items() if english == "and")]


def digest(word: str) -> int:
    """A checksum, scrambled so that sums of them seldom agree."""
    return zlib.crc32(word.encode()) * 0x9E3779B1 >> 20 & 0xFFFFFFFF


class _Tokens(Translation):
    """The words and marks met so far in one language. `facts` has `Words`' columns for each."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        super().__init__()
        self.lexicon, self.language = lexicon, language
        self.written: list[str] = []
        self.stems: list[str] = []
        self.facts = array("q")
        self._numbers: dict[str, int] = {}

    def learn(self, runs: str) -> Ints:
        text = tidy(runs).replace("\n", " ").replace("’", "'")
        tokens = token_pattern(text.isascii()).findall(text)
        new = [token for token in dict.fromkeys(tokens) if token not in self._numbers]
        self._numbers.update(zip(new, range(len(self.written), 1 << 31), strict=False))
        self.written += new
        # Of a compound, the longest part is the one that the keywords know.
        parts = [
            token.lower()
            if token.isascii() and token.isalpha()
            else max((word for *_, word in find_words(token)), key=len, default="")
            for token in new
        ]
        stems = stem_words(parts, self.language)
        flags = content_flags([part or "." for part in parts], self.language)
        self.stems += stems
        for token, stem, is_content in zip(new, stems, flags, strict=True):
            entry, kind = self._classify(token.lower(), is_content)
            whole = stem if token.isalpha() else stem + token.lower()[:3]
            is_plural = self.language == "en" and bool(_PLURAL.search(token))
            self.facts.extend(
                (entry, kind, token[0].isupper(), is_plural, digest(token.lower()), digest(whole))
            )
        return np.fromiter(map(self._numbers.__getitem__, tokens), np.int32)

    def _classify(self, word: str, is_content: bool) -> tuple[int, int]:
        numbers, is_english = self.lexicon.numbers, language_code(self.language) == "en"
        if word in (grammar := _grammar(self.language)):
            english, kind = grammar[word]
            return self.lexicon.number(word if is_english else english), kind
        if not word[0].isalpha():
            kind_of = EDGE if word in (_EDGE, RUN_END) else FIGURE if word[0].isdigit() else MARK
            return numbers.get(word, numbers[kind_of]), OTHER
        longest = LONGEST_UNSPACED_WORD if _UNSPACED.match(word) else LONGEST_WORD
        is_content &= len(word) <= longest and "." not in word
        is_content &= word not in stop_words(self.language)
        entry = (
            self.lexicon.number(word) if is_english else numbers[UNKNOWN if is_content else GRAMMAR]
        )
        return entry, CONTENT if is_content else OTHER


@cache
def _memory(lexicon: Lexicon, language: str) -> partial[_Tokens]:
    """The same object each time, since `Runs.memory` keeps one memory for each."""
    return partial(_Tokens, lexicon, language)


@dataclass(frozen=True)
class Words:
    """Text `t` has the words `edges[t] + 1` to `edges[t + 1]`. Each array has a value a word.

    `entries` are the lexicon's and `stems` the documents', or -1. A sum of `word_digests` tells
    a wording from others, and one of `stem_digests` a set of stems.
    """

    lexicon: Lexicon
    written: Sequence[str]
    ids: Ints
    edges: Ints
    stems: Ints
    entries: Ints
    kinds: Ints
    capitals: Ints
    plurals: Ints
    word_digests: Ints
    stem_digests: Ints

    @cached_property
    def is_content(self) -> Bools:
        return np.asarray(self.kinds == CONTENT)

    @cached_property
    def texts(self) -> Ints:
        return np.repeat(np.arange(len(self.edges)), np.diff(self.edges, append=len(self.ids)))

    @cached_property
    def profiles(self) -> Floats:
        """With a last column for a capital letter."""
        return np.column_stack([self.lexicon.profiles(self.entries), self.capitals.astype("f4")])

    def wordings(self, firsts: Ints, ends: Ints) -> list[str]:
        ids, written = self.ids.tolist(), self.written.__getitem__
        spans = zip(firsts.tolist(), ends.tolist(), strict=True)
        return [" ".join(map(written, ids[first:end])) for first, end in spans]

    def as_written(self, first: int, end: int) -> str:
        """With no space after an elision, or in a script that sets none."""
        text = ""
        for word in map(self.written.__getitem__, self.ids[first:end].tolist()):
            is_joined = not text or _UNSPACED.match(word) or (text[-1] == "'" and text[-2] != "s")
            text += word if is_joined else f" {word}"
        return text


def read_words(
    texts: Sequence[str], language: str, lexicon: Lexicon, stems: Mapping[str, int]
) -> Words:
    edged = [f"{_EDGE} {text.replace(_EDGE, ' ')} " for text in (*texts, "")]
    spans = pairwise(accumulate(map(len, edged), initial=0))
    # A table of its own, since every run of a table is learnt, and the documents have far more.
    with find_runs("".join(edged), spans, f"{language} labels") as runs:
        known = runs.memory(_memory(lexicon, language))
        offsets, ids = known.translate(runs, known.learn)
        facts = np.frombuffer(known.facts, np.int64).reshape(-1, 6).take(ids, axis=0).T.copy()
    used = np.flatnonzero(np.bincount(ids))
    numbers = np.empty(used[-1] + 1, np.int64)
    numbers[used] = list(map(stems.get, map(known.stems.__getitem__, used.tolist()), repeat(-1)))
    return Words(lexicon, known.written, ids, offsets[:-1], numbers[ids], *facts)


def digests_of(digests: Ints, firsts: Ints, ends: Ints) -> Ints:
    """Each span's, from those of its words."""
    return np.asarray(sums(digests, firsts, ends) & 0xFFFFFFFF)


def sums(values: NDArray[Any], firsts: Ints, ends: Ints) -> NDArray[Any]:
    """The sum of the values from each first to its end. It is whole if they are."""
    running = np.zeros(len(values) + 1, np.result_type(values, np.int64))
    np.cumsum(values, out=running[1:])
    return np.asarray(running[ends] - running[firsts])
