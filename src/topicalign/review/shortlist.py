"""The likeliest passages for a topic that no expert knows, by a conditional logit over all of them.

It matches meaning by two tables of vectors, and words as they stand, in the passage and around it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.review.cues import Likeness, Reading
from topicalign.review.queries import Queries

SHORTLIST = 16
_POWER = 8  # a p-norm stands for the maximum, since a sparse product can work it out


@dataclass(frozen=True)
class Ranking:
    """Topics by their passages, the likeliest first. `cues` are those that gave the `scores`."""

    rows: Ints
    scores: Floats
    cues: Floats


class Matches:
    """How well each text of a document matches each topic, in several ways."""

    def __init__(self, reading: Reading, queries: Queries) -> None:
        self._reading, self._queries = reading, queries
        encoded, passages = reading.encoded, reading.passages
        present, count = encoded.stems_present, len(passages)
        ids = encoded.bags.ids[: encoded.n_stems]
        literal = present @ (ids[:, None] == queries.stem_ids).astype(np.float32)
        self.likeness = likeness = Likeness(encoded, queries)
        soft = likeness.matched
        nearest = (present @ np.maximum(likeness.of_stems, 0.01) ** _POWER) ** (1 / _POWER)

        def shares(found: Floats, weights: Floats) -> Floats:
            """As in BM25, a stem counts for more the fewer of these passages have it."""
            rarity = np.log((count + 1) / (found[:count].sum(0) + 0.5))
            weighted = weights * rarity[:, None]
            return np.asarray(weighted / np.maximum(weighted.sum(0), 1e-6))

        rare = queries.stems_present * encoded.model.ngram_rarity(queries.stem_ids)[:, None]
        around = np.maximum(
            soft[:count], np.maximum(soft[passages.heading], soft[passages.lead_in])
        )
        soft_shares = shares(soft, rare)
        self._with_context = around @ soft_shares
        wordings, confirmed = queries.piece_vectors
        self._by_text = [
            likeness.cosine,
            reading.piece_vectors @ wordings.T,
            literal @ shares(literal, rare),
            soft @ soft_shares,
            nearest @ shares(soft, np.sqrt(queries.name_shares + queries.description_shares)),
            likeness.confirmed,
        ]
        self._taught = reading.piece_vectors @ confirmed.T
        self._taught_heading = encoded.vectors @ queries.headings.centroids.T
        # Dice's coefficient, which is 1 where a heading has the topic's stems and no other.
        in_name = (queries.name_shares > 0).astype(np.float32)
        self._named = (
            2 * literal @ in_name / np.maximum(present.sum(1)[:, None] + in_name.sum(0), 1)
        )

    def cues(self, rows: Ints) -> Iterator[Floats]:
        """Each cue in turn, for `rows`: topics by passages, or one row for all topics."""
        reading, queries = self._reading, self._queries
        passages, topics = reading.passages, np.arange(len(queries.topics))[:, None]
        heading, parent, before = (
            passages.heading[rows],
            passages.parent[rows],
            passages.before[rows],
        )
        for match in self._by_text:
            yield from (match[at, topics] for at in (rows, heading, parent, passages.lead_in[rows]))
            yield np.maximum(match[before, topics], match[passages.after[rows], topics])
        opens_section, length = before == len(passages.texts) - 1, reading.layout[rows, 0]
        named = self._named[heading, topics] ** 2
        yield from (named, named * opens_section, self._named[parent, topics] ** 2)
        yield self._by_text[0][heading, topics] * opens_section
        yield self._with_context[rows, topics]
        yield self._taught[rows, topics]
        yield self._taught_heading[heading, topics]
        yield queries.trust[:, None] * (reading.logits[rows, queries.expert[:, None]] / 10 + 0.5)
        yield from (opens_section, length, np.minimum(length, 0), reading.layout[rows, 2])

    def stacked(self, rows: Ints) -> Floats:
        return np.stack(np.broadcast_arrays(*self.cues(rows)), -1, dtype=np.float32)

    def ranking(self, weights: Floats, allowed: Bools | None = None) -> Ranking:
        """`allowed` is passages by topics. Those that are not allowed come last."""
        every = np.arange(len(self._reading.passages))[None]
        scores = sum(weight * cue for weight, cue in zip(weights, self.cues(every), strict=True))
        order = scores if allowed is None else np.where(allowed.T, scores, -np.inf)
        rows = np.argsort(-order, axis=1, kind="stable")[:, :SHORTLIST]
        return Ranking(rows, np.take_along_axis(scores, rows, 1), self.stacked(rows))
