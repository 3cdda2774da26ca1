"""How alike nearby sentences are, by their vectors and by their words.

A band is an array (n, reach): `band[s, d]` is about sentences `s` and `s + d`, and is 0 where `d`
is 0 or the second sentence does not exist.
"""

from typing import NamedTuple

import numpy as np

from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel, vector_kernel

# Sentences this far apart are not compared, so a passage is judged by its surroundings.
REACH = 128
# In standard deviations. One pair of near copies must not outweigh a paragraph.
MOST_ALIKE = 2.0
# Below these, a distance from the mean vector and a spread of cosines are rounding noise.
_LEAST_LENGTH = 0.02
_LEAST_SPREAD = 0.01


class Sharing(NamedTuple):
    """`band` sums the content stems that two sentences share, each by how rare it is nearby.

    `opened` counts the stems that a sentence is the first nearby to use, and that come again;
    `closed` those that it is the last to use.
    """

    band: Floats
    opened: Floats
    closed: Floats


def vector_band(vectors: Floats) -> Floats:
    """Cosines about the document's mean, standardised so that any embedder's have one scale."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    band = np.zeros((len(vectors), min(len(vectors), REACH)), np.float32)
    directions = np.zeros((len(vectors) + 3, vectors.shape[1]), np.float32)
    _directions(vectors, np.zeros(vectors.shape[1], np.float32), directions)
    _products(directions, band)
    _squash(band, max(centre(band), _LEAST_SPREAD))
    centre(band)
    return band


def word_sharing(terms: Terms) -> Sharing:
    n = len(terms.offsets) - 1
    sharing = Sharing(np.zeros((n, min(n, REACH)), np.float32), np.zeros(n), np.zeros(n))
    firsts, ends = np.zeros((2, len(terms.is_content)), np.int64)
    rows = np.empty(len(terms.ids), np.int64)
    _sort_by_stem(terms.offsets, terms.ids, terms.is_content, firsts, ends, rows)
    _share(firsts, ends, rows, *sharing)
    return sharing


def centre(band: Floats) -> float:
    """Take out how alike each sentence is to all those near it. Returns the spread that is left."""
    return _centre(band, np.zeros(len(band), np.float32))


@vector_kernel
def _centre(band: Floats, means: Floats) -> float:
    n, reach = band.shape
    overall, pairs = 0.0, 0
    for s in range(n):
        row, later, total = band[s, 1:], means[s + 1 : s + reach], np.float32(0)
        for d in range(len(later)):
            total += row[d]
            later[d] += row[d]
        means[s] = (means[s] + total) / max(len(later) + min(s, reach - 1), 1)
        overall, pairs = overall + means[s] / n, pairs + len(later)
    squares = 0.0
    for s in range(n):
        row, later, total = band[s, 1:], means[s + 1 : s + reach], np.float32(0)
        shift = np.float32(overall - means[s])
        for d in range(len(later)):
            row[d] += shift - later[d]
            total += row[d] * row[d]
        squares += np.float64(total)
    return float(np.sqrt(squares / max(pairs, 1)))


@vector_kernel
def _squash(band: Floats, spread: float) -> None:
    scale, bend = np.float32(1 / spread), np.float32(MOST_ALIKE**-2)
    for s in range(len(band)):
        for d in range(band.shape[1]):
            z = band[s, d] * scale
            band[s, d] = z / np.sqrt(np.float32(1) + bend * z * z)


@vector_kernel
def _directions(x: Floats, mean: Floats, directions: Floats) -> None:
    """Unit vectors from the mean to each row. A row of zeros is like nothing."""
    n, width = x.shape
    for s in range(n):
        for i in range(width):
            mean[i] += x[s, i] * np.float32(1 / n)
    for s in range(n):
        square = distance = np.float32(0)
        for i in range(width):
            square += x[s, i] * x[s, i]
            distance += (x[s, i] - mean[i]) * (x[s, i] - mean[i])
        scale = np.float32((square > 0) / np.sqrt(max(np.float64(distance), _LEAST_LENGTH**2)))
        for i in range(width):
            directions[s, i] = (x[s, i] - mean[i]) * scale


@vector_kernel
def _products(x: Floats, band: Floats) -> None:
    """Fill the band. Four rows at a time stay in the cache, so `x` has three spare ones."""
    n, reach = band.shape
    for s in range(0, n, 4):
        for t in range(s + 1, min(n, s + 3 + reach)):
            a = b = c = d = np.float32(0)
            for i in range(x.shape[1]):
                a += x[s, i] * x[t, i]
                b += x[s + 1, i] * x[t, i]
                c += x[s + 2, i] * x[t, i]
                d += x[s + 3, i] * x[t, i]
            for k in range(max(0, t - s - reach + 1), min(4, t - s)):
                band[s + k, t - s - k] = (a, b, c, d)[k]


@kernel
def _sort_by_stem(
    offsets: Ints, ids: Ints, is_content: Bools, firsts: Ints, ends: Ints, rows: Ints
) -> None:
    """List the distinct sentences of each content stem in `rows[firsts[stem]:ends[stem]]`."""
    for j in range(len(ids)):
        ends[ids[j]] += is_content[ids[j]]
    total = 0
    for stem in range(len(ends)):
        firsts[stem], ends[stem], total = total, total, total + ends[stem]
    for s in range(len(offsets) - 1):
        for j in range(offsets[s], offsets[s + 1]):
            stem = ids[j]
            if is_content[stem] and (ends[stem] == firsts[stem] or rows[ends[stem] - 1] != s):
                rows[ends[stem]] = s
                ends[stem] += 1


@kernel
def _share(
    firsts: Ints, ends: Ints, rows: Ints, band: Floats, opened: Floats, closed: Floats
) -> None:
    """Walk each stem's list of sentences with a window."""
    reach = band.shape[1]
    for stem in range(len(ends)):
        low = high = firsts[stem]
        for i in range(firsts[stem], ends[stem]):
            s = rows[i]
            while rows[low] <= s - reach:
                low += 1
            while high < ends[stem] and rows[high] < s + reach:
                high += 1
            if high - low > 1:
                opened[s] += i == low
                closed[s] += i == high - 1
                rarity = np.float32(1 / (high - low - 1))
                for j in range(i + 1, high):
                    band[s, rows[j] - s] += rarity
