"""The training corpora, as documents. Nothing here reads a corpus that is used for measuring."""

import json
import lzma
import os
import pickle
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import topicalign as ta
from topicalign.documents.given import as_document
from training.gold import ROOT as CORPORA

ROOT = Path(__file__).resolve().parent.parent
# Parsed documents and half-way results. Delete it after a change to the readers.
WORK = Path(os.environ.get("TOPICALIGN_TRAINING_CACHE", ROOT / "training/cache"))

LABELLED = ("contracts-labelled", "ndas-labelled")
LEGAL = (*LABELLED, "agreements", "policies")
GENERAL = ("articles", "papers")
MARKDOWN = ("policies", *GENERAL)


@dataclass(frozen=True)
class Example:
    """`marks` gives each labelled topic's spans, none meaning that the topic is absent."""

    kind: str
    document: ta.Document
    marks: dict[str, list[list[int]]]


def records(corpus: str) -> list[dict]:
    with lzma.open(CORPORA / f"training/{corpus}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def examples(corpus: str) -> list[Example]:
    """The corpus's English documents, as `topicalign.read` gives them."""

    def read() -> list[Example]:
        found = (_example(record, corpus in MARKDOWN) for record in records(corpus))
        return [example for example in found if example.document.language == "en"]

    return kept(corpus, read)


def _example(record: dict, is_markdown: bool) -> Example:
    document = replace(read_text(record["text"], is_markdown), id=record["id"])
    return Example(record["kind"], document, record.get("topics", {}))


def read_text(text: str, is_markdown: bool) -> ta.Document:
    if not is_markdown:
        return as_document(text)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "document.md")
        path.write_text(text, encoding="utf-8")
        return ta.read(path)[0]


def kept(name: str, make: Callable[[], Any]) -> Any:
    """What `make` gives, from the cache if an earlier run left it there."""
    cached = WORK / f"{name}.pickle"
    if not cached.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        partial = cached.with_suffix(f".{os.getpid()}")
        partial.write_bytes(pickle.dumps(make()))
        partial.replace(cached)
    return pickle.loads(cached.read_bytes())


def documents_to_tune_on(*names: str) -> list[ta.Document]:
    return [e.document for corpus in names for e in examples(corpus) if not held_out(e)]


def held_out(example: Example) -> bool:
    """No vectors are tuned on one document in five, so that later fits meet unseen text."""
    return zlib.crc32(example.document.id.encode()) % 5 == 0
