"""Which frequent terms play the same part, even where no two sentences are alike.

One lease says tenant throughout and another lessee. Each is frequent in its own text and scarce
in the other, and both keep the same company, though their vectors may be far apart.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from topicalign.coupling.lexicon import Lexicon, Side
from topicalign.coupling.links import Links, competing_odds, joined, weighed
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.numeric.weights import load_weights

# Fitted to documents with words disguised by `python -m training.coupling`.
WEIGHTS = load_weights("topicalign.coupling")["roles"]

_LEAST_USES = 3
# A term is one text's own if the other uses it at under this share of the rate.
_SCARCE = 0.25
_MOST_TERMS = 300
_WINDOW = 8


class _Habits(NamedTuple):
    """For each of a text's own terms: its number, three views of its company, and its uses."""

    terms: Ints
    company: list[Floats]
    uses: Ints
    capitals: Floats


def link_roles(lexicon: Lexicon) -> Links:
    """Links between the two sides' `terms`, one at most for a term, with a chance for each."""
    odds = joined(weighed(pairs, WEIGHTS) for pairs in candidates(lexicon))
    if not len(odds.left):
        return odds
    # Tenant resembles lessor nearly as much as lessee; landlord's needing lessor decides it.
    gains = np.log1p(odds.values).reshape(len(np.unique(odds.left)), -1)
    chosen = np.ravel_multi_index(linear_sum_assignment(gains, maximize=True), gains.shape)
    # Between a link's chance against all its rivals and its chance against none.
    chances = odds.values / np.sqrt(competing_odds(odds) * (1 + odds.values))
    return Links(odds.left[chosen], odds.right[chosen], chances[chosen])


def candidates(lexicon: Lexicon) -> Iterator[Links]:
    """Every pair of the two texts' own terms, with the features of `WEIGHTS`."""
    left, right = lexicon.left, lexicon.right
    own = _own_terms(lexicon, left, right), _own_terms(lexicon, right, left)
    if not (len(own[0]) and len(own[1])):
        return
    a, b = _habits(lexicon, left, own[0]), _habits(lexicon, right, own[1])
    features = np.broadcast_arrays(
        1.0,
        *(x @ y.T for x, y in zip(a.company, b.company, strict=True)),
        np.log(np.minimum.outer(a.uses, b.uses)),
        np.abs(np.log(np.divide.outer(a.uses / len(left.words), b.uses / len(right.words)))),
        np.abs(np.subtract.outer(a.capitals, b.capitals)),
    )
    ends = np.repeat(a.terms, len(b.terms)), np.tile(b.terms, len(a.terms))
    yield Links(*ends, np.stack(features, axis=-1).reshape(-1, len(WEIGHTS)))


def _own_terms(lexicon: Lexicon, side: Side, other: Side) -> Ints:
    elsewhere = np.bincount(other.words, minlength=lexicon.n_terms)[side.terms]
    scarce = elsewhere / len(other.words) < _SCARCE * side.uses / len(side.words)
    own = np.flatnonzero(scarce & (side.uses >= _LEAST_USES))
    return own[np.argsort(-side.uses[own], kind="stable")[:_MOST_TERMS]]


def _habits(lexicon: Lexicon, side: Side, terms: Ints) -> _Habits:
    row_of = np.full(len(side.terms) + 1, -1)
    row_of[terms] = np.arange(len(terms))
    places = np.flatnonzero(row_of[side.term_at] >= 0)
    rows = row_of[side.term_at[places]]
    sentence = np.searchsorted(side.offsets, places, side="right")

    def company(steps: Ints, weights: Floats) -> Floats:
        """The sum of the vectors at these steps from each use, within its sentence."""
        near = places[:, None] + steps
        inside = (side.offsets[sentence - 1, None] <= near) & (near < side.offsets[sentence, None])
        words, column = np.unique(side.words[near[inside]], return_inverse=True)
        counts = np.zeros((len(terms), len(words)), np.float32)
        np.add.at(counts, (rows[np.nonzero(inside)[0]], column), np.float32(1))
        return unit_length(counts * weights[words] @ lexicon.vectors[words])

    window, even = np.arange(1, _WINDOW + 1), np.ones_like(lexicon.rarity)
    # The word before is left out: mostly an article, it shows a house style and not a role.
    views = [company(window[:1], even)]
    views += [company(sign * window, lexicon.rarity) for sign in (-1, 1)]
    uses = side.uses[terms]
    return _Habits(terms, views, uses, np.bincount(rows, side.capitals[places]) / uses)
