"""`review` on kinds of document and questions that no fit saw, beside BM25 and its starting model.

Run: python benchmarks/unfamiliar.py [folders] [questions] [peers] [cost]

The folders are model-labelled. A passage shows a topic if it touches the 500 characters that start
at one of its quotes. `peers` needs the training extra, and takes some minutes.
"""

import json
import lzma
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import review_data as data
from corpora import ROOT
from measuring import print_table
from review import bm25
from threadpoolctl import threadpool_limits

import topicalign as ta
from topicalign.checklists.checklist import as_checklist
from topicalign.review.cross_encoder import CrossEncoder, load_cross_encoder, pair_of
from topicalign.review.passages import find_passages
from topicalign.review.scoring import Scorer

PEER_STEP = 3  # the peers get every third topic, since one reads every passage for each


def load_folders():
    for folder in sorted((ROOT / "folders").iterdir()):
        yield ta.read(folder / "docs"), json.loads((folder / "truth.json").read_bytes())


def marks_of(document, by_name):
    return data.quoted_marks(document, by_name[Path(document.id).name])


def marked_cells(folders, **options):
    return [
        (row.coverage[document.id], marks_of(document, truth["topics"][row.label]))
        for documents, truth in folders
        for row in ta.review(documents, list(truth["topics"]), **options).topics
        for document in documents
    ]


def folders():
    loaded = list(load_folders())
    rows = [
        [name, *data.figures(marked_cells(loaded, rerank=rerank))]
        for name, rerank in (("`review`", True), ("`rerank=False`", False))
    ]
    print_table(["Folders", *data.FIGURES], rows)
    held = [
        any(data.shows(each.span, marks) for each in found.candidates)
        for documents, truth in loaded
        for scorer in [Scorer(as_checklist(list(truth["topics"])), rerank=False)]
        for document in documents
        for by_name, found in zip(truth["topics"].values(), scorer.judge(document), strict=True)
        if (marks := marks_of(document, by_name))
    ]
    print_table(["Shortlisted"], [[100 * np.mean(held)]])


def answer_of(cell):
    return cell.value.normal if cell.value else None


def questions():
    asked = [
        (row.coverage[document.id], truth["questions"][row.label][Path(document.id).name]["answer"])
        for documents, truth in load_folders()
        for row in ta.review(documents, list(truth["questions"])).topics
        for document in documents
    ]
    with lzma.open(ROOT / "review/consumer-questions.jsonl.xz", "rt", encoding="utf-8") as lines:
        consumers = [
            (
                ta.review([r["text"]], {r["question"]: {"answer": "yes/no"}}).cell(0, "0"),
                r["answer"],
            )
            for r in map(json.loads, lines)
        ]
    rows = []
    for name, cells in (("Folders", asked), ("Consumers", consumers)):
        n = Counter()
        for cell, truth in cells:
            right, sure = answer_of(cell) == truth, not cell.doubtful
            n.update(right=right, sure=sure, sure_right=sure and right)
            n["opposite"] += sure and {answer_of(cell), truth} == {"yes", "no"}
        shares = n["right"], len(cells) - n["sure"], n["opposite"]
        rows.append(
            [name, *(100 * s / len(cells) for s in shares), 100 * n["sure_right"] / n["sure"]]
        )
    print_table(["Questions", "Right", "Doubtful", "Surely opposite", "Right, of the sure"], rows)


def by_best_passage(loaded, score):
    """Covered above one threshold, which is the best for these labels: that flatters a peer."""
    cells = []
    for documents, truth in loaded:
        for document in documents:
            passages = find_passages(document)
            for column, by_name in zip(
                score(passages, list(truth["topics"])), truth["topics"].values(), strict=True
            ):
                marks = marks_of(document, by_name)
                cells.append(
                    (column.max(), data.shows(passages.spans[column.argmax()], marks), marks)
                )
    return max(
        100 * np.mean([shown if best >= threshold else not marks for best, shown, marks in cells])
        for threshold, _, _ in cells
    )


def peers():
    """The starting model runs as ours does: in eight bits, on one thread, with its headings."""
    from training.rerank.network import Network, export

    loaded = [
        (documents, {"topics": dict(list(truth["topics"].items())[::PEER_STEP])})
        for documents, truth in load_folders()
    ]
    with tempfile.TemporaryDirectory() as folder:
        export(Network(), Path(folder, "model.onnx"))
        untouched = CrossEncoder(Path(folder, "model.onnx"))

    def reading_all(passages, names):
        pairs = ([pair_of(name, passages, at) for at in range(len(passages))] for name in names)
        return [untouched.score(own)[:, 0] for own in pairs]

    def by_bm25(passages, names):
        texts = passages.texts
        headed = [f"{texts[above]} {texts[at]}" for at, above in enumerate(passages.heading)]
        return bm25(headed, names).T

    methods = {
        "`review`": lambda: data.figures(marked_cells(loaded))[1],
        "BM25": lambda: by_best_passage(loaded, by_bm25),
        "ms-marco-MiniLM-L6-v2, on every passage": lambda: by_best_passage(loaded, reading_all),
    }
    load_cross_encoder.cache_clear()
    ta.review(["The models load before the clock starts."], ["Clocks"])
    rows = []
    for name, method in methods.items():
        start = time.process_time()
        rows.append([name, method(), time.process_time() - start])
    print_table(["Method", "Cells right", "Seconds"], rows)


def cost():
    """Of the command, with a folder's own topics."""
    import resource

    load_cross_encoder.cache_clear()
    cells = marked_cells(load_folders())
    folder = ROOT / "folders/governance"
    topics = json.loads((folder / "truth.json").read_bytes())["topics"]
    asked = [word for name in topics for word in ("--ask", name)]
    command = [sys.executable, "-m", "topicalign", "review", folder / "docs", *asked]
    subprocess.run(command, check=True, capture_output=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print_table(["Passes a cell", "Peak MB"], [[load_cross_encoder().passes / len(cells), peak]])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cost, folders, questions, peers)}
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
