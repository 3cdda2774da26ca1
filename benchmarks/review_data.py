"""The marked review sets, and the score of a grid against their marks.

A cell is right if the topic is absent and called missing, or if the first 1,000 characters of its
first passage touch a marked span.
"""

import json
import lzma
import re
from collections import Counter
from statistics import mean

from corpora import ROOT

SHOWN, REACH = 1000, 500
FIGURES = (
    "F1",
    "Right",
    "Mean confidence",
    "Doubtful",
    "Right, of the rest",
    'True, of sure "missing"',
)
# Model-written. None is among the wordings that training saw.
IN_OTHER_WORDS = {
    "Most Favored Nation": "Best-price promise",
    "Non-Disparagement": "No bad-mouthing",
    "Governing Law": "Which laws control",
    "Non-Compete": "Barred from competing",
    "Exclusivity": "Sole rights",
    "No-Solicit Of Employees": "Leave our workforce alone",
    "No-Solicit Of Customers": "Don't chase our clients",
    "Termination For Convenience": "Ending it whenever we like",
    "Change Of Control": "Being acquired",
    "Anti-Assignment": "Passing the contract on",
    "Revenue/Profit Sharing": "Their share of our sales",
    "Minimum Commitment": "Least we have to order",
    "Ip Ownership Assignment": "Who gets the inventions",
    "License Grant": "Rights we are licensed",
    "Audit Rights": "Checking their records",
    "Cap On Liability": "Most they can owe us",
    "Liquidated Damages": "Set fine for breach",
    "Warranty Duration": "How long the warranty runs",
    "Insurance": "Cover they must buy",
    "Renewal Term": "Renews on its own",
    "Expiration Date": "When the term is up",
    "Rofr/Rofo/Rofn": "First chance to buy",
    "Source Code Escrow": "Code kept in trust",
    "Post-Termination Services": "Help after we part ways",
}


def load(name):
    """The records of "contracts", "ndas" or "terms", and their checklist with its descriptions."""
    with lzma.open(ROOT / f"review/{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return records, json.loads((ROOT / "review/checklists.json").read_text("utf-8"))[name]


def unmarked(records):
    return [{"id": f"d{i}", "text": record["text"]} for i, record in enumerate(records)]


def quoted_marks(document, quotes):
    """A folder's labels quote the opening of each passage."""
    patterns = (r"\W+".join(re.findall(r"\w+", quote)) for quote in quotes)
    found = filter(None, (re.search(pattern, document.text) for pattern in patterns))
    return [[at.start(), at.start() + REACH] for at in found]


def shows(span, marks):
    return any(min(span[1], span[0] + SHOWN, end) > max(span[0], start) for start, end in marks)


def f1(cells):
    """`cells` are pairs of the span that is shown, or None for "missing", and the marks."""
    n = Counter()
    for span, marks in cells:
        n.update(present=bool(marks), covered=bool(span), found=bool(span) and shows(span, marks))
    return 200 * n["found"] / (n["present"] + n["covered"])


def marked_cells(result, records, names, skip=0):
    """Each cell of a review with its marks. `names` are the marks' names for its topics."""
    return [
        (topic.coverage[f"d{i}"], records[i]["topics"][name])
        for topic, name in zip(result.topics, names, strict=True)
        for i in range(skip, len(records))
    ]


def review_f1(cells):
    return f1((cell.evidence and cell.evidence[0].span, marks) for cell, marks in cells)


def is_right(cell, marks):
    return shows(cell.evidence[0].span, marks) if cell.evidence else not marks


def figures(cells):
    """Those that `FIGURES` names, of pairs of a cell and its marks."""
    judged = [(cell, is_right(cell, marks)) for cell, marks in cells]
    sure = [(cell, right) for cell, right in judged if not cell.doubtful]
    shares = (
        mean(right for _, right in judged),
        mean(cell.confidence for cell, _ in judged),
        1 - len(sure) / len(judged),
        mean(right for _, right in sure),
        mean([right for cell, right in sure if cell.verdict == "missing"] or [float("nan")]),
    )
    return [review_f1(cells), *(100.0 * share for share in shares)]


def as_corrections(records, names):
    """As a reviewer gives them: one passage for each topic, or none."""
    corrections = []
    for i, record in enumerate(records):
        for name in names:
            correction = {"document": f"d{i}", "topic": name, "verdict": "missing"}
            if marks := record["topics"][name]:
                correction |= {"verdict": "covered", "quote": record["text"][slice(*marks[0])]}
            corrections.append(correction)
    return corrections
