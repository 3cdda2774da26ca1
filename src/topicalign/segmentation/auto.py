"""Our own segmenter: the best partition by lexical and embedding evidence together."""

import math

import numpy as np

from topicalign.arrays import Floats, Ints
from topicalign.compiled import kernel, vector_kernel
from topicalign.errors import TopicAlignError
from topicalign.features.extract import Features
from topicalign.segmentation.limits import Limits

LONGEST = 256


def find_starts(
    features: Features,
    *,
    n_segments: int | None = None,
    detail: float = 1.0,
    limits: Limits | None = None,
) -> Ints:
    """The first sentence of each segment."""
    terms, n = features.terms, len(features.vectors)
    if n_segments is not None and n_segments > n:
        raise TopicAlignError(
            f"{features.document.id}: n_segments is {n_segments}, but it has {n} sentences."
        )
    if n < 2:
        return np.zeros(n, np.int64)
    longest = max(LONGEST, 3 * n // (n_segments or n))
    if limits is not None:
        longest = max(longest, 2 * int(np.max(np.arange(n + 1) - limits.latest)))
    x = features.vectors - features.vectors.mean(axis=0)
    x /= np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-6)
    counts = terms.counts * terms.is_content[terms.ids]
    mass = 0.3 * max(1, int(terms.is_content.sum()))
    table = _score(x, terms.offsets, terms.ids, counts, len(terms.stems), mass, min(n, longest))
    if limits is not None:
        starts = np.arange(n)[:, None]
        ends = np.minimum(starts + np.arange(1, table.shape[1] + 1), n)
        table += limits.cut_bonus[:n, None] - 1e7 * (starts > limits.latest[ends])
        table[starts < limits.earliest[ends]] = -np.inf
    penalty = 4.5 * math.sqrt(min(n, 400)) / detail
    found = _search(table, penalty, n_segments or 0)
    if not len(found):
        raise TopicAlignError(f"n_segments={n_segments} is too few for max_size. Raise either.")
    return found


@vector_kernel
def _score(
    x: Floats, offsets: Ints, ids: Ints, counts: Ints, n_stems: int, mass: float, longest: int
) -> Floats:
    n = len(x)
    table = np.full((n, longest), -np.inf)
    seen = np.zeros(n_stems, np.int64)
    logs = np.log(np.arange(counts.sum() + 1) + 0.3)
    for start in range(n):
        total = np.zeros(x.shape[1], np.float32)
        words, lexical, end = 0, 0.0, min(n, start + longest)
        for s in range(start, end):
            for j in range(offsets[s], offsets[s + 1]):
                for _ in range(counts[j]):
                    lexical += logs[seen[ids[j]]]
                    seen[ids[j]] += 1
                    words += 1
            square = np.float32(0)
            for d in range(len(total)):
                total[d] += x[s, d]
                square += total[d] * total[d]
            norm = math.lgamma(mass) - math.lgamma(mass + words)
            table[start, s - start] = lexical + norm + 30 * square / (s - start + 4)
        for j in range(offsets[start], offsets[end]):
            seen[ids[j]] = 0
    return table


@kernel
def _search(table: Floats, penalty: float, count: int) -> Ints:
    n, longest = table.shape
    step = 1 if count else 0
    best = np.full((count + 1, n + 1), -np.inf)
    back = np.zeros((count + 1, n + 1), np.int64)
    best[0, 0] = 0
    for k in range(step, count + 1):
        for start in range(n):
            for end in range(start + 1, min(n, start + longest) + 1):
                score = best[k - step, start] + table[start, end - start - 1] - penalty
                if score > best[k, end]:
                    best[k, end], back[k, end] = score, start
    starts = np.zeros(n, np.int64)
    found, end, k = 0, n, count
    while end > 0 and best[count, n] > -np.inf:
        end = back[k, end]
        starts[found] = end
        found, k = found + 1, k - step
    return starts[:found][::-1].copy()
