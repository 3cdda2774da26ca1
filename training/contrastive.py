"""Tuning a table of vectors by in-batch softmax losses. A text is a bag of the table's rows."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

SCALE = 15.0  # cosines times this are the softmax's logits
# Free labels are often wrong. A softer softmax lets the vectors ignore them, and they carry over
# to new topics better.
SOFT_SCALE = 7.0
_DECAY = 0.999


class Table:
    """Rows and their optimiser: RMSProp with one rate a row, over the rows that a step used."""

    def __init__(self, rows: np.ndarray) -> None:
        self.rows = torch.tensor(rows, dtype=torch.float32)
        self._squares = torch.zeros(len(rows))

    def pool(self, *batches: Sequence[np.ndarray]) -> tuple[torch.Tensor, ...]:
        """The unit vector of each bag of each batch. Call it once a step."""
        bags = [bag for batch in batches for bag in batch]
        sums = self._sums(np.concatenate(bags), np.cumsum([0, *map(len, bags)]))
        return functional.normalize(sums).split([len(batch) for batch in batches])

    def times(self, inputs: sparse.csr_array) -> torch.Tensor:
        """`inputs @ rows`. Call it once a step, in place of `pool`."""
        return self._sums(inputs.indices, inputs.indptr, torch.from_numpy(inputs.data))

    def _sums(
        self, ids: np.ndarray, bounds: np.ndarray, weights: torch.Tensor | None = None
    ) -> torch.Tensor:
        used, places = np.unique(ids, return_inverse=True)
        self._used = torch.from_numpy(used.astype(np.int64))
        self._active = self.rows[self._used].requires_grad_()
        offsets = torch.from_numpy(bounds[:-1].astype(np.int64))
        return functional.embedding_bag(
            torch.from_numpy(places), self._active, offsets, mode="sum", per_sample_weights=weights
        )

    def descend(self, loss: torch.Tensor, rate: float) -> None:
        loss.backward()
        gradient = self._active.grad
        squares = _DECAY * self._squares[self._used] + gradient.square().mean(1)
        self._squares[self._used] = squares
        # A floor under the divisor keeps a rare row from leaping at its first, faint gradient.
        divisor = (squares + squares.median()).sqrt() + 1e-12
        self.rows.index_add_(0, self._used, gradient * (-rate / divisor)[:, None])


def matching_loss(left: torch.Tensor, right: torch.Tensor, scale: float = SCALE) -> torch.Tensor:
    """Row i of each side should be nearest to row i of the other."""
    logits, truth = scale * left @ right.T, torch.arange(len(left))
    return (functional.cross_entropy(logits, truth) + functional.cross_entropy(logits.T, truth)) / 2


def retrieval_loss(
    queries: torch.Tensor, passages: torch.Tensor, also_right: np.ndarray
) -> torch.Tensor:
    """Query i should be nearest to passage i, of those that are not marked as right for it too."""
    others = torch.from_numpy(also_right & ~np.eye(*also_right.shape, dtype=bool))
    logits = (SCALE * queries @ passages.T).masked_fill(others, -torch.inf)
    return functional.cross_entropy(logits, torch.arange(len(queries)))
