"""The corpora whose sentences are labelled with their segments. Benchmarks read them too."""

import json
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


def load(name, first=None):
    with (ROOT / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines][:first]


def unlabelled(records, paragraphs=False):
    keys = ("sentences", "paragraph_starts", "headings") if paragraphs else ("sentences",)
    return [
        {"id": f"d{i}"} | {key: record[key] for key in keys if key in record}
        for i, record in enumerate(records)
    ]
