"""Coupling by vectors alone: mutual nearest neighbours among the words that one side lacks.

It ignores context, phrases and clusters, and in return reads and embeds each word only once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, compress, islice
from typing import NamedTuple

import numpy as np

from topicalign.coupling.lexicon import only_look_alike, word_vectors
from topicalign.coupling.similarity import FLOOR, chance_cosine
from topicalign.documents.document import Span
from topicalign.features.embedders.resolve import Embedder
from topicalign.text.words import RUN_END, content_flags, find_words, split_runs, stem_words

# Passages of one document, each with its start in the document's text.
Excerpt = tuple[tuple[int, str], ...]


class _Side(NamedTuple):
    excerpt: Excerpt
    runs: set[str]
    terms: set[int]


class NearestWords:
    """Couples any two of the given excerpts. A term is a stem, with its shortest form's vector."""

    def __init__(self, excerpts: Iterable[Excerpt], language: str, embedder: Embedder) -> None:
        runs = sorted(set(chain.from_iterable(map(_runs, excerpts))))
        words = split_runs("".join(run + RUN_END for run in runs))
        forms = sorted(set(words) - {RUN_END}, key=lambda form: (len(form), form))
        forms = list(compress(forms, content_flags(forms, language)))
        numbers: dict[str, int] = {}
        self._term_of = {
            form: numbers.setdefault(stem, len(numbers))
            for form, stem in zip(forms, stem_words(forms, language), strict=True)
        }
        self._names = [""] * len(numbers)
        for form in reversed(forms):
            self._names[self._term_of[form]] = form
        self._vectors = word_vectors(self._names, embedder)
        self._terms_in: defaultdict[str, list[int]] = defaultdict(list)
        self._runs_with: list[list[str]] = [[] for _ in numbers]
        at = 0
        for word in words:
            if word == RUN_END:
                at += 1
            elif word in self._term_of:
                self._terms_in[runs[at]].append(self._term_of[word])
                self._runs_with[self._term_of[word]].append(runs[at])
        # One side is the same for many pairs in a row.
        self._side = lru_cache(maxsize=2)(self._read)

    def couples(
        self, left: Excerpt, right: Excerpt, most_uses: int
    ) -> Iterator[tuple[list[Span], list[Span]]]:
        """Where each side first uses the words of each couple, closest couples first."""
        one, other = self._side(left), self._side(right)
        rows, columns = sorted(one.terms - other.terms), sorted(other.terms - one.terms)
        if not (rows and columns):
            return
        cosines = self._vectors[rows] @ self._vectors[columns].T
        nearest, best = cosines.argmax(axis=1), cosines.max(axis=1)
        chance = chance_cosine(len(rows) + len(columns))
        is_mutual = best == cosines.max(axis=0)[nearest]
        kept = np.flatnonzero(is_mutual & (best - chance >= FLOOR * (1 - chance)))
        for row in kept[np.argsort(-best[kept], kind="stable")].tolist():
            a, b = rows[row], columns[nearest[row]]
            if not only_look_alike(self._names[a], self._names[b]):
                yield self._spans(one, a, most_uses), self._spans(other, b, most_uses)

    def _read(self, excerpt: Excerpt) -> _Side:
        runs = set(_runs(excerpt))
        return _Side(excerpt, runs, set(chain.from_iterable(map(self._terms_in.__getitem__, runs))))

    def _spans(self, side: _Side, term: int, most: int) -> list[Span]:
        spans = [
            (at + start, at + end)
            for run in side.runs.intersection(self._runs_with[term])
            for start, end, form in find_words(run)
            if self._term_of.get(form) == term
            for at in islice(_starts(side.excerpt, run), most)
        ]
        return sorted(spans)[:most]


def _runs(excerpt: Excerpt) -> Iterator[str]:
    """The runs of characters between spaces."""
    return chain.from_iterable(text.split() for _, text in excerpt)


def _starts(excerpt: Excerpt, run: str) -> Iterator[int]:
    for offset, text in excerpt:
        at = -1
        while (at := text.find(run, at + 1)) >= 0:
            end = at + len(run)
            if not (text[max(at - 1, 0) : at] + text[end : end + 1]).strip():
                yield offset + at
