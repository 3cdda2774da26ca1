from itertools import combinations, pairwise

import numpy as np
import pytest

from topicalign.chunking import packing
from topicalign.chunking.budget import checked_budget
from topicalign.chunking.ruler import Ruler
from topicalign.chunking.units import Seam, Unit
from topicalign.segmentation.limits import Limits

MAXIMUM = 20


def slow_score(starts, sizes, bonus, minimum):
    score = 0
    for start, end in pairwise([*starts, len(sizes)]):
        size = sizes[start:end].sum()
        if size > MAXIMUM:
            return -np.inf
        ratio = size / (packing.IDEAL_SHARE * MAXIMUM)
        score += bonus[start] - packing.CHUNK_COST - packing.UNEVENNESS * (ratio + 1 / ratio - 2)
        score -= packing.TOO_SHORT * (size < minimum)
    return score


@pytest.mark.parametrize("seed", range(20))
def test_the_search_finds_the_best_of_all_partitions(seed):
    random = np.random.default_rng(seed)
    sizes, bonus = random.integers(1, 14, 8), random.normal(0, 8, 8)
    minimum = int(random.integers(0, 15))
    units = [
        Unit(int(end - n), Seam.SENTENCE, "", n)
        for end, n in zip(sizes.cumsum(), sizes, strict=True)
    ]
    ruler = Ruler("x" * sizes.sum(), units, checked_budget(minimum, MAXIMUM, len, 0))
    limits = Limits(ruler.earliest(MAXIMUM), ruler.latest(minimum), bonus)

    found = packing.pack(ruler.totals, MAXIMUM, limits)

    every = [(0, *cuts) for count in range(8) for cuts in combinations(range(1, 8), count)]
    best = max(slow_score(starts, sizes, bonus, minimum) for starts in every)
    assert slow_score(found, sizes, bonus, minimum) == pytest.approx(best, abs=1e-6)
