"""Tuning the n-grams' vectors: on headings, then on paraphrases too, then on marks."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch.nn import functional

from topicalign.numeric.vectors import unit_length
from topicalign.review.ngrams import Vocabulary
from topicalign.review.runs import Runs
from training import corpora
from training.contrastive import SCALE, SOFT_SCALE, Table, matching_loss, retrieval_loss
from training.paraphrases import BagOf, ParaphraseSampler
from training.review.pool import Pool, bag_of
from training.review.syllabus import BY_PEOPLE, MARKED, Syllabus
from training.sections import HeadingSampler
from training.vectors import heading_triples

HEADING_STEPS, PARAPHRASE_STEPS, MARK_STEPS, RATE = 2500, 1200, 900, 0.3
PARAPHRASE_TURNS = ("contracts-labelled", "policies", "agreements", "policies")
_PARAPHRASES_A_STEP = 160
HEADING_TURNS = (
    "contracts",
    "policies",
    "contracts",
    "articles",
    "policies",
    "contracts",
    "papers",
)
# Each step takes one group of sources, in which the same topics were sought.
MARK_TURNS = (("contracts",), ("ndas", "nda excerpts"), ("contracts",), ("agreements", "policies"))
_TOPICS_A_STEP, _RANDOM_NEGATIVES, _HARD_NEGATIVES = 64, 96, 200
_EVEN_COSINE = 0.5  # where a passage should be as likely marked as not, for every topic alike
_FEWEST_MARKS = 5


def bagger(vocabulary: Vocabulary) -> BagOf:
    @cache
    def bag(text: str) -> np.ndarray:
        ids = vocabulary.stem_ids(Runs([text]))[0]
        pairs, _ = vocabulary.pair_ids(ids)
        return np.concatenate([ids[ids >= 0], pairs]).astype(np.int32)

    return bag


def _heading_bags(sampler: HeadingSampler, bag: BagOf) -> list[list[np.ndarray]]:
    return [list(map(bag, texts)) for texts in zip(*heading_triples(sampler), strict=True)]


def _heading_loss(title: torch.Tensor, one: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    return matching_loss(title, one, SOFT_SCALE) + matching_loss(title, other, SOFT_SCALE)


def tune_on_headings(
    rows: np.ndarray, samplers: dict[str, HeadingSampler], bag: BagOf
) -> np.ndarray:
    table = Table(rows)
    for step in range(HEADING_STEPS):
        sampler = samplers[HEADING_TURNS[step % len(HEADING_TURNS)]]
        loss = _heading_loss(*table.pool(*_heading_bags(sampler, bag)))
        table.descend(loss, RATE * (1 - step / HEADING_STEPS))
    return table.rows.numpy()


def tune_on_paraphrases(
    rows: np.ndarray, samplers: dict[str, HeadingSampler], bag: BagOf, rng: np.random.Generator
) -> np.ndarray:
    mined = {
        corpus: ParaphraseSampler(corpora.documents_to_tune_on(corpus), bag, rows, rng)
        for corpus in dict.fromkeys(PARAPHRASE_TURNS)
    }
    table = Table(rows)
    for step in range(PARAPHRASE_STEPS):
        pairs = mined[PARAPHRASE_TURNS[step % len(PARAPHRASE_TURNS)]].draw(_PARAPHRASES_A_STEP)
        headings = _heading_bags(samplers[HEADING_TURNS[step % len(HEADING_TURNS)]], bag)
        columns = (list(map(bag, texts)) for texts in zip(*pairs, strict=True))
        queries, sentences, *headed = table.pool(*columns, *headings)
        loss = 2 * matching_loss(queries, sentences, SOFT_SCALE) + _heading_loss(*headed)
        table.descend(loss, RATE * (1 - step / PARAPHRASE_STEPS))
    return table.rows.numpy()


class _MarkSampler:
    """Draws topics, with two marked passages each and one that is wrong but looks right."""

    def __init__(
        self, pool: Pool, sources: Sequence[str], syllabus: Syllabus, rows: np.ndarray, bag: BagOf
    ) -> None:
        self.passages = pool.rows_of(
            [d.source in sources and syllabus.has_document(d) for d in pool.documents]
        )
        typical = pool.typical[self.passages]
        marked = {t: self.passages[typical[:, pool.column[t]]] for t in pool.topics}
        self.marked = {
            t: at for t, at in marked.items() if syllabus.has_topic(t) and len(at) >= _FEWEST_MARKS
        }
        self.topics = list(self.marked)
        self.wordings = {topic: list(map(bag, syllabus.wordings(topic))) for topic in self.topics}
        # People's marks are worth more than those of labelling functions.
        shares = np.array(
            [
                5.0 if t in MARKED and sources[0] in BY_PEOPLE else 1
                for t in marked
                if t in self.marked
            ]
        )
        self.shares = shares / shares.sum()
        vectors = unit_length(pool.counts[self.passages] @ rows)
        self.hard = {}
        for topic, at in self.marked.items():
            likeness = vectors @ vectors[np.searchsorted(self.passages, at)].mean(0)
            likeness[pool.right[self.passages, pool.column[topic]]] = -1
            # Labelling functions miss too much for their nearest misses to be wrong.
            by_people = topic in MARKED and sources[0] in BY_PEOPLE
            count = _HARD_NEGATIVES if by_people else len(likeness)
            self.hard[topic] = self.passages[np.argsort(-likeness)[:count]]

    def draw(self, rng: np.random.Generator) -> tuple[list[str], list[np.ndarray], np.ndarray]:
        def pick(items: Sequence) -> object:
            return items[int(rng.random() * len(items))]

        count = min(_TOPICS_A_STEP, len(self.topics))
        topics = rng.choice(self.topics, count, replace=False, p=self.shares).tolist()
        queries = [
            np.concatenate([pick(self.wordings[topic]) for _ in range(1 + (rng.random() < 0.3))])
            for topic in topics
        ]
        passages = [pick(kind[t]) for kind in (self.marked, self.marked, self.hard) for t in topics]
        return topics, queries, np.append(passages, rng.choice(self.passages, _RANDOM_NEGATIVES))


def tune_on_marks(
    rows: np.ndarray,
    pool: Pool,
    syllabus: Syllabus,
    samplers: dict[str, HeadingSampler],
    bag: BagOf,
    rng: np.random.Generator,
) -> np.ndarray:
    """Marks teach their own topics at the cost of all others.

    So headings stay in the mix, and the result is the mean of the tuned rows and the given ones
    (Wortsman et al. 2022).
    """
    by_sources = {s: _MarkSampler(pool, s, syllabus, rows, bag) for s in dict.fromkeys(MARK_TURNS)}
    table = Table(rows)
    for step in range(MARK_STEPS):
        topics, queries, drawn = by_sources[MARK_TURNS[step % len(MARK_TURNS)]].draw(rng)
        headings = _heading_bags(samplers[HEADING_TURNS[step % len(HEADING_TURNS)]], bag)
        asked, passages, *headed = table.pool(
            queries, [bag_of(pool.counts, row) for row in drawn], *headings
        )
        right = pool.right[drawn][:, [pool.column[topic] for topic in topics]].T
        count = len(topics)
        pairwise = functional.binary_cross_entropy_with_logits(
            SCALE * (asked @ passages.T - _EVEN_COSINE),
            torch.from_numpy(right).float(),
            reduction="sum",
        )
        loss = (
            retrieval_loss(asked, passages, right)
            + retrieval_loss(passages[count : 2 * count], passages[:count], right[:, :count]) / 2
            + pairwise / count / 4
            + _heading_loss(*headed) / 3
        )
        table.descend(loss, RATE * (1 - step / MARK_STEPS))
    return (table.rows.numpy() + rows) / 2
