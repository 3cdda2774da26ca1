"""Alignment of real contracts, against the clauses that the Atticus Project's lawyers marked."""

import json
import lzma
from collections import Counter
from functools import cache
from itertools import combinations

import corpora

import topicalign as ta
from topicalign.documents.given import as_document

# Marks that name the subject of a clause. Those of one line belong in one row of the grid.
SUBJECTS = (
    ("Governing Law",),
    ("Anti-Assignment",),
    ("Insurance",),
    ("Audit Rights",),
    ("License Grant",),
    ("Cap On Liability", "Uncapped Liability"),
    ("Expiration Date", "Renewal Term"),
    ("No-Solicit Of Employees", "Non-Compete", "No-Solicit Of Customers"),
    ("Termination For Convenience",),
    ("Ip Ownership Assignment", "Joint Ip Ownership"),
    ("Third Party Beneficiary",),
    ("Warranty Duration",),
)
MOST_GROUPS = 24


@cache
def contracts():
    """Those of ordinary length, with like kinds together, each read once."""
    with lzma.open(corpora.ROOT / "review/contracts.jsonl.xz", "rt", encoding="utf-8") as lines:
        records = [r for r in map(json.loads, lines) if 8000 < len(r["text"]) < 120_000]
    records.sort(key=lambda record: record["kind"])
    documents = [as_document(record["text"], id=str(at)) for at, record in enumerate(records)]
    return [(document, r["topics"]) for document, r in zip(documents, records, strict=True)]


def groups(size):
    every = contracts()
    return [every[at : at + size] for at in range(0, len(every) - size + 1, size)][:MOST_GROUPS]


def marked_length(passage, marks):
    start, end = passage.span
    return sum(max(min(end, b) - max(start, a), 0) for a, b in marks)


def row_of(document, marks):
    """The row that holds most of the marked text."""
    held = Counter()
    for number, segment in enumerate(document.segments):
        row = (document.id, number) if segment.topic is None else segment.topic
        held[row] += marked_length(segment, marks)
    return max(held, key=held.get)


def discovered(size, **options):
    """Link F1 of the marked clauses, and the gaps that are a doubtful "mentioned", in percent."""
    counts = Counter()
    for group in groups(size):
        result = ta.align([document for document, _ in group], **options)
        clauses = [
            (document.id, subject, row_of(document, marks))
            for document, (_, marked) in zip(result.documents, group, strict=True)
            for subject in SUBJECTS
            if (marks := [mark for name in subject for mark in marked[name]])
        ]
        for (one, *left), (other, *right) in combinations(clauses, 2):
            if one != other:
                counts.update(
                    true=left[0] == right[0], found=left[1] == right[1], hit=left == right
                )
        rows = (row.coverage or {} for row in (*result.topics, *result.unmatched))
        gaps = [cell for row in rows for cell in row.values() if cell.verdict != "covered"]
        counts.update(
            gaps=len(gaps), hedged=sum(c.verdict == "mentioned" and c.doubtful for c in gaps)
        )
    link_f1 = 200 * counts["hit"] / (counts["true"] + counts["found"])
    return link_f1, 100 * counts["hedged"] / counts["gaps"]


def listed(size=5):
    """With the marks' names and descriptions as a checklist: the percentage of cells right."""
    path = corpora.ROOT / "review/checklists.json"
    checklist, right = json.loads(path.read_text(encoding="utf-8"))["contracts"], []
    for group in groups(size):
        result = ta.align([document for document, _ in group], checklist=checklist, rerank=False)
        for topic in result.topics:
            for document, marked in group:
                cell, marks = topic.coverage[document.id], marked[topic.label]
                shown = result.passages(topic.id, document.id) or cell.evidence[:1]
                right.append(any(marked_length(p, marks) for p in shown) if shown else not marks)
    return 100 * sum(right) / len(right)
