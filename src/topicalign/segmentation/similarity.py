"""How alike nearby sentences are, by their vectors and by their words.

A band is an array (n, reach): `band[s, d]` is about sentences `s` and `s + d`, and is 0 where `d`
is 0 or the second sentence does not exist.
"""

from typing import NamedTuple

import numpy as np

from topicalign.arrays import Bools, Floats, Ints
from topicalign.compiled import kernel, vector_kernel
from topicalign.features.terms import Terms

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
    _cosines(vectors, band)
    _squash(band, max(centre(band), _LEAST_SPREAD))
    centre(band)
    return band


def word_sharing(terms: Terms) -> Sharing:
    n = len(terms.offsets) - 1
    sharing = Sharing(np.zeros((n, min(n, REACH)), np.float32), np.zeros(n), np.zeros(n))
    _share(terms.offsets, terms.ids, terms.is_content, *sharing)
    return sharing


@vector_kernel
def centre(band: Floats) -> float:
    """Take out how alike each sentence is to all those near it. Returns the spread that is left."""
    n, reach = band.shape
    means, overall, pairs = np.zeros(n, np.float32), 0.0, 0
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
def _cosines(x: Floats, band: Floats) -> None:
    """Fill the band, in O(n reach dimensions). A row of zeros is like nothing."""
    n, width = x.shape
    mean, along, scale = np.zeros(width, np.float32), np.zeros(n), np.zeros(n)
    for s in range(n):
        for i in range(width):
            mean[i] += x[s, i] * np.float32(1 / n)
    half = _dot(mean, mean) / 2
    for s in range(n):
        along[s], square = _dot(x[s], mean) - half, _dot(x[s], x[s])
        scale[s] = (square > 0) / np.sqrt(max(square - 2 * along[s], _LEAST_LENGTH**2))
    for s in range(n):
        last = min(n, s + band.shape[1]) - 1
        for t in range(s + 1, last + 1, 4):
            u, v, w = min(t + 1, last), min(t + 2, last), min(t + 3, last)
            a = b = c = d = np.float32(0)
            for i in range(width):
                a += x[s, i] * x[t, i]
                b += x[s, i] * x[u, i]
                c += x[s, i] * x[v, i]
                d += x[s, i] * x[w, i]
            band[s, t - s], band[s, u - s], band[s, v - s], band[s, w - s] = a, b, c, d
        for t in range(s + 1, last + 1):
            band[s, t - s] = (band[s, t - s] - along[s] - along[t]) * scale[s] * scale[t]


@vector_kernel
def _dot(a: Floats, b: Floats) -> float:
    total = np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return float(total)


@kernel
def _share(
    offsets: Ints, ids: Ints, is_content: Bools, band: Floats, opened: Floats, closed: Floats
) -> None:
    """Sort the uses by stem, and walk each stem's list of sentences with a window."""
    reach = band.shape[1]
    firsts = np.zeros(len(is_content) + 1, np.int64)
    for stem in ids:
        firsts[stem + 1] += is_content[stem]
    for stem in range(len(is_content)):
        firsts[stem + 1] += firsts[stem]
    rows, ends = np.empty(firsts[-1], np.int64), firsts.copy()
    for s in range(len(band)):
        for j in range(offsets[s], offsets[s + 1]):
            stem = ids[j]
            if is_content[stem] and (ends[stem] == firsts[stem] or rows[ends[stem] - 1] != s):
                rows[ends[stem]] = s
                ends[stem] += 1
    for stem in range(len(is_content)):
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
