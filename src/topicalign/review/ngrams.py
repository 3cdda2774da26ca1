"""Texts as bags of stems and of pairs of neighbouring stems."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import blake2b

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Ints
from topicalign.review.runs import Lexicon, Runs
from topicalign.text.words import find_words, stem_words

_PUNCTUATION = ',.;:()[]"“”'
_NUMBER_OR_SIGN = re.compile(r"\d[\d,./]*|[$£€%]")
_YEAR = re.compile(r"(19|20)\d\d\b")


def stems_of(text: str, language: str = "en") -> list[str]:
    """In order, with stop words. Every number is "0" or "2000", and every currency sign "$"."""
    words = list(find_words(text))
    stems = stem_words([word for _, _, word in words], language)
    found = [(start, stem) for (start, _, _), stem in zip(words, stems, strict=True)]
    for figure in _NUMBER_OR_SIGN.finditer(text):
        number = "2000" if _YEAR.match(figure[0]) else "0"
        sign = "%" if figure[0] == "%" else "$"
        found.append((figure.start(), number if figure[0][0].isdigit() else sign))
    return [stem for _, stem in sorted(found)]


@dataclass(frozen=True)
class Bags:
    """`counts` has a row a text and a column for each of `ids`, which are sorted.

    An id is a row of the model's tables, or below 0 the digest of a stem that the model lacks.
    """

    ids: Ints
    counts: sparse.csr_array

    @classmethod
    def of(cls, ids: Ints, owners: Ints, n_texts: int) -> "Bags":
        distinct, columns = np.unique(ids, return_inverse=True)
        cells, counts = np.unique(owners << 32 | columns, return_counts=True)
        offsets = np.searchsorted(cells, np.arange(n_texts + 1) << 32).astype(np.int32)
        entries = counts.astype(np.float32), cells.astype(np.int32), offsets  # the low half
        return cls(distinct, sparse.csr_array(entries, (n_texts, len(distinct))))

    @cached_property
    def present(self) -> sparse.csr_array:
        ones = np.ones_like(self.counts.data)
        return sparse.csr_array((ones, self.counts.indices, self.counts.indptr), self.counts.shape)


class Vocabulary:
    """Stems come first, commonest first, and then the pairs, sorted by `pair_keys`."""

    def __init__(self, stems: Sequence[str], pairs: Ints) -> None:
        self.stems, self.pairs = stems, pairs
        self._rows = dict(zip(stems, range(len(stems)), strict=True))
        self._lexicons: dict[str, Lexicon] = {}

    def __len__(self) -> int:
        return len(self.stems) + len(self.pairs)

    def pair_keys(self, ids: Ints) -> Ints:
        """A number for each two neighbours, which is negative if either is unknown."""
        known = np.where(ids < 0, -(len(self.stems) ** 2), ids)
        return np.asarray(known[:-1] * len(self.stems) + known[1:])

    def pair_ids(self, ids: Ints) -> tuple[Ints, Ints]:
        """The known pairs among these stems, and the place of each one's first stem."""
        keys = self.pair_keys(ids)
        at = np.searchsorted(self.pairs, keys).clip(max=len(self.pairs) - 1)
        firsts = np.flatnonzero(self.pairs[at] == keys)
        return at[firsts] + len(self.stems), firsts

    def stem_ids(self, runs: Runs, language: str = "en") -> tuple[Ints, Ints]:
        """Each use of a stem, in order, and the number of the text that it is in."""
        if language not in self._lexicons:
            self._lexicons[language] = Lexicon(partial(self._learn, language))
        return runs.translated(self._lexicons[language])

    def bags(self, runs: Runs, language: str = "en") -> Bags:
        ids, owners = self.stem_ids(runs, language)
        pairs, firsts = self.pair_ids(ids)
        within = owners[firsts] == owners[firsts + 1]
        ids, owners = np.append(ids, pairs[within]), np.append(owners, owners[firsts[within]])
        return Bags.of(ids, owners, runs.n_texts)

    def _learn(self, language: str, runs: list[str]) -> Iterator[bytes]:
        words, rows = [run.strip(_PUNCTUATION) for run in runs], self._rows
        for word, stem in zip(words, stem_words(words, language), strict=True):
            stems = [stem] if word.isascii() and word.isalpha() else stems_of(word, language)
            yield array("q", [rows[s] if s in rows else _digest(s) for s in stems]).tobytes()


def _digest(stem: str) -> int:
    return -1 - int.from_bytes(blake2b(stem.encode(errors="replace"), digest_size=7).digest())
