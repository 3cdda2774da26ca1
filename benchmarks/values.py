"""How often does `review` give the value that CUAD's lawyers wrote down?

Only the values that the corpus states are scored, on contracts that no fit has seen. A month
counts as 30 days. The topics are asked for by the corpus's names, by the built-in checklist, and
by other model-written names.
"""

import re
from collections import Counter

from corpora import load_marked
from measuring import print_table

import topicalign as ta
from topicalign.checklists.builtin import builtin_checklist
from topicalign.documents.given import as_document

# The corpus's name, the kind, the built-in topic, and another name.
TOPICS = [
    ("Governing Law", "place", "Governing law", "Whose law applies"),
    ("Renewal Term", "duration", "Renewal term", "Length of each rollover"),
    (
        "Notice Period To Terminate Renewal",
        "duration",
        "Notice to stop renewal",
        "Time to opt out of renewing",
    ),
    ("Agreement Date", "date", "Agreement date", "When it was signed"),
]
DAYS = {"D": 1, "W": 7, "M": 30, "Y": 360}


def meaning(normal):
    if duration := re.fullmatch(r"P(\d+)([DWMY])", normal):
        return int(duration[1]) * DAYS[duration[2]]
    return normal.removesuffix(" and Wales")


def outcomes(review, label, records, marked_name):
    counts = Counter()
    for record in records:
        if truth := record["values"].get(marked_name):
            value = review.cell(label, record["id"]).value
            is_right = value and meaning(value.normal) == meaning(truth)
            counts["right" if is_right else "wrong" if value else "none"] += 1
    return [counts.total(), *(100 * counts[k] / counts.total() for k in ("right", "wrong", "none"))]


def main():
    records = load_marked("contracts")
    documents = [as_document(record["text"], id=record["id"]) for record in records]
    builtin = {topic.name: topic for topic in builtin_checklist("commercial").topics}
    checklists = {
        "corpus's names": {name: {"answer": kind} for name, kind, _, _ in TOPICS},
        "built-in": [builtin[name] for _, _, name, _ in TOPICS],
        "other names": {name: {"answer": kind} for _, kind, _, name in TOPICS},
    }
    rows = []
    for wording, checklist in checklists.items():
        review = ta.review(documents, checklist)
        for topic, (marked_name, *_) in zip(review.topics, TOPICS, strict=True):
            rows.append(
                [wording, topic.label, *outcomes(review, topic.label, records, marked_name)]
            )
    print_table(["Asked by", "Topic", "Values", "Right, %", "Wrong, %", "None, %"], rows, digits=0)


if __name__ == "__main__":
    main()
