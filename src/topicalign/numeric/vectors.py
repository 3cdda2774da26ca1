"""Small operations on rows of numbers."""

from math import prod

import numpy as np
from scipy import sparse

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.compiled import vector_kernel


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


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    return np.clip((values - low) / (high - low), 0, 1)


def _as_matrix(values: Floats) -> Floats:
    """The one layout that the kernels here are compiled for."""
    return np.require(values, np.float32, ["C", "W"]).reshape(len(values), prod(values.shape[1:]))


def add_up(values: Floats, bounds: Ints) -> Floats:
    """The sums of rows `bounds[i]` to `bounds[i + 1]`: `np.add.reduceat`, many times faster."""
    rows = _as_matrix(values)
    sums = np.zeros((len(bounds) - 1, rows.shape[1]), np.float32)
    _add_up(rows, np.asarray(bounds, np.int64), sums)
    return sums.reshape(len(sums), *values.shape[1:])


@vector_kernel
def _add_up(rows: Floats, bounds: Ints, sums: Floats) -> None:
    for group in range(len(sums)):
        for row in range(bounds[group], bounds[group + 1]):
            for column in range(rows.shape[1]):
                sums[group, column] += rows[row, column]


def add_up_sparse(rows: sparse.csr_array, bounds: Ints) -> sparse.csr_array:
    """`add_up` for a sparse matrix."""
    groups = (
        np.ones(bounds[-1], np.float32),
        np.arange(bounds[-1], dtype=np.int32),
        bounds.astype(np.int32),
    )
    return sparse.csr_array(groups, (len(bounds) - 1, rows.shape[0])) @ rows


def carried(rows: Floats, keep: Floats, backwards: bool = False) -> Floats:
    """For each row, the sum of the rows before it (or after it), fading with distance.

    `keep[i]` is the share that passes between rows `i - 1` and `i`.
    """
    matrix = _as_matrix(rows)
    sums = np.zeros_like(matrix)
    _carry(matrix, keep.astype(np.float32), backwards, sums)
    return sums.reshape(rows.shape)


@vector_kernel
def _carry(rows: Floats, keep: Floats, backwards: bool, sums: Floats) -> None:
    for step in range(1, len(rows)):
        row = len(rows) - 1 - step if backwards else step
        last = row + 1 if backwards else row - 1
        share = keep[max(row, last)]
        for column in range(rows.shape[1]):
            value = share * (sums[last, column] + rows[last, column])
            sums[row, column] = value if abs(value) > 1e-15 else 0  # subnormal numbers are slow


def spread(rows: Floats, keep: Floats) -> Floats:
    """Each row plus its neighbours on both sides, fading as in `carried`."""
    sums = carried(rows, keep)
    sums += carried(rows, keep, backwards=True)
    sums += rows
    return sums
