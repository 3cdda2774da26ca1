"""Our own similarity of terms: from their places in sentences, their roles and their vectors."""

import numpy as np

from topicalign.coupling.context import link_words
from topicalign.coupling.graph import Graph
from topicalign.coupling.lexicon import Lexicon, Side, build_lexicon
from topicalign.coupling.links import Links, joined, nearest_pairs, summed
from topicalign.coupling.roles import link_roles
from topicalign.coupling.terms import TextTerms
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Bools, Floats, Ints

# Any two similar single terms are coupled, so a term needs one similarity this high to take part.
FLOOR = 0.25
# Weaker similarities, between terms that do take part, shape the larger clusters.
_WEAK_FLOOR = 0.15
# Only the same term is wholly similar.
_CEILING = 0.95

# A link between two places adds nothing below this probability.
_NEGLIGIBLE = 0.02

_NEAREST_TERMS = 5
# Among n words, a cosine of about this times log n arises by chance, as from a piece of spelling.
_CHANCE = 0.02
# What is left of a cosine when context has already found partners for both of its terms.
_EXPLAINED = 0.25
# How far a term that both texts use still wants another partner.
_SHARED = 0.4
# Counterparts are about equally frequent: a cosine is scaled by this power of their uses' ratio.
_BALANCE = 0.12


def own_similarity(left: TextTerms, right: TextTerms, embedder: Embedder) -> Graph:
    """Similarities from 0 to 1. Context speaks first, and vectors for what it leaves open."""
    lexicon = build_lexicon(left, right, embedder)
    places, roles = link_words(lexicon), link_roles(lexicon)
    by_context = _from_places(lexicon, places), roles
    open_left = _unexplained(lexicon, lexicon.left, places.left, places.values)
    open_right = _unexplained(lexicon, lexicon.right, places.right, places.values)
    open_left[roles.left] *= 1 - roles.values
    open_right[roles.right] *= 1 - roles.values
    near = _from_vectors(lexicon)
    share = _EXPLAINED + (1 - _EXPLAINED) * np.sqrt(open_left[near.left] * open_right[near.right])
    by_vectors = Links(near.left, near.right, share * near.values)
    links = _with_shared_terms(lexicon, _any_of(joined([*by_context, by_vectors])))
    kept = _worth_keeping(links)
    shape = len(left.names), len(right.names)
    return Graph.of(shape, links.left[kept], links.right[kept], links.values[kept])


def _from_places(lexicon: Lexicon, places: Links) -> Links:
    """One sure link is enough for a rare term, while two common terms must meet often."""
    left, right = lexicon.left, lexicon.right
    likely = places.values > _NEGLIGIBLE
    ends = left.term_at[places.left[likely]], right.term_at[places.right[likely]]
    met = summed(Links(*ends, places.values[likely]))
    share = met.values / np.minimum(left.uses[met.left], right.uses[met.right])
    return Links(met.left, met.right, np.sqrt(np.minimum(met.values, 1) * np.minimum(share, 1)))


def chance_cosine(n_terms: int) -> float:
    return _CHANCE * float(np.log(n_terms))


def _from_vectors(lexicon: Lexicon) -> Links:
    vectors = lexicon.vectors[lexicon.left.terms], lexicon.vectors[lexicon.right.terms]
    chance = chance_cosine(lexicon.n_terms)
    near = nearest_pairs(*vectors, _NEAREST_TERMS, chance + _WEAK_FLOOR)
    ids = lexicon.left.terms[near.left], lexicon.right.terms[near.right]
    above_chance = np.maximum(lexicon.doubting_spelling(*ids, near.values) - chance, 0)
    ratio = lexicon.left.uses[near.left] / lexicon.right.uses[near.right]
    balance = np.minimum(ratio, 1 / ratio) ** _BALANCE
    return Links(near.left, near.right, balance * above_chance / (1 - chance))


def _unexplained(lexicon: Lexicon, side: Side, places: Ints, probabilities: Floats) -> Floats:
    """For each term, how far it still wants a partner, from 0 to 1."""
    linked = np.bincount(side.term_at[places], probabilities, len(side.terms))
    return np.maximum(1 - linked / side.uses, 0) * np.where(lexicon.shared[side.terms], _SHARED, 1)


def _any_of(chances: Links) -> Links:
    """For each pair, the chance that some source is right, as if they erred independently."""
    doubts = np.log1p(-np.minimum(chances.values, _CEILING))
    doubt = summed(Links(chances.left, chances.right, doubts))
    # Rounding keeps the last bits of a matrix product from deciding between equals.
    return Links(doubt.left, doubt.right, np.minimum(-np.expm1(doubt.values), _CEILING).round(4))


def _with_shared_terms(lexicon: Lexicon, links: Links) -> Links:
    left, right = lexicon.left.terms, lexicon.right.terms
    _, rows, columns = np.intersect1d(left, right, assume_unique=True, return_indices=True)
    differ = left[links.left] != right[links.right]
    others = Links(links.left[differ], links.right[differ], links.values[differ])
    return joined([Links(rows, columns, np.ones(len(rows))), others])


def _worth_keeping(links: Links) -> Bools:
    """Strong links, and the weak ones that cannot end up as a couple on their own.

    That holds where one end is in a pair of mutually best terms, since these are joined first.
    """
    left, right = (_best(ends, links.values) for ends in (links.left, links.right))
    mutual = (links.values == left) & (links.values == right)
    settled = (_best(links.left, mutual * 1.0) + _best(links.right, mutual * 1.0)) > 0
    weak = (links.values >= _WEAK_FLOOR) & (np.minimum(left, right) >= FLOOR) & settled
    return (links.values >= FLOOR) | weak


def _best(ends: Ints, values: Floats) -> Floats:
    """For each link, the greatest value among the links that share this end."""
    best = np.zeros(ends.max(initial=0) + 1)
    np.maximum.at(best, ends, values)
    return best[ends]
