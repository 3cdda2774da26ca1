"""Texts as bags of stems and of pairs of neighbouring stems."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import chain

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Ints
from topicalign.text.words import find_words, stem_words, tidy

_REMEMBERED_RUNS = 1 << 17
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

    @cached_property
    def present(self) -> sparse.csr_array:
        ones = np.ones_like(self.counts.data)
        return sparse.csr_array((ones, self.counts.indices, self.counts.indptr), self.counts.shape)


class Vocabulary:
    """Stems come first, commonest first, and then the pairs, sorted by `pair_keys`."""

    def __init__(self, stems: Sequence[str], pairs: Ints) -> None:
        self.stems, self.pairs = stems, pairs
        self._rows = dict(zip(stems, range(len(stems)), strict=True))
        self._runs: dict[str, _RunIds] = {}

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

    def stem_ids(self, texts: Sequence[str], language: str = "en") -> tuple[Ints, Ints]:
        """Each use of a stem, in order, and the number of the text that it is in."""
        runs = self._runs.get(language)
        if runs is None or len(runs) > _REMEMBERED_RUNS:
            runs = self._runs[language] = _RunIds(self._rows, language)
        ids: list[int] = []
        ends = [0]
        for text in texts:
            plain = text if text.isascii() and "-\n" not in text else tidy(text)
            ids += chain.from_iterable(map(runs.__getitem__, plain.lower().split()))
            ends.append(len(ids))
        return np.array(ids, np.int64), np.repeat(np.arange(len(texts)), np.diff(ends))

    def bags(self, texts: Sequence[str], language: str = "en") -> Bags:
        ids, owners = self.stem_ids(texts, language)
        pairs, firsts = self.pair_ids(ids)
        within = owners[firsts] == owners[firsts + 1]
        ids, paired = np.concatenate([ids, pairs[within]]), firsts[within]
        distinct, columns = np.unique(ids, return_inverse=True)
        entries = np.ones(len(ids), np.float32), (np.concatenate([owners, owners[paired]]), columns)
        return Bags(distinct, sparse.csr_array(entries, (len(texts), len(distinct))))


class _RunIds(dict[str, tuple[int, ...]]):
    """The ids of each run of characters between spaces, worked out when it is first met."""

    def __init__(self, rows: dict[str, int], language: str) -> None:
        self._rows, self._language = rows, language

    def __missing__(self, run: str) -> tuple[int, ...]:
        word = run.rstrip(",.;:")
        if word != run:
            ids = self[word]
        else:
            is_plain = run.isascii() and run.isalpha()
            stems = stem_words([run], self._language) if is_plain else stems_of(run, self._language)
            ids = tuple(self._rows[s] if s in self._rows else _digest(s) for s in stems)
        self[run] = ids
        return ids


def _digest(stem: str) -> int:
    return -1 - int.from_bytes(blake2b(stem.encode(errors="replace"), digest_size=7).digest())
