"""Pairs of texts with known couples, as (left, right, pairs of words in lower case)."""

import random
import re
from collections import Counter

from topicalign.coupling.terms import lemma_of
from topicalign.text.words import stop_words
from training import gold

HELD_OUT, FITTED = slice(200), slice(200, None)
ROLE_FITS = ("cities", "elements", "infections", "manpages-en", "privacy")
ROLE_TESTS = ("cancer", "genetics")


def paraphrases(part, reordered=False):
    """Ten sentences a side, with people's word links.

    Reordered, the right text's sentences are shuffled and run together in twos.
    """
    records, shuffler, cases = gold.load("terms/paraphrases")[part], random.Random(0), []
    for first in range(0, len(records), 10):
        block = records[first : first + 10]
        left, right = ([r[side] for r in block] for side in ("source", "target"))
        if reordered:
            shuffler.shuffle(right)
            right = [[*a[:-1], ",", *b] for a, b in zip(right[::2], right[1::2], strict=True)]
        links = {(r["source"][a], r["target"][b]) for r in block for a, b in r["sure"]}
        cases.append((*("\n\n".join(map(" ".join, side)) for side in (left, right)), links))
    return cases


def with_synonyms(names):
    """Two articles of one kind. In the second, SimLex-999's synonyms replace shared words."""
    synonyms = {}
    for line in (gold.ROOT / "terms/simlex999.tsv").read_text().splitlines():
        a, b, score = line.split()
        if float(score) >= 7:
            synonyms |= {a: b, b: a}
    for left, right, _ in _articles(names):
        a, b = _uses(left), _uses(right)
        shared = sorted(a.keys() & b.keys() & synonyms.keys())
        swaps = {word: synonyms[word] for word in shared if synonyms[word] not in a | b}
        yield left, _replaced(right, swaps), set(swaps.items())


def with_disguises(names):
    """As above, but made-up words replace three frequent ones, so vectors are no help."""
    chooser, stops = random.Random(0), stop_words("en")
    for left, right, titles in _articles(names):
        frequent = sorted(
            word
            for word, uses in (_uses(left) & _uses(right)).items()
            if uses >= 3 and len(word) > 3 and word not in stops and lemma_of(word, "en") == word
        )
        words = chooser.sample(frequent, min(len(frequent), 3))
        swaps = {word: _made_up(chooser) for word in words}
        links = {(word, disguise.lower()) for word, disguise in swaps.items()}
        # Two cities, or two elements, play the same part in their articles.
        yield (
            left,
            _replaced(right, swaps),
            links | ({titles} if all(map(str.isalpha, titles)) else set()),
        )


def _made_up(chooser):
    word = "".join(chooser.choice("bdfgkmptvz") + chooser.choice("aiou") for _ in range(3))
    # Some authors give their main terms a capital.
    return word.title() if chooser.random() < 0.25 else word


def _articles(names):
    for name in names:
        records = gold.load(f"aligned/{name}", 50)
        for pair in zip(records[::2], records[1::2], strict=False):
            left, right = (" ".join(record["sentences"][:60]) for record in pair)
            yield left, right, tuple(record["id"].lower() for record in pair)


def _uses(text):
    return Counter(re.findall("[a-z]+", text.lower()))


def _replaced(text, swaps):
    def swap(match):
        word = match[0].lower()
        new = swaps.get(word) or swaps.get(word.removesuffix("s"))
        return match[0] if not new else new.title() if match[0][0].isupper() else new

    return re.sub("[A-Za-z]+", swap, text)
