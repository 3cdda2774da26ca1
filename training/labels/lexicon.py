"""Counting what stands before and after each word, and how headings use it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

import topicalign as ta
from topicalign.alignment.labels.lexicon import (
    EDGE,
    ENDING,
    FIGURE,
    GRAMMAR,
    MARK,
    UNKNOWN,
    Lexicon,
)
from topicalign.alignment.labels.words import digest, token_pattern
from topicalign.text.words import stop_words

MOST_WORDS, MOST_ENDINGS, CHARACTERS, LEAST_DOCUMENTS = 16_000, 600, 12_000, 2
# A word's counts are smoothed by so many uses of a rare word with the same ending.
PRIOR = 4
_DETERMINERS = "the a an any such this each all no every its your our their his her"
_PREPOSITIONS = "in on for with from at under about into during without after"
_BE = "is are was were be been being has have had"
_MODALS = "shall will may must can should would could not cannot"
_BEFORE = (
    _DETERMINERS, "of", _PREPOSITIONS, "to", _MODALS, _BE, "we you they i",
    "it he she who which that", "and or", f"{EDGE} , ; : (",
)  # fmt: skip
_AFTER = (
    _DETERMINERS + " us them it you", "of", _PREPOSITIONS, "to", "by", _MODALS + " " + _BE,
    "that", "and or", f"{EDGE} . ; : )", ",",
)  # fmt: skip
_SUFFIXES = ("s",), ("ed",), ("ing",), ("ly",), ("'s", "s'")


def tokens(text: str) -> list[str]:
    return token_pattern(True).findall(" ".join(text.replace("’", "'").split()))


def count_lexicon(documents: Sequence[ta.Document]) -> Lexicon:
    numbers, stream = {EDGE: 0}, []
    for document in documents:
        own = [numbers.setdefault(token, len(numbers)) for token in _prose(document)]
        stream.append(np.array(own, np.int32))
    forms = {}
    folded = np.array([forms.setdefault(_fold(token), len(forms)) for token in numbers])
    owners = np.bincount(np.concatenate([np.unique(folded[own]) for own in stream]))
    titles = Counter(t for d in documents for t in {_title(h.title) for h in d.headings} if t)
    counts = _counts(np.concatenate(stream), list(numbers), folded, forms, titles)
    words = list(forms)
    is_word = np.array([word[0].isalpha() and word.isascii() for word in words])
    is_stop = np.array([word in stop_words("en") for word in words])
    order = np.argsort(-owners, kind="stable")
    kept = [at for at in order.tolist() if is_word[at] or words[at] in '.,;:()"&-'][:MOST_WORDS]
    # Kinds and endings pool their words. A frequent word counts no more than a rare one.
    rare = np.flatnonzero(
        is_word & ~is_stop & (owners > 1) & (owners < max(len(documents) / 30, 3))
    )
    endings = Counter(f"-{words[at][-ENDING:]}" for at in rare)
    pools = {
        EDGE: [forms[EDGE]],
        FIGURE: [at for at, word in enumerate(words) if word == FIGURE],
        MARK: [at for at, word in enumerate(words) if len(word) == 1 and not word.isalpha()],
        GRAMMAR: np.flatnonzero(is_stop),
        UNKNOWN: rare,
    } | {ending: [] for ending, _ in endings.most_common(MOST_ENDINGS)}
    for at in rare:
        pools.get(f"-{words[at][-ENDING:]}", []).append(at)
    rates = counts / np.maximum(counts[:, :1], 1)
    pooled = {name: rates[own].sum(axis=0) / max(len(own), 1) for name, own in pools.items()}
    priors = [pooled.get(f"-{words[at][-ENDING:]}", pooled[UNKNOWN]) for at in kept]
    table = np.vstack(
        [PRIOR * np.array([*pooled.values()]), counts[kept] + PRIOR * np.array(priors)]
    )
    entries = [*pools, *(words[at] for at in kept)]
    usual = Counter()
    for title, uses in titles.items():
        usual[sum(map(digest, title)) & 0xFFFFFFFF] += uses
    digests = sorted(key for key, uses in usual.items() if uses >= LEAST_DOCUMENTS)
    return Lexicon(
        entries,
        np.round(255 * _profiles(table, entries)).astype(np.uint8),
        np.array([0, *digests], np.uint32),
        np.minimum([0, *map(usual.get, digests)], 255).astype(np.uint8),
    )


def _prose(document: ta.Document) -> list[str]:
    """Whole sentences, from all through the document."""
    titles = {heading.sentence for heading in document.headings}
    step = len(document.text) // CHARACTERS + 1
    spans = (
        span for at, span in enumerate(document.sentences) if at not in titles and not at % step
    )
    texts = (document.body[start:end] for start, end in spans if end - start > 40)
    return [token for text in texts if not text.isupper() for token in (EDGE, *tokens(text))]


def _fold(token: str) -> str:
    return FIGURE if token[0].isdigit() else token.lower()


def _title(title: str) -> tuple[str, ...]:
    found = tuple(tokens(title.lower().rstrip(".:")))
    return found if len(found) <= 8 else ()


def _counts(
    stream, written: list[str], folded, forms: dict[str, int], titles: Counter
) -> np.ndarray:
    """For each form: its uses, those with a capital, in headings, and beside each kind of word."""
    words, size = folded[stream], len(forms)
    is_capital = np.array([token[0].isupper() for token in written])[stream]
    in_titles = np.zeros((size, 3))
    for title, uses in titles.items():
        for column, part in enumerate((title, title[:1], title[-1:])):
            in_titles[[forms[word] for word in part if word in forms], column] += uses**0.5
    is_content = [form[0].isalpha() and form not in stop_words("en") for form in forms]
    pairs = sparse.csr_array((np.ones(len(words) - 1), (words[:-1], words[1:])), (size, size))
    before, after = (
        np.array(
            [
                *([form in own for form in forms] for own in map(set, map(str.split, kinds))),
                is_content,
            ],
            float,
        )
        for kinds in (_BEFORE, _AFTER)
    )
    within = np.append(False, words[:-1] != forms[EDGE])
    uses = np.bincount(words, minlength=size)
    capitals = np.bincount(words, is_capital & within, size) / np.maximum(
        np.bincount(words, within, size), 1
    )
    return np.column_stack([uses, capitals * uses, in_titles, pairs.T @ before.T, pairs @ after.T])


def _profiles(counts: np.ndarray, entries: list[str]) -> np.ndarray:
    """Columns from 0 to 1, some of which `labels.lexicon` names by their places."""
    uses = np.maximum(counts[:, :1], 1)
    rates = counts / uses
    return np.column_stack(
        [
            rates[:, 1],
            np.log(uses) / 12,
            1 + np.log(rates[:, 2:5] + 1e-3) / 7,
            np.sqrt(rates[:, 5:]),
            [[entry.endswith(suffix) for suffix in _SUFFIXES] for entry in entries],
            [entry == GRAMMAR or entry in stop_words("en") for entry in entries],
            [entry == UNKNOWN for entry in entries],
        ]
    ).clip(0, 1)
