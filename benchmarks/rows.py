"""`align` with no checklist, on folders of kinds that no fit saw.

Run: python benchmarks/rows.py [folders] [cost]

Each model-labelled subject that two documents have gets the row that shows it in most documents,
and no row serves two. More rows flatter that, so their number is given too.
`cost` needs the training extra.
"""

import sys
import time
from collections import Counter

import numpy as np
import review_data as data
from measuring import print_table
from scipy.optimize import linear_sum_assignment
from threadpoolctl import threadpool_limits
from unfamiliar import load_folders, marks_of

import topicalign as ta
from topicalign.documents.given import as_document
from topicalign.review.cross_encoder import load_cross_encoder

TEN_PAGES = 30_000  # characters
FIGURES = {
    "Cells right": ("right", "cells"),
    "Subjects with a row": ("with a row", "subjects"),
    'True, of sure "missing"': ("sure and true", "sure"),
    "Absences told without doubt": ("sure and true", "absent"),
}


def put_forward(result, row, id):
    cell = row.coverage[id]
    if cell.verdict in ("missing", "empty"):
        return []
    return result.passages(row.id, id) or cell.evidence[:1] or [cell.nearest]


def agreement(result, row, marks_by_id):
    counts = Counter()
    for id, marks in marks_by_id.items():
        spans = [passage.span for passage in put_forward(result, row, id)]
        is_found = any(a < end and start < b for a, b in spans for start, end in marks)
        is_sure_gap = not spans and not row.coverage[id].doubtful
        counts.update(found=is_found, right=is_found or not (spans or marks), sure=is_sure_gap)
        counts["sure and true"] += is_sure_gap and not marks
    return counts


def folder_counts(result, documents, truth):
    marked = ({d.id: marks_of(d, quotes) for d in documents} for quotes in truth["topics"].values())
    subjects = [marks for marks in marked if sum(map(bool, marks.values())) > 1]
    table = [[agreement(result, row, marks) for row in result.rows] for marks in subjects]
    worth = np.array(
        [[(n["found"] > 1) * (100 * n["found"] + n["right"]) for n in t] for t in table]
    )
    total = Counter(subjects=len(subjects), cells=len(subjects) * len(documents))
    total["rows"] = len(result.rows)
    total["absent"] = sum(not marks for subject in subjects for marks in subject.values())
    for subject, row in zip(*linear_sum_assignment(worth, maximize=True), strict=True):
        if worth[subject, row]:
            total.update({**table[subject][row], "with a row": 1})
    return total


def folders():
    methods = {
        "`align`": lambda documents, _: ta.align(documents),
        "`rerank=False`": lambda documents, _: ta.align(documents, rerank=False),
        "`wmi`, told the count": lambda documents, n: ta.align(documents, method="wmi", n_topics=n),
    }
    rows, loaded = [], list(load_folders())
    for name, method in methods.items():
        n = Counter()
        for documents, truth in loaded:
            n.update(folder_counts(method(documents, len(truth["topics"])), documents, truth))
        shares = (100 * n[part] / max(n[whole], 1) for part, whole in FIGURES.values())
        rows.append([name, *shares, n["rows"] / n["subjects"]])
    print_table(["Method", *FIGURES, "Rows a subject"], rows)


def cost():
    """The first ten pages of five contracts, and of five terms of service."""
    from sentence_transformers import SentenceTransformer

    peer, rows = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"), []
    ta.align(next(load_folders())[0])
    for name in ("contracts", "terms"):
        texts = [r["text"][:TEN_PAGES] for r in data.load(name)[0] if len(r["text"]) > TEN_PAGES][
            :5
        ]
        sentences = [t[slice(*span)] for t in texts for span in as_document(t).sentences]
        load_cross_encoder.cache_clear()
        seconds = []
        for work, given in ((ta.align, texts), (peer.encode, sentences)):
            start = time.process_time()
            work(given)
            seconds.append(time.process_time() - start)
        rows.append([name, *seconds, seconds[0] / seconds[1]])
    print_table(["Five of ten pages", "`align`, seconds", "Embedding them", "Ratio"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (folders, cost)}
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
