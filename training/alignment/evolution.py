"""Tuning numbers on the pipeline's own score, which has no gradient: an evolution strategy.

Each case is run with a random change and with its opposite, and Adam follows the differences.
Its steps are noisy, so the result is the mean of the later ones.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from training.alignment.fitting import rounded

Item = TypeVar("Item")
BATCH, RATE = 12, 0.1
# One case's difference counts for at most so many points, and each number is drawn to its start.
MOST_DIFFERENCE, PULL = 12, 0.03


def evolve(
    score: Callable[[Item, dict[str, float]], float],
    cases: Sequence[Item],
    starts: Mapping[str, tuple[float, float]],
    trials: int,
) -> dict[str, float]:
    """`starts` gives each number's first value, and the size of a change that is worth trying."""
    first, steps = np.array(list(starts.values()), float).T
    values = first.copy()
    chance, n_batches = np.random.default_rng(0), trials // BATCH
    mean, square, visited = np.zeros(len(values)), 0.0, []
    for batch in range(n_batches):
        slope = np.zeros(len(values))
        for at in chance.integers(len(cases), size=BATCH):
            change = chance.choice((-1, 1), len(values))
            up, down = (
                score(
                    cases[at],
                    dict(zip(starts, (values + s * change * steps).tolist(), strict=True)),
                )
                for s in (1, -1)
            )
            slope += change * np.clip(up - down, -MOST_DIFFERENCE, MOST_DIFFERENCE)
        mean += 0.2 * (slope - mean)
        square += (np.mean(slope**2) - square) / min(batch + 1, 30)
        move = steps * mean / (np.sqrt(square) + 1e-9) - PULL * (values - first)
        values += RATE * move
        visited.append(values.copy())
    return dict(zip(starts, rounded(np.mean(visited[n_batches // 2 :], axis=0)), strict=True))
