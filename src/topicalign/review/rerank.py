"""The judges of a topic that no expert knows: one before the cross-encoder reads, and one after.

A row of `align` is worded like its documents, so a quick judge can take the place of both.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.review.cross_encoder import CrossEncoder, pair_of
from topicalign.review.cues import SHORTLIST as RIVALS
from topicalign.review.cues import Reading, cues_of
from topicalign.review.lessons import Origin
from topicalign.review.model import ABSENT, RIGHT, Network, restored
from topicalign.review.pieces import stored_weights
from topicalign.review.queries import Queries
from topicalign.review.shortlist import SHORTLIST, Matches

MOST_READ, QUICK_SHORTLIST = 3, 5
_HOPELESS = 0.02  # a passage with a lower chance is not read, unless it is the likeliest
_LONGEST = 400  # passages. The judges have met few longer documents
_CERTAIN = 1e-4  # chances nearer than this to 0 or 1 say nothing more


@dataclass(frozen=True)
class Judges:
    """`ranker` weighs the cues of `Matches`. `first` judges its shortlist, `second` what was read,
    and `answer` turns the cross-encoder's assent into the log odds of "yes". `home` gives the log
    odds that a document is a contract or like one, from its mean vector.
    """

    ranker: Floats
    first: Network
    second: Network
    quick: Network
    answer: Floats
    home: Floats


@dataclass(frozen=True)
class Judged:
    """Topics by passages. `chances` has the three outcomes, and `assent` comes of reading.

    `matches` are the cues of each passage by itself, which both judges weigh.
    """

    rows: Ints
    allowed: Bools
    chances: Floats
    assent: Floats | None = None
    matches: Floats | None = None

    def likeliest(self, count: int) -> Ints:
        """Each topic's places, the likeliest first."""
        right = np.where(self.allowed, self.chances[..., RIGHT], -1)
        return np.argsort(-right, axis=1, kind="stable")[:, :count]


@cache
def load_judges() -> Judges:
    judges: Judges = restored(Judges, stored_weights(), "judges")
    return judges


def log_odds(chances: Floats) -> Floats:
    clipped = np.clip(chances, _CERTAIN, 1 - _CERTAIN)
    return np.asarray(np.log(clipped / (1 - clipped)))


def first_cues(
    reading: Reading, queries: Queries, ranker: Floats, allowed: Bools | None = None
) -> tuple[Judged, Floats]:
    """The shortlist as the experts' judge sees it, and the first judge's cues."""
    matches = Matches(reading, queries)
    ranking = matches.ranking(ranker, SHORTLIST, allowed)
    listed = cues_of(reading, queries, ranking.rows, allowed, matches.likeness)
    judged = Judged(ranking.rows, listed.allowed, reading.encoded.model.judge.chances(listed.cues))
    opinion = log_odds(judged.chances[..., [RIGHT, ABSENT]])
    own = np.dstack([ranking.cues, opinion / 4, ranking.scores / 4])
    cues = _beside_rivals(own, ranking.scores, _traits(reading, queries))
    return replace(judged, matches=own), cues


def quick_cues(
    reading: Reading, queries: Queries, ranker: Floats, allowed: Bools | None = None
) -> tuple[Ints, Floats]:
    """A shorter list and its cues. A few of them stand in for the experts' judge."""
    matches, encoded = Matches(reading, queries), reading.encoded
    rows, scores, listed = matches.ranking(ranker, QUICK_SHORTLIST, allowed)
    typical, telling = (encoded.vectors @ reading.mean)[rows], np.log1p(encoded.norms[rows])
    echoed = np.take_along_axis(matches.likeness.echoed.T, rows, 1)
    own = np.dstack([listed, scores / 4, typical, telling / 4, echoed])
    fitting = np.einsum("ij,ij->i", queries.vectors, queries.confirmed.centroids)
    traits = np.column_stack([_traits(reading, queries), fitting, *matches.backdrop()])
    return rows, _beside_rivals(own, scores, traits)


def _beside_rivals(own: Floats, scores: Floats, traits: Floats) -> Floats:
    """Each passage's `own` cues, how far it trails or leads the others, and its topic's traits."""
    best = own[:, :RIVALS].max(1, keepdims=True)
    runner_up = scores[:, 1:5].mean(1, keepdims=True) if scores.shape[1] > 1 else scores - 2
    whole = traits[:, None].repeat(scores.shape[1], 1)
    return np.dstack([own, best - own, (scores - runner_up) / 4, whole]).astype(np.float32)


def _traits(reading: Reading, queries: Queries) -> Floats:
    traits = (
        [topic.answer == "yes/no" for topic in queries.topics],
        np.log1p((queries.name_shares > 0).sum(0)),
        queries.trust,
        queries.familiarity,
        queries.confirmed.counts > 0,
        np.log1p(queries.reviewed),
        queries.origins == Origin.SUBTOPIC,
        queries.origins == Origin.PARTING,
        queries.prevalence,
        queries.prevalence * (queries.origins == Origin.PARTING),
        np.full(len(queries.topics), np.log(min(len(reading.passages), _LONGEST)) / 2),
        np.full(len(queries.topics), np.log(min(len(reading.passages), SHORTLIST))),
    )
    return np.array(traits, np.float32).T


def read_likeliest(
    first: Judged,
    reading: Reading,
    queries: Queries,
    model: CrossEncoder,
    to_read: Bools | None = None,
) -> tuple[Judged, Floats]:
    """Each topic's likeliest passages with their assent, and the second judge's cues."""
    at = np.arange(len(first.rows))[:, None], first.likeliest(MOST_READ)
    rows, allowed = first.rows[at], first.allowed[at]
    allowed[:, 1:] &= first.chances[at][:, 1:, RIGHT] >= _HOPELESS
    wordings = [topic.wording for topic in queries.topics]
    read = allowed if to_read is None else allowed & to_read[:, None]
    pairs = [pair_of(wordings[t], reading.passages, rows[t, p]) for t, p in np.argwhere(read)]
    scores = np.full((*rows.shape, 2), log_odds(np.zeros(1)), np.float32)
    scores[read] = model.score(pairs)
    relevance, assent = np.moveaxis(scores, -1, 0)
    opinion = log_odds(first.chances[at][..., [RIGHT, ABSENT]])
    joint = relevance + opinion[..., 0]
    own = np.stack([relevance, np.abs(assent), joint, *np.moveaxis(opinion, -1, 0)], -1) / 4
    whole = np.column_stack(
        [_traits(reading, queries), relevance.mean(1) / 4, opinion[:, 0, 1] / 4]
    )
    whole = np.broadcast_to(whole[:, None], (*rows.shape, whole.shape[1]))
    cues = [own, own.max(1, keepdims=True) - own, whole, np.asarray(first.matches)[at]]
    return Judged(rows, allowed, first.chances[at], assent), np.concatenate(cues, -1, dtype="f4")


def answer_cues(assent: Floats, right: Floats) -> Floats:
    """For each passage: its own assent, and that of the others as far as they are evidence too."""
    weighted = assent * right
    others = (weighted.sum(-1, keepdims=True) - weighted) / (
        right.sum(-1, keepdims=True) + _CERTAIN
    )
    return np.stack([assent, weighted, others, np.ones_like(assent)], -1)
