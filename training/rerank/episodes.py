"""Reviews of labelled documents, with and without lessons, from which the judges learn."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicalign.checklists.details import listed_topic
from topicalign.checklists.topic import ListedTopic
from topicalign.review.cues import Reading
from topicalign.review.encoding import encode
from topicalign.review.lessons import Lesson
from topicalign.review.model import ABSENT, ELSEWHERE, RIGHT, load_model
from topicalign.review.passages import Passages, find_passages
from topicalign.review.pieces import PieceVectors
from topicalign.review.queries import Queries, prepare
from training import corpora
from training.rerank.folders import Folder, Marks, marks_in
from training.wordings import marked_topics

_TAUGHT_SHARE = 0.3
_SHORT = (1, 1, 2, 3, 5, 8, 12)  # passages
_REVIEWED = (2, 3, 3, 5, 10, 10, 20, 30)
_CONTRACTS, _SHARING, _TOPICS = 120, 6, 14


@dataclass(frozen=True)
class Episode:
    """One document and a checklist. `marks` has an entry a topic."""

    source: str
    reading: Reading
    queries: Queries
    marks: Sequence[Marks]

    def outcomes(self, rows: np.ndarray) -> np.ndarray:
        return np.array(
            [
                np.where(np.isin(own, list(marks.evidence)), RIGHT, ELSEWHERE)
                if marks.evidence
                else np.full(len(own), ABSENT)
                for marks, own in zip(self.marks, rows, strict=True)
            ]
        )


def read(passages: Passages, pieces: PieceVectors | None = None) -> Reading:
    return Reading(passages, encode(passages.texts, "en", load_model()), True, pieces)


def _topic(query: str) -> ListedTopic:
    name, _, description = query.partition(": ")
    return listed_topic(*((query, None) if "?" in query else (name, description)), "")


def folder_episodes(folder: Folder, pieces: PieceVectors, rng: random.Random) -> Iterator[Episode]:
    """Some topics are taught by one or two of the other documents."""
    topics = list(map(_topic, folder.queries))
    for at, passages in enumerate(folder.passages):
        lessons = []
        for row in folder.marks:
            others = [
                pair for n, pair in enumerate(zip(folder.passages, row, strict=True)) if n != at
            ]
            count = rng.choice((1, 2)) if rng.random() < _TAUGHT_SHARE else 0
            lessons.append(_lesson(rng.sample(others, count), rng))
        queries = replace(prepare(topics, lessons, "en", load_model()), pieces=pieces)
        source = f"whole {folder.origin}" if folder.subjects else folder.origin
        yield Episode(source, read(passages, pieces), queries, [row[at] for row in folder.marks])


def short_episodes(folder: Folder, pieces: PieceVectors, rng: random.Random) -> Iterator[Episode]:
    """A few sentences of each document, as in a letter or a pasted clause."""
    for at, whole in enumerate(folder.passages):
        count = min(rng.choice(_SHORT), len(whole))
        first = rng.randrange(len(whole) - count + 1)
        marks = {}
        for query, row in zip(folder.queries, folder.marks, strict=True):
            within = {n - first: a for n, a in row[at].evidence.items() if 0 <= n - first < count}
            marks[query] = Marks(within, [])
        present = [query for query in marks if marks[query].evidence]
        absent = [query for query in marks if query not in present]
        names = present + rng.sample(absent, min(len(present) // 2 + 1, len(absent)))
        topics = list(map(_topic, names))
        queries = prepare(topics, [Lesson()] * len(names), "en", load_model())
        reading = read(excerpt(whole, first, first + count), pieces)
        yield Episode("short", reading, replace(queries, pieces=pieces), [marks[n] for n in names])


def excerpt(whole: Passages, first: int, end: int) -> Passages:
    kept = np.r_[first:end, len(whole) : len(whole.texts)]
    places = np.full(len(whole.texts), len(kept) - 1)
    places[kept] = np.arange(len(kept))
    offset = whole.spans[first][0]
    links = whole.heading, whole.parent, whole.lead_in, whole.before, whole.after
    return Passages(
        [whole.texts[at] for at in kept],
        [(start - offset, stop - offset) for start, stop in whole.spans[first:end]],
        whole.sentences[first:end],
        *(places[link[first:end]] for link in links),
    )


def contract_episodes(pieces: PieceVectors, rng: random.Random) -> Iterator[Episode]:
    """Whole contracts, taught by more documents than a folder has, with the experts kept quiet."""
    contracts = []
    for record in rng.sample(corpora.records("contracts-labelled"), _CONTRACTS):
        if len(record["text"]) < 80_000:
            passages = find_passages(corpora.read_text(record["text"], False))
            spans = {t: [(*s, "relevant") for s in own] for t, own in record["topics"].items()}
            contracts.append((passages, {t: marks_in(own, passages) for t, own in spans.items()}))
    usual = [
        t for t in contracts[0][1] if np.mean([bool(c[1][t].evidence) for c in contracts]) > 0.2
    ]
    for first in range(0, len(contracts), _SHARING):
        others = contracts[:first] + contracts[first + _SHARING :]
        names = rng.sample(usual, _TOPICS)
        topics = [listed_topic(rng.choice(marked_topics()[name]), None, "") for name in names]
        reviewed = [rng.sample(others, rng.choice(_REVIEWED)) for _ in names]
        lessons = [
            _lesson([(passages, marks[name]) for passages, marks in own], rng)
            for name, own in zip(names, reviewed, strict=True)
        ]
        queries = prepare(topics, lessons, "en", load_model(), with_experts=False)
        queries = replace(queries, pieces=pieces)
        for passages, marks in contracts[first : first + _SHARING]:
            yield Episode(
                "contracts", read(passages, pieces), queries, [marks[name] for name in names]
            )


def _lesson(reviewed: Sequence[tuple[Passages, Marks]], rng: random.Random) -> Lesson:
    """A reviewer's corrections or, of a document or two, at times the same quotes as examples."""
    quoted = [(passages, next(iter(m.evidence))) for passages, m in reviewed if m.evidence]
    quotes = tuple(passages.texts[at] for passages, at in quoted)
    if len(reviewed) < 3 and rng.random() < 0.4:
        return Lesson(quotes)
    # The page and the workbook record more than corrections that were typed.
    headings = rejected = ()
    if rng.random() < 0.5:
        headings = tuple(filter(None, (p.texts[p.heading[at]] for p, at in quoted)))
        rejected = tuple(p.texts[at] for p, marks in reviewed for at in marks.near_misses[:1])
    return Lesson(quotes, headings, rejected, len(quoted), len(reviewed) - len(quoted))
