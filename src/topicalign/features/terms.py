"""How often each stem occurs in each sentence of one document."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, repeat

import numpy as np

from topicalign.arrays import Bools, Ints
from topicalign.compiled import kernel
from topicalign.documents.document import Document
from topicalign.features.picked import Picked
from topicalign.features.runs import Runs, find_runs
from topicalign.text.openers import opener_kinds
from topicalign.text.words import content_flags, split_run, stem_words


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
    with find_runs(document.body, document.sentences) as runs:
        return terms_of(runs, document.language)


def terms_of(runs: Runs, language: str) -> Terms:
    """A row of terms for each row of runs. Stems are numbered as the text meets them."""
    known = runs.memory(("lexicon", language), lambda: _Lexicon(language))
    spans, words = runs.translate(("words", language), known.learn)
    offsets, ids, counts, usual = _count(
        runs.offsets, runs.ids, spans, words, np.frombuffer(known.stem_id, np.int32)
    )
    stems, forms = Picked(known.stems, usual), Picked(known.words, usual)
    is_content = np.frombuffer(known.is_content, np.bool_).take(usual)
    kinds = np.frombuffer(known.kinds, np.uint8).take(usual)
    return Terms(stems, forms, is_content, offsets, ids, counts, kinds)


class _Lexicon:
    """The words met so far in one language, and for each its stem and what sort it is."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.words: list[str] = []
        self.stems: list[str] = []
        self.is_content = bytearray()
        self.kinds = bytearray()
        self.stem_id = array("i")  # the first word that has this stem
        self._word_ids: dict[str, int] = defaultdict(count().__next__)
        self._stem_ids: dict[str, int] = {}

    def learn(self, runs: list[str]) -> tuple[Iterable[int], list[int]]:
        """How many words each run has, and their numbers."""
        split = list(map(split_run, runs))
        word_ids = list(map(self._word_ids.__getitem__, chain.from_iterable(split)))
        numbers = range(len(self.words), len(self._word_ids))
        new = list(islice(reversed(self._word_ids), len(numbers)))[::-1]
        stems = stem_words(new, self.language)
        self.words += new
        self.stems += stems
        self.is_content.extend(content_flags(new, self.language))
        self.kinds.extend(map(opener_kinds(self.language).get, new, repeat(0)))
        self.stem_id.extend(map(self._stem_ids.setdefault, stems, numbers))
        return map(len, split), word_ids


@kernel
def _count(
    run_offsets: Ints, run_ids: Ints, spans: Ints, words: Ints, stem_id: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    """The matrix (offsets, ids, counts), and the commonest word of each of its stems.

    `place` maps the lexicon's words to positions in `met`. It is never cleared, which would cost
    more than a short text does: an entry counts only if `met` points back at it.
    """
    room = 0
    for run in run_ids:
        room += spans[run, 1] - spans[run, 0]
    place = np.empty(len(stem_id), np.uint32)
    met = np.empty((min(2 * room, len(stem_id)), 3), np.int32)  # word, its uses, its local stem
    usual, after_entry = np.empty(len(met), np.int32), np.zeros(len(met), np.int64)
    offsets = np.zeros(len(run_offsets), np.int64)
    ids, counts = np.empty(room, np.int32), np.empty(room, np.int32)
    n_met = n_stems = filled = 0
    for row in range(len(offsets) - 1):
        for i in range(run_offsets[row], run_offsets[row + 1]):
            for j in range(spans[run_ids[i], 0], spans[run_ids[i], 1]):
                word = words[j]
                if place[word] >= n_met or met[place[word], 0] != word:
                    root = stem_id[word]
                    if place[root] >= n_met or met[place[root], 0] != root:
                        place[root] = usual[n_stems] = n_met
                        met[n_met, 0], met[n_met, 1], met[n_met, 2] = root, 0, n_stems
                        n_met, n_stems = n_met + 1, n_stems + 1
                    if word != root:
                        place[word] = n_met
                        met[n_met, 0], met[n_met, 1], met[n_met, 2] = word, 0, met[place[root], 2]
                        n_met += 1
                stem = met[place[word], 2]
                met[place[word], 1] += 1
                if met[place[word], 1] > met[usual[stem], 1]:
                    usual[stem] = place[word]
                if after_entry[stem] > offsets[row]:
                    counts[after_entry[stem] - 1] += 1
                else:
                    ids[filled], counts[filled] = stem, 1
                    filled += 1
                    after_entry[stem] = filled
        offsets[row + 1] = filled
    for stem in range(n_stems):
        usual[stem] = met[usual[stem], 0]
    return offsets, ids[:filled], counts[:filled], usual[:n_stems]
