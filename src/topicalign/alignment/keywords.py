"""Each topic's most telling stems: frequent in it, rare elsewhere, used by many documents."""

import numpy as np

from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.compiled import kernel

KEYWORDS = 6


def rank_stems(terms: JointTerms, topics: Ints, n_topics: int) -> list[list[int]]:
    """`topics` gives a topic, or a negative number, to each row of `terms`."""
    if not n_topics:
        return []
    counts, rows = terms.counts, np.argsort(topics, kind="stable")
    edges = np.searchsorted(topics[rows], np.arange(n_topics + 1))
    owners = np.repeat(np.arange(len(terms.bounds) - 1), np.diff(terms.bounds))
    uses = np.bincount(counts.indices, counts.data, counts.shape[1])
    shares = (uses + 1) / max(float(uses.sum()), 1.0)
    offsets, ranked = counts.indptr.astype(np.int64), []
    tally = np.zeros((counts.shape[1], 3))
    for topic in range(n_topics):
        own = rows[edges[topic] : edges[topic + 1]]
        stems = _tally(own, owners, offsets, counts.indices, counts.data, tally)
        ranked.append(_best(stems, tally[stems], shares[stems], terms.is_content[stems]))
        tally[stems] = 0
    return ranked


@kernel
def _tally(
    rows: Ints, owners: Ints, offsets: Ints, stems: Ints, counts: Floats, tally: Floats
) -> Ints:
    """The stems of `rows`, as met. `tally` gets their uses, their users and the last of those."""
    met, n_met = np.empty(len(tally), np.int64), 0
    for row in rows:
        for entry in range(offsets[row], offsets[row + 1]):
            stem = stems[entry]
            if tally[stem, 0] == 0:
                met[n_met], n_met = stem, n_met + 1
            tally[stem, 0] += counts[entry]
            tally[stem, 1] += tally[stem, 2] != owners[row] + 1
            tally[stem, 2] = owners[row] + 1
    return met[:n_met]


def _best(stems: Ints, tally: Floats, usual_shares: Floats, is_content: Bools) -> list[int]:
    uses, users, _ = tally.T
    lift = uses / max(uses.sum(), 1) / usual_shares
    scores = np.sqrt(uses) * np.maximum(np.log(lift), 0.01) * users
    shared = is_content & (users > 1)
    allowed = shared if shared.any() else is_content
    best: list[int] = stems[allowed][
        np.argsort(-scores[allowed], kind="stable")[:KEYWORDS]
    ].tolist()
    return best
