"""Two texts as numbers: an id and a vector for each word, and sentences as runs of ids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel
from scipy.sparse import csr_array

from topicalign.coupling.terms import TextTerms
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.vectors import unit_length

# Longer sentences are compared in pieces, since every word meets every word of the other.
MAX_SENTENCE_WORDS = 64

# The mean cosine of two words under the default vectors, for which the constants were chosen.
_MEAN_COSINE = 0.06
# Of a cosine above the first figure, words that only look alike keep the second share.
_SUSPECT_COSINE, _LOOKALIKE = 0.2, 0.2
# Unrelated words, which steady the mean vector where the texts are only a few words long.
_BALLAST = (  # noqa: SIM905
    "river seven carry yellow tomorrow hammer opinion quickly violin bread ancient distance "
    "laugh cotton engine winter narrow island borrow theory"
).split()

# Words look alike if they begin or end with the same piece, and share half their letters.
_PIECE = 3
_ALIKE = 0.5
# They are of one family if one holds the other (rent, rental) or they begin alike at length.
_SHORTEST_ROOT = 4
_FAMILY_PREFIX = 5


@dataclass(frozen=True)
class Side:
    """One text. Its term `t` has the id `terms[t]`.

    Sentence `s` is the words `words[offsets[s]:offsets[s + 1]]`. A repeated sentence is kept once.
    `endings` has each word's last letter, and `capitals` whether it begins with a capital.
    """

    terms: Ints
    words: Ints
    endings: Ints
    capitals: Bools
    offsets: Ints

    def sentence(self, index: int) -> slice:
        return slice(self.offsets[index], self.offsets[index + 1])

    @cached_property
    def uses(self) -> Ints:
        """How often each term occurs."""
        return np.bincount(self.words)[self.terms]

    @cached_property
    def term_at(self) -> Ints:
        """For each of `words`, its number among this side's terms, or -1 for a stop word."""
        numbers = np.full(self.words.max() + 1, -1)
        numbers[self.terms] = np.arange(len(self.terms))
        return numbers[self.words]


@dataclass(frozen=True)
class Lexicon:
    """Ids below `n_terms` are terms, and the rest stop words. Each has a unit vector."""

    left: Side
    right: Side
    names: list[str]
    n_terms: int
    vectors: Floats

    @cached_property
    def shared(self) -> Bools:
        """For each id, whether it is a term of both texts."""
        uses = np.concatenate([self.left.terms, self.right.terms])
        return np.bincount(uses, minlength=len(self.vectors)) > 1

    @cached_property
    def rarity(self) -> Floats:
        """For each id, a weight that falls with its uses in both texts. A stop word's is 0."""
        uses = np.bincount(np.concatenate([self.left.words, self.right.words]))
        n_sentences = len(self.left.offsets) + len(self.right.offsets) - 2
        rarity: Floats = np.log1p(n_sentences / uses).astype(np.float32)
        rarity[self.n_terms :] = 0
        return rarity

    def doubting_spelling(self, left: Ints, right: Ints, cosines: Floats) -> Floats:
        """The cosines of these pairs of ids, lowered where they may be owed to spelling."""
        high = np.flatnonzero((cosines > _SUSPECT_COSINE) & (left != right))
        pairs = zip(left[high].tolist(), right[high].tolist(), strict=True)
        doubtful = [only_look_alike(self.names[a], self.names[b]) for a, b in pairs]
        lowered = cosines.copy()
        lowered[high[doubtful]] *= _LOOKALIKE
        return lowered

    def sentence_vectors(self, side: Side) -> Floats:
        """Each sentence as the unit sum of its terms' vectors, weighted by rarity."""
        shape = len(side.offsets) - 1, len(self.vectors)
        weights = csr_array((self.rarity[side.words], side.words, side.offsets), shape=shape)
        return unit_length(weights @ self.vectors)


def build_lexicon(left: TextTerms, right: TextTerms, embedder: Embedder) -> Lexicon:
    ids = {(name, True): i for i, name in enumerate(dict.fromkeys(left.names + right.names))}
    n_terms = len(ids)
    sides = _side(left, ids), _side(right, ids)
    names = [name for name, _ in ids]
    return Lexicon(*sides, names, n_terms, word_vectors(names, embedder))


def word_vectors(words: list[str], embedder: Embedder) -> Floats:
    return _spread(embedder.embed([*words, *_BALLAST]))[: len(words)]


def _spread(vectors: Floats) -> Floats:
    """Some models put all words close together. Weaken what they share to the usual level."""
    mean = vectors.mean(axis=0)
    common = float(mean @ mean)
    if common <= _MEAN_COSINE:
        return vectors
    kept = np.sqrt(_MEAN_COSINE / (1 - _MEAN_COSINE) * max(1 - common, 0) / common)
    return unit_length((vectors - float(1 - kept) * mean) * vectors.any(axis=1, keepdims=True))


def _side(text: TextTerms, ids: dict[tuple[str, bool], int]) -> Side:
    """Stop words take new ids as they come.

    `ids` is keyed by a name and whether it is a term: "outing" is a stop word by its lemma "out",
    and also the term for "outings".
    """
    words: list[int] = []
    endings: list[int] = []
    capitals: list[bool] = []
    offsets, seen = [0], set()
    for sentence in text.sentences:
        keys = [(word.lemma or word.form, bool(word.lemma)) for word in sentence]
        row = tuple([ids.setdefault(key, len(ids)) for key in keys])
        if row in seen:
            continue
        seen.add(row)
        pieces = -(-len(row) // MAX_SENTENCE_WORDS)
        offsets += [len(words) + len(row) * (piece + 1) // pieces for piece in range(pieces)]
        words += row
        endings += [ord(word.form[-1]) for word in sentence]
        capitals += [word.capital for word in sentence]
    terms = [ids[name, True] for name in text.names]
    return Side(*map(np.array, (terms, words, endings, capitals, offsets)))


def only_look_alike(a: str, b: str) -> bool:
    """Whether two words are spelt much alike and yet are not of one family.

    Vectors built from pieces of words put lease beside leash.
    """
    if a[:_PIECE] != b[:_PIECE] and a[-_PIECE:] != b[-_PIECE:]:
        return False
    short, long = sorted((a, b), key=len)
    if len(short) >= _SHORTEST_ROOT and (short in long or long.startswith(short[:_FAMILY_PREFIX])):
        return False
    return Indel.normalized_similarity(a, b) >= _ALIKE
