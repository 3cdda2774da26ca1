"""How a review's workbook grows, and what a second process gains on PDFs.

python benchmarks/review_outputs.py [workbook] [jobs]
"""

import sys
import time
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import ROOT
from measuring import cpu_seconds, print_table

import topicalign as ta
from topicalign.corrections.loading import read_entries

PDFS = sorted((ROOT / "review/pdf").glob("*.pdf"))
CHECKLIST = "commercial"
COPIES_OF_PDFS = 10


def multiplied(review, copies):
    documents = [replace(d, id=f"{n}-{d.id}") for n in range(copies) for d in review.documents]
    ids = [document.id for document in documents]
    topics = [
        replace(topic, coverage=dict(zip(ids, [*topic.coverage.values()] * copies, strict=True)))
        for topic in review.topics
    ]
    return replace(review, topics=tuple(topics), documents=tuple(documents))


def workbook_rows():
    review = ta.review(PDFS, CHECKLIST)
    with TemporaryDirectory() as folder:
        path = Path(folder, "grid.xlsx")
        for copies in 1, 10, 100:
            large = multiplied(review, copies)
            writing = cpu_seconds(partial(large.write_xlsx, path), repeats=1)
            reading = cpu_seconds(partial(read_entries, path), repeats=1)
            yield len(large.documents), len(large.documents) * len(large.topics), writing, reading


def jobs_rows():
    """The wall clock needs two idle cores. The parent's share shows what cannot be divided."""
    ta.review(PDFS[:1], CHECKLIST)
    for jobs in 1, 2:
        start = time.perf_counter()
        parent = cpu_seconds(partial(ta.review, PDFS * COPIES_OF_PDFS, CHECKLIST, jobs=jobs), 1)
        yield jobs, time.perf_counter() - start, parent


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    parts = sys.argv[1:] or ["workbook", "jobs"]
    if "workbook" in parts:
        print_table(["Documents", "Cells", "Write, s", "Read back, s"], workbook_rows(), 2)
    if "jobs" in parts:
        print_table(["Jobs", "Wall clock, s", "Parent's processor, s"], jobs_rows())
