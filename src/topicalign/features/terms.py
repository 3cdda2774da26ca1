"""How often each stem occurs in each sentence of one document."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from topicalign.arrays import Bools, Ints
from topicalign.compiled import kernel
from topicalign.documents.document import Document
from topicalign.features.memo import Memo
from topicalign.features.runs import Runs, find_runs, runs_of
from topicalign.text.words import find_words, is_content_word, stemmer

REMEMBERED_LANGUAGES = 4


@dataclass(frozen=True)
class Terms:
    """A sparse matrix of sentences by stems, stop words included.

    Sentence `s` has the distinct stems `ids[offsets[s]:offsets[s + 1]]`, in the order in which it
    first uses them, `counts` times each. `forms` gives each stem as the document most often writes
    it, in lower case.
    """

    stems: list[str]
    forms: list[str]
    is_content: Bools
    offsets: Ints
    ids: Ints
    counts: Ints


def count_terms(document: Document) -> Terms:
    return terms_of(sentence_runs(document), document.language)


def sentence_runs(document: Document) -> Runs:
    spans = np.fromiter(chain.from_iterable(document.sentences), np.int64)
    return find_runs(document.body, spans.reshape(-1, 2))


def terms_of(runs: Runs, language: str) -> Terms:
    """Go from distinct runs to distinct words to distinct stems, then count them in each row."""
    words = runs_of(list(map(_WORDS.__getitem__, runs.distinct)))
    stem_of, is_content = _lexicon(language)
    stems = runs_of(list(map(stem_of.__getitem__, words.distinct)))
    room = int(np.diff(words.offsets)[runs.ids].sum())
    offsets = np.zeros(len(runs.offsets), np.int64)
    ids, counts = np.empty(room, np.int32), np.empty(room, np.int32)
    usual = np.full(len(stems.distinct), -1, np.int64)
    _count(runs.offsets, runs.ids, words.offsets, words.ids, stems.ids, offsets, ids, counts, usual)
    forms = list(map(words.distinct.__getitem__, usual.tolist()))
    content = np.frombuffer(bytearray(map(is_content.__getitem__, forms)), np.bool_)
    used = offsets[-1]
    return Terms(stems.distinct, forms, content, offsets, ids[:used], counts[:used])


def _words_of(run: str) -> str:
    bare = run.strip('.,;:()"')
    if bare.isascii() and bare.isalpha():
        return bare.lower()
    return " ".join([word for _, _, word in find_words(run)])


_WORDS = Memo(_words_of)


@lru_cache(REMEMBERED_LANGUAGES)
def _lexicon(language: str) -> tuple[Memo[str], Memo[bool]]:
    """Each word's stem, which is never empty, and whether it is a content word."""
    stem, lock = stemmer(language), threading.Lock()

    def stem_safely(word: str) -> str:
        with lock:
            return stem(word) or word

    return Memo(stem_safely), Memo(lambda word: is_content_word(word, language))


@kernel
def _count(
    run_offsets: Ints,
    run_ids: Ints,
    word_offsets: Ints,
    word_ids: Ints,
    stem_of: Ints,
    offsets: Ints,
    ids: Ints,
    counts: Ints,
    usual: Ints,
) -> None:
    """Fill the matrix `offsets`, `ids`, `counts`, and `usual` with each stem's commonest word."""
    uses = np.zeros(len(stem_of), np.int64)
    after_entry = np.zeros(len(usual), np.int64)
    filled = 0
    for row in range(len(offsets) - 1):
        for i in range(run_offsets[row], run_offsets[row + 1]):
            for j in range(word_offsets[run_ids[i]], word_offsets[run_ids[i] + 1]):
                uses[word_ids[j]] += 1
                stem = stem_of[word_ids[j]]
                if after_entry[stem] > offsets[row]:
                    counts[after_entry[stem] - 1] += 1
                else:
                    ids[filled], counts[filled] = stem, 1
                    filled += 1
                    after_entry[stem] = filled
        offsets[row + 1] = filled
    for word in range(len(uses)):
        stem = stem_of[word]
        if usual[stem] < 0 or uses[word] > uses[usual[stem]]:
            usual[stem] = word
