"""The likeliest passages for a topic that no expert knows, by a conditional logit over all of them.

It matches meaning by two tables of vectors, and words as they stand, in the passage and around it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.review.cues import Likeness, Reading
from topicalign.review.queries import Queries

SHORTLIST = 16
_POWER = 8  # a p-norm stands for the maximum, since a sparse product can work it out


class Ranking(NamedTuple):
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

    def cues(self) -> Iterator[Floats]:
        """Each cue in turn: passages by topics, or one column for all topics."""
        reading, queries = self._reading, self._queries
        passages, layout = reading.passages, reading.layout
        count, heading, parent = len(passages), passages.heading, passages.parent
        for match in self._by_text:
            yield match[:count]
            yield from (match.take(at, 0) for at in (heading, parent, passages.lead_in))
            yield np.maximum(match.take(passages.before, 0), match.take(passages.after, 0))
        opens_section, length = passages.before[:, None] == len(passages.texts) - 1, layout[:, :1]
        named = self._named[heading] ** 2
        yield from (named, named * opens_section, self._named[parent] ** 2)
        yield self._by_text[0][heading] * opens_section
        yield self._with_context
        yield self._taught[:count]
        yield self._taught_heading[heading]
        logits = reading.logits[:, queries.expert] if queries.precedents else 0 * length
        yield queries.trust * (logits / 10 + 0.5)
        yield from (opens_section, length, np.minimum(length, 0), layout[:, 2:3])

    def stacked(self, rows: Ints) -> Floats:
        """Topics by `rows` by cues. One row may serve all topics."""
        count = len(self._queries.topics)
        cells = rows * count + np.arange(count)[:, None]
        stacked = [cue.take(cells if cue.shape[1] > 1 else cells // count) for cue in self.cues()]
        return np.stack(stacked, -1, dtype=np.float32)

    def backdrop(self) -> list[Floats]:
        """A number a topic: how the document as a whole matches it, and how unevenly."""
        count, likeness = len(self._reading.passages), self.likeness
        matches = likeness.cosine, likeness.confirmed, self._by_text[1], self._taught
        return [summary(m[:count], axis=0) for m in matches for summary in (np.mean, np.std)]

    def ranking(self, weights: Floats, most: int, allowed: Bools | None = None) -> Ranking:
        """`allowed` is passages by topics. Those that are not allowed come last."""
        scores = np.zeros(self._with_context.shape, np.float32)
        for weight, cue in zip(weights, self.cues(), strict=True):
            scores += weight * cue
        order = scores if allowed is None else np.where(allowed, scores, -np.inf)
        rows = np.argsort(-order.T, axis=1, kind="stable")[:, :most]
        return Ranking(rows, np.take_along_axis(scores.T, rows, 1), self.stacked(rows))
