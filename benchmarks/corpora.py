"""The labelled corpora that benchmarks read. Set TOPICALIGN_CORPORA to move them."""

import json
import lzma
import os
from pathlib import Path

ROOT = Path(os.environ.get("TOPICALIGN_CORPORA", Path(__file__).parents[2] / "shared/corpora"))

# How many documents of each corpus are scored.
SINGLE = {
    "single/choi-3-11": 100,
    "single/wiki50": 50,
    "single/clinical": 50,
    "aligned/cities": 40,
    "aligned/elements": 60,
    "single/lectures": 10,
}
ALIGNED = {
    "aligned/cities": 40,
    "aligned/elements": 60,
    "aligned/cancer": 20,
    "aligned/infections": 48,
    "aligned/genetics": 100,
    "aligned/neurology": 100,
    "aligned/privacy": 50,
    "aligned/manpages-en": 60,
}


def load(name, first=None):
    with (ROOT / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines][:first]


def unlabelled(records, paragraphs=False):
    keys = ("sentences", "paragraph_starts", "headings") if paragraphs else ("sentences",)
    return [
        {"id": f"d{i}"} | {key: record[key] for key in keys if key in record}
        for i, record in enumerate(records)
    ]


def raw_text(record):
    return " ".join(record["sentences"])


def gold_labels(record):
    """One label a sentence."""
    return [s["label"] for s in record["segments"] for _ in range(s["start"], s["end"])]


def load_marked(name):
    """Whole documents with people's marks: "contracts", "ndas" or "terms"."""
    with lzma.open(ROOT / f"review/{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
