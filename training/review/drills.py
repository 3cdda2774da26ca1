"""Reviews of made-up documents, unlike any in the corpora.

Real contracts alone would teach the judge that a short document has no rare clause, and that a
topic or a kind of document which it has not met is absent. So some clauses are put together as a
short document, now and then with a foreign one. And real headings serve as topics never taught.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from topicalign.checklists.topic import ListedTopic
from topicalign.documents.given import as_document
from topicalign.features.embedders.resolve import Embedder
from topicalign.review.cues import SHORTLIST, Reading, cues_of
from topicalign.review.encoding import encode
from topicalign.review.lessons import Lesson
from topicalign.review.model import Model
from topicalign.review.queries import prepare
from training import corpora
from training.review.episodes import Episodes, outcomes_of, worded
from training.review.labelled import Labelled, fold_of, with_marks
from training.review.syllabus import BY_PEOPLE, MARKED, Syllabus
from training.sections import sections, sentence_text

COLLAGES, OUTLINES = 700, 700  # documents of each sort, for one fold
_HEADED = ("agreements", "policies", "articles", "articles", "papers")
_MOST_CLAUSES, _MOST_PASSAGES, _PRESENT, _ABSENT = 16, 5, 5, 6
_SYNONYMOUS = 0.4  # a heading with this cosine to one of a document's may be present in it


@dataclass(frozen=True)
class Clause:
    """`topics` are those that each of the `texts` answers."""

    title: str
    texts: list[str]
    topics: list[set[str]]

    @property
    def answered(self) -> set[str]:
        return set().union(*self.topics)


@dataclass(frozen=True)
class Drill:
    """`asked` gives each topic as it is worded. `tags` are the source and the kind of marks."""

    clauses: list[Clause]
    asked: dict[str, ListedTopic]
    tags: tuple[str, str]


def drill(
    documents: Sequence[Labelled],
    syllabus: Syllabus,
    model: Model,
    rng: np.random.Generator,
    embedder: Embedder | None = None,
    share: float = 1.0,
) -> Episodes:
    unseen = [d for d in documents if d.fold == syllabus.fold and not syllabus.has_document(d)]
    drills = (
        *_collages(unseen, syllabus, rng, round(share * COLLAGES)),
        *_outlines(syllabus, model, rng, round(share * OUTLINES)),
    )
    parts = []
    for each in drills:
        labelled = _written(each, has_titles=rng.random() < 0.5)
        if len(labelled.passages) < SHORTLIST or not each.asked:
            continue
        topics, passages = list(each.asked.values()), labelled.passages
        queries = prepare(topics, [Lesson()] * len(topics), "en", model, embedder)
        reading = Reading(passages, encode(passages.texts, "en", model, embedder), not embedder)
        found = cues_of(reading, queries)
        seen = ("trained" if syllabus.has_topic(topic) else "left out" for topic in each.asked)
        tags = np.array([(*each.tags, trained, "any", "untaught") for trained in seen])
        outcomes = outcomes_of(labelled, list(each.asked), found.passages)
        folds = np.full(len(topics), syllabus.fold)
        parts.append(Episodes(found.cues.astype(np.float16), outcomes, tags, folds))
    return Episodes.joined(parts)


def _written(drill: Drill, has_titles: bool) -> Labelled:
    text, marks = "", {topic: [] for topic in drill.asked}
    for number, clause in enumerate(drill.clauses, 1):
        text += f"{number}. {clause.title}\n\n" if has_titles and clause.title else ""
        for passage, topics in zip(clause.texts, clause.topics, strict=True):
            for topic in topics & marks.keys():
                marks[topic].append([len(text), len(text) + len(passage)])
            text += f"{passage} "
        text += "\n\n"
    return with_marks("drills", corpora.Example("", as_document(text, language="en"), marks))


def _some(items: Sequence, count: int, rng: np.random.Generator) -> list:
    """In their own order."""
    return [items[at] for at in np.sort(rng.permutation(len(items))[:count])]


def _clauses_of(document: Labelled) -> list[Clause]:
    passages, found = document.passages, []
    answered = [set() for _ in range(len(passages))]
    for topic, rows in document.right.items():
        for row in rows.tolist():
            answered[row].add(topic)
    typical = {row for rows in document.typical.values() for row in rows.tolist()}
    for heading, run in groupby(range(len(passages)), passages.heading.__getitem__):
        rows = list(run)
        first = next((at for at, row in enumerate(rows) if row in typical), 0)
        rows = rows[max(first - 1, 0) :][:_MOST_PASSAGES]
        texts = [" ".join(passages.texts[row].split()) for row in rows]
        found.append(Clause(passages.texts[heading], texts, [answered[row] for row in rows]))
    return found


def _collages(
    documents: Sequence[Labelled], syllabus: Syllabus, rng: np.random.Generator, count: int
) -> Iterator[Drill]:
    """A few of a document's clauses, and one or two of another's that have a topic."""
    whole = [(d, _clauses_of(d)) for d in documents if d.source != "nda excerpts"]
    by_people = [pair for pair in whole if pair[0].source in BY_PEOPLE]
    for number in range(count):
        is_marked = number % 2 == 0
        hosts = by_people if is_marked else whole
        host, clauses = hosts[rng.integers(len(hosts))]
        guests = [pair for pair in hosts if pair[0].source == host.source] if is_marked else whole
        guest, foreign = guests[rng.integers(len(guests))]
        known = [t for t in host.right if t in guest.right and (t in MARKED) == is_marked]
        known = [topic for topic in known if topic != "Document Name"]
        clauses = _some(clauses, rng.integers(3, _MOST_CLAUSES), rng)
        for clause in _some([c for c in foreign if c.answered & {*known}], 2, rng):
            clauses.insert(rng.integers(1, len(clauses) + 1), clause)
        held = set().union(*(clause.answered for clause in clauses))
        present = _some([topic for topic in known if topic in held], _PRESENT, rng)
        absent = _some([topic for topic in known if topic not in held], _ABSENT, rng)
        asked = {topic: worded(topic, syllabus, rng)[0] for topic in present + absent}
        yield Drill(clauses, asked, ("collages", "people" if is_marked else "functions"))


def _outlines(
    syllabus: Syllabus, model: Model, rng: np.random.Generator, count: int
) -> Iterator[Drill]:
    """Some of a document's sections, asked for by their headings and by those of others."""
    headed = {corpus: _headed_clauses(corpus, syllabus) for corpus in dict.fromkeys(_HEADED)}
    for number in range(count):
        documents = headed[_HEADED[number % len(_HEADED)]]
        own, *others = (documents[at] for at in rng.integers(len(documents), size=4))
        clauses = _some(own, rng.integers(4, 2 * _MOST_CLAUSES), rng)
        titles = list(dict.fromkeys(clause.title for clause in clauses))
        rivals = list(dict.fromkeys(clause.title for other in (own, *others) for clause in other))
        vectors = encode([*titles, *rivals], "en", model).vectors
        nearest = (vectors[len(titles) :] @ vectors[: len(titles)].T).max(1)
        absent = [t for t, cosine in zip(rivals, nearest, strict=True) if cosine < _SYNONYMOUS]
        names = _some(titles, _PRESENT, rng) + _some(absent, _ABSENT, rng)
        yield Drill(clauses, {name: ListedTopic(name) for name in names}, ("outlines", "headings"))


def _headed_clauses(corpus: str, syllabus: Syllabus) -> list[list[Clause]]:
    found = []
    for example in filter(corpora.held_out, corpora.examples(corpus)):
        if fold_of(example.document.id) == syllabus.fold:
            found.append([])
            for section in sections(example.document):
                rows = section.sentences[:_MOST_PASSAGES]
                texts = [sentence_text(example.document, row) for row in rows]
                title = section.title.capitalize()
                found[-1].append(Clause(title, texts, [{title}] * len(texts)))
    return [clauses for clauses in found if len(clauses) >= 4]
