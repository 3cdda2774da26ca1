"""Tuning a table of vectors by in-batch softmax losses. A text is a bag of the table's rows."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

SCALE = 15.0  # cosines times this are the softmax's logits
_DECAY = 0.999


class Table:
    """Rows and their optimiser: RMSProp with one rate a row, over the rows that a step used."""

    def __init__(self, rows: np.ndarray) -> None:
        self.rows = torch.tensor(rows, dtype=torch.float32)
        self._squares = torch.zeros(len(rows))

    def pool(self, *batches: Sequence[np.ndarray]) -> tuple[torch.Tensor, ...]:
        """The unit vector of each bag of each batch. Call it once a step."""
        bags = [bag for batch in batches for bag in batch]
        used, places = np.unique(np.concatenate(bags), return_inverse=True)
        offsets = np.cumsum([0, *map(len, bags)])[:-1]
        self._used = torch.from_numpy(used.astype(np.int64))
        self._active = self.rows[self._used].requires_grad_()
        sums = functional.embedding_bag(
            torch.from_numpy(places), self._active, torch.from_numpy(offsets), mode="sum"
        )
        return functional.normalize(sums).split([len(batch) for batch in batches])

    def descend(self, loss: torch.Tensor, rate: float) -> None:
        loss.backward()
        gradient = self._active.grad
        squares = _DECAY * self._squares[self._used] + gradient.square().mean(1)
        self._squares[self._used] = squares
        # A floor under the divisor keeps a rare row from leaping at its first, faint gradient.
        divisor = (squares + squares.median()).sqrt() + 1e-12
        self.rows.index_add_(0, self._used, gradient * (-rate / divisor)[:, None])


def matching_loss(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Row i of each side should be nearest to row i of the other."""
    logits, truth = SCALE * left @ right.T, torch.arange(len(left))
    return (functional.cross_entropy(logits, truth) + functional.cross_entropy(logits.T, truth)) / 2


def retrieval_loss(
    queries: torch.Tensor, passages: torch.Tensor, also_right: np.ndarray
) -> torch.Tensor:
    """Query i should be nearest to passage i, of those that are not marked as right for it too."""
    others = torch.from_numpy(also_right & ~np.eye(*also_right.shape, dtype=bool))
    logits = (SCALE * queries @ passages.T).masked_fill(others, -torch.inf)
    return functional.cross_entropy(logits, torch.arange(len(queries)))
