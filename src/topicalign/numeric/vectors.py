"""Small operations on rows of numbers."""

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Floats, Ints

# From this many numbers, a sparse product sums rows faster than NumPy's reduceat.
_SLOW_TO_REDUCE = 20_000


def unit_length(rows: Floats, shortest: float = 1e-6) -> Floats:
    """Rows scaled to length 1. One below `shortest` is rounding noise, and stays near 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / np.maximum(lengths, shortest)[:, None])


def cosines(products: Floats) -> Floats:
    """Turn a square matrix of inner products into cosines, in place."""
    scale = 1 / np.sqrt(np.maximum(products.diagonal(), 1e-9))
    products *= scale
    products *= scale[:, None]
    return products


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each, end to end."""
    shifts = np.repeat(starts + lengths - lengths.cumsum(), lengths)
    shifts += np.arange(len(shifts))
    return shifts


def summing(starts: Ints, ends: Ints, n_rows: int) -> sparse.csr_array:
    """The matrix whose product with `n_rows` rows sums rows `starts[i]` to `ends[i]`."""
    offsets = np.append(0, np.cumsum(ends - starts)).astype(np.int32)
    columns = ranges(starts, ends - starts)
    entries = np.ones(len(columns), np.float32), columns.astype(np.int32), offsets
    return sparse.csr_array(entries, (len(starts), n_rows))


def add_up(values: Floats, bounds: Ints) -> Floats:
    """The sums of rows `bounds[i]` to `bounds[i + 1]`. No range may be empty."""
    rows = np.asarray(values[: bounds[-1]], np.float32)
    if rows.ndim == 1 or rows.size < _SLOW_TO_REDUCE:
        return np.add.reduceat(rows, bounds[:-1])
    return np.asarray(summing(bounds[:-1], bounds[1:], len(rows)) @ rows)


def add_up_sparse(rows: sparse.csr_array, bounds: Ints) -> sparse.csr_array:
    """`add_up` for a sparse matrix."""
    return summing(bounds[:-1], bounds[1:], rows.shape[0]) @ rows


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds))


def log_odds(chances: Floats) -> Floats:
    """Within about 7 of 0, so that a sure thing is no infinity."""
    return np.asarray(np.log((chances + 1e-3) / (1 - chances + 1e-3)))
