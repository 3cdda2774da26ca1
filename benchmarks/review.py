"""`review` against lawyers' marks, and beside other ways to fill a checklist's grid.

Run: python benchmarks/review.py [quality] [wordings] [peers] [shortlists] [learning] [speed]

`peers` embeds with MiniLM, so it takes a sample of the contracts. `learning` draws
docs/images/learning.png.
"""

import sys
import time
from pathlib import Path
from statistics import mean

import numpy as np
import review_data as data
from measuring import cpu_seconds, print_table
from threadpoolctl import threadpool_limits

import topicalign as ta
from topicalign.checklists.checklist import as_checklist
from topicalign.documents.given import as_document
from topicalign.features.embedders.resolve import load_embedder
from topicalign.review.scoring import Scorer

ROOT = Path(__file__).parents[1]
SETS = ("contracts", "ndas", "terms")
MINILM = "Xenova/all-MiniLM-L6-v2"
PEER_SAMPLE, LONGEST_SAMPLED = 20, 60_000
REVIEWED = (0, 1, 3, 10)


def reviewed(records, checklist, names=None, skip=0, **options):
    result = ta.review(data.unmarked(records), checklist, **options)
    return data.marked_cells(result, records, names or checklist, skip)


def quality():
    rows = [[name, *data.figures(reviewed(*data.load(name)))] for name in SETS]
    rows.append(
        ["terms, `rerank=False`", *data.figures(reviewed(*data.load("terms"), rerank=False))]
    )
    print_table(["Set", *data.FIGURES], rows)


def shortlists():
    """The share of present cells whose shortlist holds a right passage."""
    rows = []
    for name in SETS:
        records, checklist = data.load(name)
        scorer, held = Scorer(as_checklist(checklist), rerank=False), []
        for record in records:
            for topic, found in zip(
                checklist, scorer.judge(as_document(record["text"])), strict=True
            ):
                if marks := record["topics"][topic]:
                    held.append(any(data.shows(each.span, marks) for each in found.candidates))
        rows.append([name, 100 * mean(held)])
    print_table(["Set", "Shortlisted"], rows)


def wordings():
    """The example is the first mark of the last ten documents, which are not scored."""
    rows = []
    for name in SETS:
        records, described = data.load(name)
        scored, spare = records[:-10], records[-10:]
        quotes = data.as_corrections(spare, described)
        examples = {
            t: [q["quote"] for q in quotes if q["topic"] == t and "quote" in q][:1]
            for t in described
        }
        both = {t: {"description": described[t], "examples": examples[t]} for t in described}
        checklists = list(described), described, examples, both
        rows.append([name, *(data.review_f1(reviewed(scored, each)) for each in checklists)])
    print_table(["Set", "Name", "And a description", "And an example", "And both"], rows)
    records, names = data.load("contracts")[0], list(data.IN_OTHER_WORDS)
    checklists = names, list(data.IN_OTHER_WORDS.values())
    scores = [data.review_f1(reviewed(records, each, names)) for each in checklists]
    print_table(
        ["Topics", "The marks' bare names", "Bare names in other words"], [[len(names), *scores]]
    )


def by_review(records, checklist, **options):
    return data.review_f1(reviewed(records, checklist, **options))


def by_best_sentence(records, checklist, score):
    """Covered above one threshold, which is the best for these marks: that flatters a peer."""
    queries, cells = [f"{name}. {text}" for name, text in checklist.items()], []
    documents = [as_document(record["text"]) for record in records]
    scores = score([d.body[start:end] for d in documents for start, end in d.sentences], queries)
    bounds = np.cumsum([len(d.sentences) for d in documents])[:-1]
    for record, document, own in zip(records, documents, np.split(scores, bounds), strict=True):
        for name, column in zip(checklist, own.T, strict=True):
            cells.append(
                (column.max(), document.sentences[column.argmax()], record["topics"][name])
            )
    thresholds = np.quantile([cell[0] for cell in cells], np.linspace(0, 0.95, 20))
    return max(
        data.f1((best >= t and span, marks) for best, span, marks in cells) for t in thresholds
    )


def bm25(sentences, queries):
    import bm25s
    from Stemmer import Stemmer

    options = {"stemmer": Stemmer("english"), "return_ids": False, "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(sentences, **options), show_progress=False)
    return np.array([index.get_scores(query) for query in bm25s.tokenize(queries, **options)]).T


def minilm(sentences, queries):
    embedder = load_embedder(MINILM)
    return embedder.embed(sentences) @ embedder.embed(queries).T


def peers():
    records, checklist = data.load("contracts")
    records = [record for record in records if len(record["text"]) < LONGEST_SAMPLED][:PEER_SAMPLE]
    megabytes, rows = sum(len(record["text"]) for record in records) / 1e6, []
    methods = {
        "`review`": by_review,
        "BM25": lambda *given: by_best_sentence(*given, bm25),
        "all-MiniLM-L6-v2": lambda *given: by_best_sentence(*given, minilm),
    }
    for name, method in methods.items():
        method(records[:2], checklist)  # loads the model, and compiles
        start = time.process_time()
        score = method(records, checklist)
        rows.append([name, score, f"{megabytes / (time.process_time() - start):.2f}"])
    print_table(["Method", "F1", "MB a CPU second"], rows)


def learning():
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(5.5, 3.2), layout="constrained")
    rows = []
    for name in SETS:
        records, checklist = data.load(name)
        taught = (data.as_corrections(records[:count], checklist) or None for count in REVIEWED)
        scores = [by_review(records, checklist, skip=REVIEWED[-1], corrections=c) for c in taught]
        rows.append([name, *scores])
        axes.plot(REVIEWED, scores, marker="o", label=name)
    axes.set(xlabel="Documents reviewed", ylabel="F1 on the other documents")
    axes.legend(frameon=False)
    figure.savefig(ROOT / "docs/images/learning.png", dpi=110)
    print_table(["Documents reviewed", *map(str, REVIEWED)], rows)


def speed():
    records, checklist = data.load("contracts")
    few, many = data.unmarked(records), data.unmarked(records * 10)
    reviewing = cpu_seconds(lambda: ta.review(few, checklist))
    segmenting = cpu_seconds(lambda: [ta.segment(document) for document in few])
    tenfold = cpu_seconds(lambda: ta.review(many, checklist), repeats=1)
    header = "`review`, s", "Times `segment`'s", "Ten times the documents"
    print_table(header, [[reviewing, reviewing / segmenting, tenfold / reviewing]], digits=2)


if __name__ == "__main__":
    parts = {f.__name__: f for f in (quality, wordings, peers, shortlists, learning, speed)}
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
