"""Reviews that a fold's model is made to do, on documents that it never saw.

The checklists are worded at random, and some topics come with examples or corrections.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.checklists.topic import ListedTopic
from topicalign.features.embedders.resolve import Embedder
from topicalign.review.cues import SHORTLIST, Reading, cues_of
from topicalign.review.encoding import encode
from topicalign.review.lessons import Lesson
from topicalign.review.model import ABSENT, ELSEWHERE, RIGHT, Model
from topicalign.review.queries import prepare
from training.review.labelled import Labelled
from training.review.syllabus import BY_PEOPLE, COMMON, MARKED, WORDINGS, Syllabus

# How many checklists each document of a source is reviewed with, and how many documents share one.
ROUNDS = {"contracts": 6, "ndas": 24, "nda excerpts": 2, "agreements": 3, "policies": 4}
_SHARING = 8
_REVIEWED = (1, 2, 3, 3, 5, 10, 10, 20, 30)
_USUAL_SHARE, _COMMON_TOPICS, _FOREIGN_TOPICS = 0.15, 16, 3
_ASKING = {
    "duration": (
        *("Renewal Term", "Notice Period To Terminate Renewal", "Warranty Duration"),
        *("Expiration Date", "Termination For Convenience", "Survival of obligations"),
        *("Non-Compete", "Payment terms", "Termination for breach", "Vacation", "Data retention"),
    ),
    "date": ("Agreement Date", "Effective Date"),
    "place": ("Governing Law", "Place of work"),
    "amount": ("Salary", "Rent", "Security deposit", "Cap On Liability", "Insurance"),
    "percent": ("Late payment", "Interest rate", "Revenue/Profit Sharing"),
}
_ANSWERS = {topic: kind for kind, topics in _ASKING.items() for topic in topics}


@dataclass
class Episodes:
    """A row a cell. `outcomes` is the truth for each shortlisted passage.

    `tags` says what kind of cell it is: source, marks, topic, wording and lesson.
    """

    cues: np.ndarray
    outcomes: np.ndarray
    tags: np.ndarray
    folds: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Episodes"]) -> "Episodes":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


def worded(topic: str, syllabus: Syllabus, rng: np.random.Generator) -> tuple[ListedTopic, str]:
    """The topic under its own name or in other words, with a description half of the time."""
    fresh = syllabus.wordings(topic, seen=False) or WORDINGS[topic]
    name = topic if rng.random() < 0.45 else str(rng.choice(fresh))
    others = [way for way in (fresh if rng.random() < 0.5 else WORDINGS[topic]) if way != name]
    description = ""
    if others and rng.random() < 0.5:
        drawn = sorted(set(rng.choice(others, 3).tolist()), key=lambda way: (-len(way), way))
        description = ". ".join(drawn[: rng.integers(1, 3)])
    wording = ("named" if name == topic else "reworded") + (", described" if description else "")
    answer = _ANSWERS.get(topic) if rng.random() < 0.6 else None
    return ListedTopic(name, description, answer=answer), wording


def play(
    documents: Sequence[Labelled],
    syllabus: Syllabus,
    model: Model,
    rng: np.random.Generator,
    embedder: Embedder | None = None,
    share: float = 1.0,
) -> Episodes:
    """`share` is the part of `ROUNDS` that is played."""
    groups = defaultdict(list)
    for d in documents:
        unseen = d.fold == syllabus.fold and not syllabus.has_document(d)
        if unseen and len(d.passages) >= SHORTLIST:
            groups[d.source, None if d.source in BY_PEOPLE else _family(d.kind)].append(d)
    readings = {
        id(d): Reading(d.passages, encode(d.passages.texts, "en", model, embedder), not embedder)
        for group in groups.values()
        for d in group
    }
    parts = []
    for (source, _), group in groups.items():
        peers = group + groups.get(("nda excerpts", None), []) if source == "ndas" else group
        for _ in range(max(1, round(share * ROUNDS[source]))):
            for batch in np.array_split(rng.permutation(len(group)), -(-len(group) // _SHARING)):
                asked = [group[at] for at in batch]
                others = [d for d in peers if all(d is not each for each in asked)]
                parts += _review(asked, others, readings, syllabus, model, rng, embedder)
    return Episodes.joined(parts)


def _family(kind: str) -> str:
    return kind if kind in ("employment", "Terms of Service", "Privacy Policy") else "other"


def _topics_for(group: Sequence[Labelled], rng: np.random.Generator) -> list[str]:
    """Those that people marked there, some that such documents often have, and a few foreign."""
    first = group[0]
    marked = [topic for topic in MARKED if topic in first.right]
    if first.source == "nda excerpts":
        return marked
    uses = Counter(topic for d in group for topic in d.present)
    usual = [topic for topic in COMMON if uses[topic] >= _USUAL_SHARE * len(group)]
    foreign = [topic for topic in COMMON if not uses[topic]]
    count = _COMMON_TOPICS // (2 if first.source in BY_PEOPLE else 1)
    drawn = [*rng.permutation(usual)[:count], *rng.permutation(foreign)[:_FOREIGN_TOPICS]]
    return marked + list(map(str, drawn))


def _review(
    asked: Sequence[Labelled],
    others: Sequence[Labelled],
    readings: dict[int, Reading],
    syllabus: Syllabus,
    model: Model,
    rng: np.random.Generator,
    embedder: Embedder | None,
) -> Iterator[Episodes]:
    topics, source = _topics_for([*asked, *others], rng), asked[0].source
    listed, wordings = zip(*(worded(topic, syllabus, rng) for topic in topics), strict=True)
    names = encode([topic.name for topic in listed], "en", model, embedder).vectors
    lessons = [_lesson(t, v, others, readings, rng) for t, v in zip(topics, names, strict=True)]
    queries = prepare(listed, lessons, "en", model, embedder)
    tags = [
        (
            source,
            "people" if topic in MARKED and source in BY_PEOPLE else "functions",
            "trained" if syllabus.has_topic(topic) else "left out",
            wording,
            _taught(lesson),
        )
        for topic, wording, lesson in zip(topics, wordings, lessons, strict=True)
    ]
    for document in asked:
        found = cues_of(readings[id(document)], queries)
        outcomes = outcomes_of(document, topics, found.passages)
        folds = np.full(len(topics), syllabus.fold)
        yield Episodes(found.cues.astype(np.float16), outcomes, np.array(tags), folds)


def outcomes_of(document: Labelled, topics: Sequence[str], shortlisted: np.ndarray) -> np.ndarray:
    return np.array(
        [
            np.where(np.isin(rows, document.right[topic]), RIGHT, ELSEWHERE)
            if topic in document.present
            else np.full(len(rows), ABSENT)
            for topic, rows in zip(topics, shortlisted, strict=True)
        ]
    )


def _taught(lesson: Lesson) -> str:
    if reviewed := lesson.covered + lesson.missing:
        return "few reviewed" if reviewed < 10 else "many reviewed"
    return "example" if lesson.confirmed else "untaught"


def _lesson(
    topic: str,
    name: np.ndarray,
    others: Sequence[Labelled],
    readings: dict[int, Reading],
    rng: np.random.Generator,
) -> Lesson:
    """Nothing, an example or two, or what a reviewer of some other documents would correct."""
    draw = rng.random()
    shuffled = [others[at] for at in rng.permutation(len(others)) if topic in others[at].right]
    if draw < 0.5:
        return Lesson()
    if draw < 0.62:
        having = [d for d in shuffled if len(d.typical[topic])][: rng.integers(1, 3)]
        return Lesson(tuple(d.passages.texts[d.typical[topic][0]] for d in having))
    reviewed = shuffled[: rng.choice(_REVIEWED)]
    quoted = [(d.passages, d.typical[topic][0]) for d in reviewed if len(d.typical[topic])]
    headings, rejected = [], []
    # The page and the workbook record more than corrections that were typed.
    if rng.random() < 0.5:
        headings = [passages.texts[passages.heading[at]] for passages, at in quoted]
        for d in reviewed:
            shown = int((readings[id(d)].encoded.vectors[: len(d.passages)] @ name).argmax())
            if shown not in d.right[topic]:
                rejected.append(d.passages.texts[shown])
    # Reviewers who check only the doubtful cells give a poorer count of how common a topic is.
    missing = sum(topic not in d.present for d in reviewed)
    if rng.random() < 0.25:
        missing = int(rng.integers(0, len(reviewed) + 1))
    return Lesson(
        tuple(passages.texts[at] for passages, at in quoted),
        tuple(filter(None, headings)),
        tuple(rejected),
        len(quoted),
        missing,
    )
