"""How often does `review` give the right value, on contracts that no fit has seen?

Places, periods and dates are those that CUAD's lawyers wrote down. A month counts as 30 days. They
are asked for by the corpus's names, and with `--wordings` also by the built-in checklist and by
other model-written names. Amounts and percentages are model-labelled, in value_labels.csv: any of
a contract's labels is right, and `plain` is "no" for a margin, a step or the end of a range.
"""

import csv
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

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


def labelled_values():
    """For each topic and document, whether each right value is stated plainly."""
    labels = defaultdict(lambda: defaultdict(dict))
    with Path(__file__).with_name("value_labels.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            labels[row["topic"]][row["document"]][row["normal"]] = row["plain"] == "yes"
    return labels


def outcomes(row, truths):
    counts = Counter()
    for document, rights in truths.items():
        cell = row.coverage[document]
        plain = {meaning(normal): is_plain for normal, is_plain in rights.items()}
        is_plain = plain.get(meaning(cell.value.normal)) if cell.value else None
        counts["none" if not cell.value else "wrong" if is_plain is None else "right"] += 1
        # With no rule, a cell has a reason only if its value gave the doubt.
        counts["doubted"] += bool(is_plain and cell.reason)
        counts["unseen"] += bool(cell.value and not is_plain and not cell.doubtful)
    shares = (100 * counts[key] / len(truths) for key in ("right", "wrong", "none"))
    return [row.label, len(truths), *shares, counts["doubted"], counts["unseen"]]


def main():
    records = load_marked("contracts")
    documents = [as_document(record["text"], id=record["id"]) for record in records]
    builtin = {topic.name: topic for topic in builtin_checklist("commercial").topics}
    checklists = {"corpus's names": {name: {"answer": kind} for name, kind, _, _ in TOPICS}}
    if "--wordings" in sys.argv:
        checklists["built-in"] = [builtin[name] for _, _, name, _ in TOPICS]
        checklists["other names"] = {name: {"answer": kind} for _, kind, _, name in TOPICS}
    rows = []
    for wording, checklist in checklists.items():
        for row, (name, *_) in zip(ta.review(documents, checklist).topics, TOPICS, strict=True):
            truths = {r["id"]: {r["values"][name]: True} for r in records if r["values"].get(name)}
            rows.append([wording, *outcomes(row, truths)])
    for name, truths in labelled_values().items():
        kind = "percent" if "%" in next(iter(next(iter(truths.values())))) else "amount"
        having = [document for document in documents if document.id in truths]
        (row,) = ta.review(having, {name: {"answer": kind}}).topics
        rows.append(["model-labelled", *outcomes(row, truths)])
    columns = ["Asked by", "Topic", "Values", "Right, %", "Wrong, %", "None, %"]
    print_table(
        [*columns, "Right but doubted", "Wrong or not plain, with no doubt"], rows, digits=0
    )


if __name__ == "__main__":
    main()
