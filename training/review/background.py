"""The background: spherical k-means over passages, and the clusters of some sample documents."""

import numpy as np
from scipy import sparse

from topicalign.numeric.vectors import unit_length
from topicalign.review.model import Background, Quantised
from training.review.pool import Pool
from training.review.syllabus import Syllabus

CLUSTERS, ROUNDS = 3000, 5
# How many documents of each source are sampled, and the most passages that one adds to the fit.
SAMPLED = {"contracts": 170, "ndas": 30, "agreements": 150, "policies": 250}
_PASSAGES_A_DOCUMENT = 120
_FEWEST_DOCUMENTS = 3  # a cluster from fewer would tell of them


def fit_background(
    pool: Pool, syllabus: Syllabus, rows: np.ndarray, rng: np.random.Generator
) -> Background:
    sample = []
    for source, count in SAMPLED.items():
        seen = [d.source == source and syllabus.has_document(d) for d in pool.documents]
        sample += rng.permutation(np.flatnonzero(seen))[:count].tolist()
    documents = [
        unit_length(pool.counts[pool.starts[at] : pool.starts[at + 1]].sqrt() @ rows)
        for at in sample
    ]
    drawn = [rng.permutation(vectors)[:_PASSAGES_A_DOCUMENT] for vectors in documents]
    owners = np.repeat(np.arange(len(drawn)), list(map(len, drawn)))
    centroids = _k_means(np.vstack(drawn), owners, rng)
    held = [np.unique(_nearest(vectors, centroids)) for vectors in documents]
    means = unit_length(np.array([vectors.sum(0) for vectors in documents]))
    return Background(
        Quantised.of(centroids),
        means.mean(0),
        unit_length(means - means.mean(0)),
        np.concatenate(held).astype(np.int16),
        np.cumsum([0, *map(len, held)])[:-1],
    )


def _k_means(vectors: np.ndarray, owners: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    centroids = rng.permutation(vectors)[:CLUSTERS]
    for _ in range(ROUNDS):
        nearest = _nearest(vectors, centroids)
        entries = np.ones(len(vectors), np.float32), (nearest, np.arange(len(vectors)))
        sums = sparse.csr_array(entries, (len(centroids), len(vectors))) @ vectors
        users = np.bincount(np.unique([nearest, owners], axis=1)[0], minlength=len(centroids))
        centroids = unit_length(sums[users >= _FEWEST_DOCUMENTS])
    return centroids


def _nearest(vectors: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    blocks = np.array_split(vectors, len(vectors) // 2000 + 1)
    return np.concatenate([(block @ centroids.T).argmax(1) for block in blocks])
