"""Alignment with no checklist. `alignment_peers.py` sets it beside other methods.

Run: python benchmarks/alignment.py [contracts] [shapes] [verdicts] [shared] [scale]
"""

import sys
from collections import Counter
from statistics import mean

import alignment_contracts
import alignment_data as data
import corpora
import numpy as np
from measuring import cpu_seconds, peak_megabytes, print_table
from threadpoolctl import threadpool_limits

import topicalign as ta
from topicalign import evaluation

GROUPS = 8


def groups_of(corpus, size, shape=data.as_found):
    return data.groups(corpus, shape, size or corpora.ALIGNED[corpus], GROUPS if size else 1)


def count_for(records):
    return max(2, len(data.common_labels(records)))


def ours(records, **options):
    """The cross-encoder changes no segment."""
    documents = corpora.unlabelled(records, paragraphs=True)
    return data.found_labels(ta.align(documents, rerank=False, **options))


def mean_scores(method, size, shape=data.as_found):
    by_corpus = [
        np.mean([data.scores(group, method(group)) for group in groups_of(c, size, shape)], axis=0)
        for c in corpora.ALIGNED
    ]
    return np.mean(by_corpus, axis=0).tolist()


def contracts():
    rows = [[size, *alignment_contracts.discovered(size)] for size in (2, 4, 12)]
    print_table(["Contracts", "Link F1", 'Gaps that are a doubtful "mentioned"'], rows)


def shapes():
    def counted(records):
        return ours(records, n_topics=count_for(records))

    runs = {
        "Two": (ours, 2),
        "Four": (ours, 4),
        "All": (ours, None),
        "Four, with numbered headings": (ours, 4, data.headed),
        "Four, one short paragraph a topic": (ours, 4, data.clauses),
        "Four, sections shuffled": (ours, 4, data.shuffled),
        "Four, no paragraphs": (ours, 4, data.bare),
        "All, no paragraphs": (ours, None, data.bare),
        "All, no paragraphs, count given": (counted, None, data.bare),
    }
    rows = [[name, *mean_scores(*run)] for name, run in runs.items()]
    forms = data.groups("aligned/proposals", data.headed, 4, GROUPS)
    scores = np.mean([data.scores(group, ours(group)) for group in forms], axis=0).tolist()
    rows.append(["Four of one form on different subjects (`proposals`), numbered", *scores])
    print_table(["Documents", "NMI", "Pk", "Link F1"], rows)


def judged(records):
    """(kind, confidence, is right) for each passage and verdict.

    A topic stands for the gold label that most of its sentences have.
    """
    result = ta.align(corpora.unlabelled(records, paragraphs=True))
    gold = [corpora.gold_labels(record) for record in records]
    held = {topic.id: Counter() for topic in result.topics}
    passages = [
        (segment, labels[slice(*segment.sentences)])
        for document, labels in zip(result.documents, gold, strict=True)
        for segment in document.segments
        if segment.topic is not None
    ]
    for segment, labels in passages:
        held[segment.topic].update(labels)
    meaning = {topic: labels.most_common(1)[0][0] for topic, labels in held.items()}
    for segment, labels in passages:
        yield "passage", segment.confidence, 2 * labels.count(meaning[segment.topic]) > len(labels)
    for topic in result.topics:
        cells = list(topic.coverage.values())
        common = 2 * sum(cell.verdict == "covered" for cell in cells) >= len(cells)
        for cell, labels in zip(cells, gold, strict=True) if common else ():
            yield (
                cell.verdict,
                cell.confidence,
                (meaning[topic.id] in labels) != (cell.verdict == "missing"),
            )


def verdicts():
    rows = []
    for size in (4, None):
        found = [row for c in corpora.ALIGNED for g in groups_of(c, size) for row in judged(g)]
        kinds = {"Passages": ["passage"], "Verdicts": ["covered", "mentioned", "missing"]}
        for name, wanted in (kinds | {'"missing" alone': ["missing"]}).items():
            ranked = sorted((row for row in found if row[0] in wanted), key=lambda row: -row[1])
            wrong = np.array([not right for *_, right in ranked])
            errors = [100 * float(part.mean()) for part in (wrong, *np.array_split(wrong, 3))]
            rows.append([size or "all", name, len(wrong), *errors])
    thirds = ["Surest third", "Middle third", "Least sure third"]
    print_table(["Documents", "Claims", "Count", "Wrong, %", *thirds], rows)


def shared():
    def f1(records, **options):
        pairs = ta.find_shared(corpora.unlabelled(records), **options).pairs
        positions = [tuple(int(id[1:]) for id in pair.documents) for pair in pairs]
        gold = [record["segments"][0]["label"] for record in records]
        return 100 * evaluation.document_pair_f1(gold, positions)

    runs = {"`auto`": {}, "`auto`, count given": {"n_topics": 8}}
    runs["`mi`, count given"] = {"n_topics": 8, "method": "mi"}
    rows = [
        [name, mean(f1(corpora.load(n), **run) for n in data.NEWS)] for name, run in runs.items()
    ]
    print_table(["Shared topics", "F1 of pairs"], rows)


def scale():
    texts = [corpora.raw_text(record) for record in corpora.load("aligned/genetics", 1000)]
    ta.align(texts)
    rows = [
        [
            n,
            cpu_seconds(lambda n=n: ta.align(texts[:n])),
            peak_megabytes(lambda n=n: ta.align(texts[:n])),
        ]
        for n in (100, 1000)
    ]
    ratios = ["Ratio", rows[1][1] / rows[0][1], rows[1][2] / rows[0][2]]
    print_table(["Documents", "Seconds", "Peak MB"], [*rows, ratios], 2)


if __name__ == "__main__":
    parts = {f.__name__: f for f in (contracts, shapes, verdicts, shared, scale)}
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
