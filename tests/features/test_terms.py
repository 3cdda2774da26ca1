import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import FIRE, PETS, RENT

from topicalign.documents.document import Document
from topicalign.features.keywords import segment_keywords
from topicalign.features.tokens import runs
from topicalign.features.tokens.counts import count_terms
from topicalign.text.words import find_words, stem_words

PARTS = [
    "pay",
    "Pays",
    "paying,",
    "the",
    "infor-\n",
    "mation",
    "\ufb01re",
    "租金。",
    "7",
    "x-",
    "\t",
]


def document(sentences, language="en", **structure):
    ends = np.cumsum([len(sentence) + 1 for sentence in sentences]).tolist()
    spans = tuple((end - len(s) - 1, end - 1) for s, end in zip(sentences, ends, strict=True))
    return Document("d", " ".join(sentences), spans, language=language, **structure)


def random_sentences(seed):
    draw = random.Random(seed)
    parts = [*PARTS, *("w" + "".join(draw.choices("abcde", k=4)) for _ in range(10))]
    return [" ".join(draw.choices(parts, k=draw.randrange(12))) for _ in range(30)]


def rows(terms):
    entries = [(terms.stems[i], n) for i, n in zip(terms.ids, terms.counts, strict=True)]
    return [entries[a:b] for a, b in zip(terms.offsets, terms.offsets[1:], strict=False)]


def slow_rows(sentences):
    stems = (stem_words([word for *_, word in find_words(s)], "en") for s in sentences)
    return [list(Counter(row).items()) for row in stems]


@pytest.fixture(autouse=True, params=[-1, 10**12], ids=["compiled", "interpreted"])
def either_way(request, monkeypatch):
    monkeypatch.setattr("topicalign.numeric.compiled.INTERPRETED_CHARACTERS", request.param)


@pytest.mark.parametrize("capacity", [8, 256, runs.CAPACITY])
def test_counts_are_right_whatever_is_remembered_and_in_threads(capacity, monkeypatch):
    monkeypatch.setattr(runs, "CAPACITY", capacity)
    runs.forget_runs()
    texts = [random_sentences(seed) for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        counted = list(pool.map(count_terms, map(document, texts)))
    runs.forget_runs()
    assert list(map(rows, counted)) == list(map(slow_rows, texts))


def test_nothing_depends_on_the_texts_that_came_before():
    sentences = ["Paying rent.", "She pays, he pays, they pay."]
    runs.forget_runs()
    alone = count_terms(document(sentences))
    runs.forget_runs()
    count_terms(document(["they pay rents"]))
    count_terms(document(sentences, "de"))
    later = count_terms(document(sentences))
    assert later.forms == alone.forms == ["pays", "rent", "she", "he", "they"]
    assert later.ids.tolist() == alone.ids.tolist()
    assert later.is_content.tolist() == [True, True, False, False, False]
    assert pickle.loads(pickle.dumps(later)).stems == list(alone.stems)


def test_ignored_text_gives_no_term_and_breaks_no_word():
    terms = count_terms(document(["Some infor-\nOakfield 3\nmation"], ignored=((12, 22),)))
    assert terms.forms == ["some", "information"]


def test_a_run_longer_than_the_table_is_counted(monkeypatch):
    monkeypatch.setattr(runs, "CAPACITY", 8)
    runs.forget_runs()
    assert count_terms(document(["x" * 3000 + " rent"])).forms[1] == "rent"
    runs.forget_runs()


def test_runs_with_one_digest_stay_apart():
    # The Thue-Morse word and its complement collide under any polynomial hash modulo 2 ** 64.
    word = "".join("ab"[i.bit_count() % 2] for i in range(2048))
    twin = word.translate(str.maketrans("ab", "ba"))
    assert count_terms(document([f"{word} {twin} {word}"])).counts.tolist() == [2, 1]


def test_keywords_tell_a_segment_from_its_neighbours():
    passages = [f"The flat, the flat. {text}".split(". ") for text in (RENT, PETS, FIRE)]
    terms = count_terms(document([f"Flat {s}" for passage in passages for s in passage]))
    rent, pets, fire = segment_keywords(terms, np.array([0, 9, 18]))
    assert "rent" in rent
    assert "dogs" in pets
    assert "alarm" in fire
    assert not {"flat", "the"} & {*rent, *pets, *fire}


def test_words_that_the_stop_list_misses_are_no_keywords():
    terms = count_terms(document(["However, either one will also pay."]))
    assert segment_keywords(terms, np.array([0])) == [("pay",)]


def test_keywords_of_no_text():
    assert segment_keywords(count_terms(document([])), np.array([0])) == [()]
