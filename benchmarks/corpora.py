"""The labelled corpora that benchmarks read. Set TOPICALIGN_CORPORA to move them."""

import json
import lzma
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from training.gold import ROOT as ROOT
from training.gold import SINGLE as SINGLE
from training.gold import load as load
from training.gold import unlabelled as unlabelled

# How many documents of each corpus are scored.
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


def raw_text(record):
    return " ".join(record["sentences"])


def gold_labels(record):
    """One label a sentence."""
    return [s["label"] for s in record["segments"] for _ in range(s["start"], s["end"])]


def load_marked(name):
    """Whole documents with people's marks: "contracts", "ndas" or "terms"."""
    with lzma.open(ROOT / f"review/{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
