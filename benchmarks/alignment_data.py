"""Groups of labelled documents, in the shapes that users bring, and their scores."""

import random
from collections import Counter
from itertools import groupby
from statistics import mean

import corpora

from topicalign import evaluation

NEWS = [f"news/news-{number}" for number in (1, 2, 3)]


def sections(record):
    """Each section's label and paragraphs."""
    starts = set(record.get("paragraph_starts", ()))
    for section in record["segments"]:
        paragraphs = []
        for at in range(section["start"], section["end"]):
            if at in starts or not paragraphs:
                paragraphs.append([])
            paragraphs[-1].append(record["sentences"][at])
        yield section["label"], paragraphs


def assembled(labelled, numbered=False):
    """A record from sections. With `numbered`, each gets a heading that shows where, not what."""
    record = {"sentences": [], "paragraph_starts": [], "segments": [], "headings": []}
    sentences = record["sentences"]
    for number, (label, paragraphs) in enumerate(labelled, 1):
        start = len(sentences)
        if numbered:
            record["headings"].append({"sentence": start, "level": 1})
        for paragraph in [[f"Section {number}"]] * numbered + paragraphs:
            record["paragraph_starts"].append(len(sentences))
            sentences += paragraph
        record["segments"].append({"start": start, "end": len(sentences), "label": label})
    return record


def headed(record, _):
    return assembled(sections(record), numbered=True)


def reordered(labelled, chance, disorder):
    keyed = [(at + chance.gauss(0, disorder * len(labelled)), at) for at in range(len(labelled))]
    return [labelled[at] for _, at in sorted(keyed)]


def shuffled(record, chance):
    return assembled(reordered(list(sections(record)), chance, 1.0))


def clauses(record, chance):
    """Like a short contract: one brief paragraph a topic, some left out, loosely in order."""
    first = dict(reversed(list(sections(record))))
    labels = dict.fromkeys(section["label"] for section in record["segments"])
    kept = [label for label in labels if chance.random() > 0.12] or list(labels)
    brief = [
        (label, [[s for p in first[label] for s in p][: chance.randint(3, 5)]]) for label in kept
    ]
    return assembled(reordered(brief, chance, 0.25))


def bare(record, _):
    return {key: record[key] for key in ("sentences", "segments")}


def as_found(record, _):
    return record


def groups(corpus, shape, size, count):
    """Up to `count` groups of `size` records."""
    chance = random.Random(0)
    records = [shape(record, chance) for record in corpora.load(corpus, size * count)]
    return [records[at : at + size] for at in range(0, len(records) - size + 1, size)]


def common_labels(records):
    """Those of two documents, and of a tenth of them."""
    uses = Counter(label for record in records for label in set(corpora.gold_labels(record)))
    return sorted(label for label, n in uses.items() if label and n >= max(2, len(records) / 10))


def found_labels(alignment):
    """For each document, a label a sentence. A passage with no topic is a topic of its own."""
    return [
        [
            (document.id, number) if segment.topic is None else segment.topic
            for number, segment in enumerate(document.segments)
            for _ in range(*segment.sentences)
        ]
        for document in alignment.documents
    ]


def scores(records, found):
    """NMI, Pk and link F1, in percent."""
    gold = [corpora.gold_labels(record) for record in records]
    owners = [number for number, labels in enumerate(gold) for _ in labels]
    truth, guess = ([label for labels in side for label in labels] for side in (gold, found))
    return (
        100 * evaluation.nmi(truth, guess),
        100 * mean(evaluation.pk(_sizes(g), _sizes(f)) for g, f in zip(gold, found, strict=True)),
        100 * evaluation.link_f1(truth, guess, documents=owners),
    )


def _sizes(labels):
    return [len(list(run)) for _, run in groupby(labels)]


def with_examples(names, spare):
    """A checklist with one example a topic: its first paragraph in the `spare` records."""
    examples = {}
    for record in spare:
        for label, paragraphs in sections(record):
            examples.setdefault(label, " ".join([s for p in paragraphs for s in p][:5]))
    return {name: [examples[name]] if name in examples else [] for name in names}


def named_accuracy(records, names, found):
    """On the sentences of the listed topics, in percent. `found` holds topic numbers."""
    gold = [label for record in records for label in corpora.gold_labels(record)]
    guess = [topic for topics in found for topic in topics]
    pairs = [(g, t) for g, t in zip(gold, guess, strict=True) if g in names]
    return 100 * mean(topic == names.index(label) for label, topic in pairs)
