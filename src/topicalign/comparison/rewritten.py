"""Pairing wholly rewritten clauses, by a logistic model of their meaning and their place.

training/comparison.py fits its weights.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from topicalign.comparison.candidates import Unpaired
from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.reworded import widen
from topicalign.comparison.sentences import FEWEST_TELLING_WORDS, Sentences
from topicalign.comparison.tokens import is_word
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.numeric.arrays import Floats
from topicalign.numeric.weights import load_weights
from topicalign.text.words import stem_words, stop_words, title_stems

EVIDENCE = (
    "bias",
    "typicality",  # how near both are to the text as a whole, as any two of its clauses may be
    "margin",  # how far their cosine, titles included, is from the best of either piece
    "terms",  # the cosine of their stems, weighted by rarity
    "like_section",  # whether their short sections' titles share half the stems of the shorter
    "same_title",  # or whether they define the same term
    "other_term",  # whether they define different terms
    "same_gap",  # which says the less, the more pieces the gap has
    "same_place",  # whether the text before them is paired, and the text after
    "meaning_in_gap",  # the cosine times `same_gap`: in a clause's own place, its subject decides
)
# Vectors are compared in blocks, each with the pieces this far from its place, to stay linear.
_BLOCK = 256
_REACH = 512
_NEAREST = 3
_MOST_PIECES = 8  # a title over more says little of any one
# Sentences that stand for a whole text.
_SAMPLED = 200
# A title that no reader took for one, or a defined term. Keys have one kind of quote.
_NAME = re.compile(r'(?:\w+ ){1,5}[.:]|" (?:[^"]{1,60})"')


def pair_rewritten(pairing: Pairing) -> None:
    links, evidence = weigh_candidates(pairing)
    weights = load_weights(__package__)["rewritten"]
    log_odds = evidence @ np.array([weights[name] for name in EVIDENCE])
    log_odds[is_certain(evidence)] = np.inf
    for at in np.argsort(-log_odds, kind="stable").tolist():
        if log_odds[at] > 0 and pairing.are_free(links[at]):
            pairing.add(links[at])
            widen(pairing, links[at])


def is_certain(evidence: Floats) -> NDArray[np.bool_]:
    """One title and one place make the same clause. So do like titles and the nearest meaning."""
    column = dict(zip(EVIDENCE, evidence.T, strict=True))
    in_place = column["same_title"] * column["same_place"] > 0
    return np.asarray(in_place | (column["like_section"] > 0) & (column["margin"] == 0))


def weigh_candidates(pairing: Pairing) -> tuple[list[Link], Floats]:
    """Pairs of unpaired pieces, and a row of `EVIDENCE` for each."""
    unpaired = Unpaired(pairing)
    usable = [
        [_is_prose(own, piece) for piece in unpaired.pieces[side]]
        for side, own in enumerate(pairing.sides)
    ]
    if not all(map(any, usable)):
        return [], np.zeros((0, len(EVIDENCE)))
    titled = [[_with_title(pairing, side, p) for p in unpaired.pieces[side]] for side in (0, 1)]
    old, new = (
        load_embedder(TRAINED).embed(
            [own.version.quote(own.tokens(piece)).lower() for piece in titled[side]]
        )
        * np.array(usable[side])[:, None]
        for side, own in enumerate(pairing.sides)
    )
    proposed = {*unpaired.near(), *unpaired.sharing_phrases(), *_nearest(unpaired, old, new)}
    titles = [_section_stems(own, unpaired.pieces[s]) for s, own in enumerate(pairing.sides)]
    proposed.update(_under_one_title(*titles))
    pairs = sorted((i, j) for i, j in proposed if usable[0][i] and usable[1][j])
    meanings = [float(old[i] @ new[j]) for i, j in pairs]
    usual = load_embedder(TRAINED).embed([_sample(pairing.old), _sample(pairing.new)]).mean(axis=0)
    typicality = (old @ usual).tolist(), (new @ usual).tolist()
    terms = _term_vectors(pairing, titled)
    rows = [
        (
            1,
            typicality[0][i] + typicality[1][j],
            margin,
            sum(weight * terms[1][j].get(stem, 0) for stem, weight in terms[0][i].items()),
            _are_alike(titles[0][i], titles[1][j]),
            same_title := _have_one_title(pairing, unpaired.link(i, j)),
            not same_title and _define_terms(pairing, unpaired.link(i, j)),
            gap := unpaired.share_a_gap(i, j) and unpaired.pairs_in_gap(i) ** -0.5,
            _have_one_place(pairing, unpaired.link(i, j)),
            meaning * gap,
        )
        for (i, j), meaning, margin in zip(pairs, meanings, _margins(pairs, meanings), strict=True)
    ]
    return [unpaired.link(i, j) for i, j in pairs], np.array(rows).reshape(-1, len(EVIDENCE))


def _section_stems(sentences: Sentences, pieces: list[range]) -> list[frozenset[str]]:
    """The stems of the title over each piece, or none if the section is long."""
    version, language = sentences.version, sentences.version.document.language
    titles = [version.title_over(sentences.tokens(piece).start) for piece in pieces]
    stems = {
        title: title_stems(title, language) if n <= _MOST_PIECES else frozenset()
        for title, n in Counter(titles).items()
    }
    return [stems[title] for title in titles]


def _under_one_title(
    old: list[frozenset[str]], new: list[frozenset[str]]
) -> Iterator[tuple[int, int]]:
    under = defaultdict(list)
    for j, title in enumerate(new):
        under[title].append(j)
    return ((i, j) for i, title in enumerate(old) if title for j in under[title])


def _are_alike(old: frozenset[str], new: frozenset[str]) -> bool:
    return 2 * len(old & new) >= max(min(len(old), len(new)), 1)


def _sample(sentences: Sentences) -> str:
    return " ".join(sentences.wordings[:: len(sentences) // _SAMPLED + 1])


def _is_prose(sentences: Sentences, piece: range) -> bool:
    return sentences.word_count(piece) >= FEWEST_TELLING_WORDS and not sentences.is_heading(piece)


def _is_title(sentences: Sentences, piece: range) -> bool:
    opens_clause = sentences.bounds[piece.start] in sentences.version.clause_starts
    is_short = sentences.word_count(piece) < FEWEST_TELLING_WORDS
    return sentences.is_heading(piece) or (opens_clause and is_short)


def _with_title(pairing: Pairing, side: int, piece: range) -> range:
    has_title = piece.start and _is_title(pairing.sides[side], range(piece.start - 1, piece.start))
    return range(piece.start - has_title, piece.stop)


def _nearest(unpaired: Unpaired, old: Floats, new: Floats) -> Iterator[tuple[int, int]]:
    for first in range(0, len(old), _BLOCK):
        start = max(0, min(unpaired.expected(first), len(new) - 1) - _REACH)
        cosines = old[first : first + _BLOCK] @ new[start : start + _BLOCK + 2 * _REACH].T
        for i, best in enumerate(np.argsort(-cosines)[:, :_NEAREST].tolist(), first):
            yield from ((i, start + j) for j in best)


def _margins(pairs: list[tuple[int, int]], meanings: list[float]) -> list[float]:
    """A pair's meaning less its best rival's: 0 for the best pair of both pieces, else negative."""
    best: tuple[dict[int, float], ...] = ({}, {})
    for pair, meaning in zip(pairs, meanings, strict=True):
        for side, piece in enumerate(pair):
            best[side][piece] = max(meaning, best[side].get(piece, -1))
    return [m - max(best[0][i], best[1][j]) for (i, j), m in zip(pairs, meanings, strict=True)]


def _term_vectors(pairing: Pairing, pieces: list[list[range]]) -> list[list[dict[str, float]]]:
    """Unit vectors of stems, each weighted by its rarity in both versions."""
    language = pairing.old.version.document.language
    uses = Counter(pairing.old.version.keys) + Counter(pairing.new.version.keys)
    words = [key for key in uses if is_word(key) and key not in stop_words(language)]
    stem_of = dict(zip(words, stem_words(words, language), strict=True))
    stem_uses: Counter[str] = Counter()
    for word, stem in stem_of.items():
        stem_uses[stem] += uses[word]
    total = uses.total()

    def vector(keys: list[str]) -> dict[str, float]:
        stems = dict.fromkeys(stem_of[key] for key in keys if key in stem_of)
        weights = {stem: log(1 + total / stem_uses[stem]) for stem in stems}
        length = sqrt(sum(weight * weight for weight in weights.values()))
        return {stem: weight / length for stem, weight in weights.items()}

    return [[vector(own.keys(p)) for p in pieces[side]] for side, own in enumerate(pairing.sides)]


def _have_one_title(pairing: Pairing, link: Link) -> bool:
    old, new = (_NAME.match(own.wordings[link[s].start]) for s, own in enumerate(pairing.sides))
    if old and new and old[0] == new[0]:
        return True
    title = pairing.link_at(0, link.old.start - 1)
    return (
        title is not None
        and title is pairing.link_at(1, link.new.start - 1)
        and (_is_title(pairing.old, title.old) or _is_title(pairing.new, title.new))
    )


def _define_terms(pairing: Pairing, link: Link) -> bool:
    return all(own.wordings[link[s].start][0] == '"' for s, own in enumerate(pairing.sides))


def _have_one_place(pairing: Pairing, link: Link) -> bool:
    before = [_with_title(pairing, side, link[side]).start - 1 for side in (0, 1)]
    after = [link[side].stop for side in (0, 1)]
    return all(
        pairing.link_at(0, old) is pairing.link_at(1, new)
        and not (pairing.is_free(0, old) or pairing.is_free(1, new))
        for old, new in (before, after)
    )
