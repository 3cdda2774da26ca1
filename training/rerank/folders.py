"""Folders of documents of one kind, with model-written queries and model-labelled evidence.

A line of `labels/part-*` is a folder of three excerpts. One of `labels/whole` has four or five
whole documents, and its first queries are the `subjects` that a reader would want as rows.

Real documents are given by corpus, id and span, with none of their text; model-written ones, of
other kinds, stand whole. A query's marks are [document, start, end, label], the most telling first.
The label is yes, no, relevant, or near for a passage that looks right and is not. A document with
no evidence lacks the topic.
"""

import json
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import topicalign as ta
from topicalign.review.passages import Passages, find_passages
from training import corpora

LABELS = Path(__file__).parent / "labels"
_LEFT_OUT = 4  # one model-written kind in this many
_REAL_KINDS_LEFT_OUT = (
    "retirement", "Developer Terms", "Copyright Claims Policy", "Acceptable Use Policy",
    "Law Enforcement Guidelines", "Ad Publishing Policy", "Endorsement", "Franchise",
    "Architecture", "Business", "Dinosaurs", "USA Presidents", "Storms",
)  # fmt: skip


@dataclass(frozen=True)
class Marks:
    """One query in one document. `evidence` maps passages to their labels, the best first."""

    evidence: dict[int, str]
    near_misses: list[int]


@dataclass(frozen=True)
class Folder:
    """`marks` has a row a query and a column a document."""

    kind: str
    corpus: str | None
    documents: list[ta.Document]
    passages: list[Passages]
    queries: list[str]
    marks: list[list[Marks]]
    subjects: int = 0

    @property
    def is_real(self) -> bool:
        return self.corpus is not None

    @property
    def origin(self) -> str:
        return "real" if self.is_real else "written"

    @property
    def is_left_out(self) -> bool:
        """The cross-encoder never sees these kinds, so that they can calibrate it."""
        if self.is_real:
            return self.kind in _REAL_KINDS_LEFT_OUT
        return zlib.crc32(self.kind.encode()) % _LEFT_OUT == 0


def parts() -> list[Path]:
    return sorted(LABELS.glob("part-*.jsonl"))


def whole_folders() -> list[Folder]:
    """Neither the cross-encoder nor its vectors are tuned on these."""
    return load_folders(LABELS / "whole.jsonl")


def load_folders(part: Path) -> list[Folder]:
    def load() -> list[Folder]:
        return [_folder(json.loads(line)) for line in part.read_bytes().splitlines()]

    return corpora.kept(f"rerank-{part.stem}", load)


@cache
def _texts(corpus: str) -> dict[str, str]:
    return {record["id"]: record["text"] for record in corpora.records(corpus)}


def _folder(record: dict) -> Folder:
    corpus, documents, offsets = record.get("corpus"), [], []
    for each in record["documents"]:
        text = _texts(corpus)[each["id"]][slice(*each["span"])] if corpus else each["text"]
        documents.append(corpora.read_text(text, corpus in (None, *corpora.MARKDOWN)))
        offsets.append(each["span"][0] if corpus else 0)
    passages = list(map(find_passages, documents))
    marks = [
        [
            marks_in([(a - offset, b - offset, label) for at, a, b, label in own if at == n], found)
            for n, (offset, found) in enumerate(zip(offsets, passages, strict=True))
        ]
        for own in record["queries"].values()
    ]
    queries, subjects = list(record["queries"]), record.get("subjects", 0)
    return Folder(record["kind"], corpus, documents, passages, queries, marks, subjects)


def marks_in(spans: list[tuple[int, int, str]], passages: Passages) -> Marks:
    evidence, near_misses = {}, []
    for start, end, label in spans:
        for row, (first, last) in enumerate(passages.spans):
            if 2 * (min(end, last) - max(start, first)) > min(end - start, last - first):
                if label == "near":
                    near_misses.append(row)
                else:
                    evidence.setdefault(row, label)
    return Marks(evidence, [row for row in near_misses if row not in evidence])
