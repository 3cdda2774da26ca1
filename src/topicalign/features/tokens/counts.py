"""How often each stem occurs in each sentence of one document."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice, repeat
from typing import Any, overload

import numpy as np

from topicalign.documents.document import Document
from topicalign.features.tokens.runs import Runs, Translation, find_runs
from topicalign.numeric.arrays import Bools, Ints
from topicalign.numeric.compiled import text_kernel
from topicalign.text.openers import opener_kinds
from topicalign.text.words import content_flags, split_runs, stem_words


@dataclass(frozen=True)
class Terms:
    """A sparse matrix of sentences by stems, stop words included.

    Sentence `s` has the distinct stems `ids[offsets[s]:offsets[s + 1]]`, in the order in which it
    first uses them, `counts` times each. `forms` gives each stem as the document most often writes
    it, in lower case, and `kinds` that form's bits from `opener_kinds`.
    """

    stems: Sequence[str]
    forms: Sequence[str]
    is_content: Bools
    offsets: Ints
    ids: Ints
    counts: Ints
    kinds: Ints


def count_terms(document: Document) -> Terms:
    with find_runs(document.body, document.sentences, document.language) as runs:
        return terms_of(runs, document.language)


def terms_of(runs: Runs, language: str) -> Terms:
    """A row of terms for each row of runs. Stems are numbered as the text meets them."""
    known = runs.memory(_Lexicon)
    rows = known.translate(runs, partial(known.learn, language))
    offsets = np.zeros(len(rows.offsets), np.int64)
    ids, counts, usual = (np.zeros(len(rows.values), np.int32) for _ in range(3))
    by_stem = np.zeros((min(len(rows.values), len(known.words)), 2), np.int32)
    by_word = np.zeros((len(known.words), 2), np.int32)
    stem_id = np.frombuffer(known.stem_id, np.int32)
    usual = usual[: _count(*rows, stem_id, by_word, by_stem, offsets, ids, counts, usual)].copy()
    stems, forms = LazyStrings(known.stems, usual), LazyStrings(known.words, usual)
    is_content = np.frombuffer(known.is_content, np.bool_).take(usual)
    kinds = np.frombuffer(known.kinds, np.uint8).take(usual)
    filled = offsets[-1]
    return Terms(stems, forms, is_content, offsets, ids[:filled], counts[:filled], kinds)


class _Lexicon(Translation):
    """The words met so far in one language, and for each its stem and what sort it is."""

    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self.stems: list[str] = []
        self.is_content = bytearray()
        self.kinds = bytearray()
        self.stem_id = array("i")  # the first word that has this stem
        self._word_ids: dict[str, int] = defaultdict(count().__next__)
        self._stem_ids: dict[str, int] = {}

    def learn(self, language: str, runs: str) -> Ints:
        """The numbers of the runs' words. `RUN_END` is numbered like a word."""
        word_ids = np.fromiter(map(self._word_ids.__getitem__, split_runs(runs)), np.int32)
        numbers = range(len(self.words), len(self._word_ids))
        new = list(islice(reversed(self._word_ids), len(numbers)))[::-1]
        stems = stem_words(new, language)
        self.words += new
        self.stems += stems
        self.is_content.extend(content_flags(new, language))
        self.kinds.extend(map(opener_kinds(language).get, new, repeat(0)))
        self.stem_id.extend(map(self._stem_ids.setdefault, stems, numbers))
        return word_ids


# Columns of `by_word`: its uses, and 1 + the text's number for the stem that it was first to have.
_USES, _STEM = 0, 1
# Columns of `by_stem`: the uses of its commonest word, and 1 + its latest place in `ids`.
_MOST_USES, _ENTRY = 0, 1


@text_kernel
def _count(
    word_offsets: Ints,
    words: Ints,
    stem_id: Ints,
    by_word: Ints,
    by_stem: Ints,
    offsets: Ints,
    ids: Ints,
    counts: Ints,
    usual: Ints,
) -> int:
    """Fill the matrix, and `usual` with each stem's commonest word. Returns how many stems."""
    n_stems = filled = 0
    for row in range(len(offsets) - 1):
        for i in range(word_offsets[row], word_offsets[row + 1]):
            word, root = words[i], stem_id[words[i]]
            n_stems += by_word[root, _STEM] == 0
            by_word[root, _STEM] = by_word[root, _STEM] or n_stems
            stem = by_word[root, _STEM] - 1
            by_word[word, _USES] += 1
            if by_word[word, _USES] > by_stem[stem, _MOST_USES]:
                usual[stem], by_stem[stem, _MOST_USES] = word, by_word[word, _USES]
            is_new = by_stem[stem, _ENTRY] <= offsets[row]
            filled += is_new
            by_stem[stem, _ENTRY] = entry = max(by_stem[stem, _ENTRY], filled * is_new)
            ids[entry - 1] = stem
            counts[entry - 1] += 1
        offsets[row + 1] = filled
    return n_stems


class LazyStrings(Sequence[str]):
    """`[strings[i] for i in places]`. That list would cost more than counting the words does."""

    def __init__(self, strings: list[str], places: Ints) -> None:
        self._strings, self._places = strings, places

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> "LazyStrings": ...
    def __getitem__(self, index: int | slice) -> "str | LazyStrings":
        if isinstance(index, slice):
            return LazyStrings(self._strings, self._places[index])
        return self._strings[self._places.item(index)]

    def __iter__(self) -> Iterator[str]:
        return map(self._strings.__getitem__, self._places.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LazyStrings | list) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
