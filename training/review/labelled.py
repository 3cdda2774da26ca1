"""Documents whose passages are marked for topics, by people or by labelling functions."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

import topicalign as ta
from topicalign.documents.given import as_document
from topicalign.review.passages import Passages, find_passages
from training import corpora
from training.sections import folded
from training.wordings import common_topics, marked_topics

FOLDS = 4
_LONGEST_UNLABELLED = 120_000
_OPENING = 2  # the passages under a heading that are taken to state its subject


@dataclass(frozen=True)
class Labelled:
    """`right` gives each topic's marked passages, and `typical` those worth learning from.

    A topic that is `present` may have no such passage, if only a heading was marked.
    """

    source: str
    kind: str
    document: ta.Document
    passages: Passages
    right: dict[str, np.ndarray]
    typical: dict[str, np.ndarray]
    present: set[str]
    held_out: bool

    @property
    def fold(self) -> int:
        return fold_of(self.document.id)


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode()) // 5 % FOLDS  # apart from `corpora.held_out`


def labelled_documents() -> list[Labelled]:
    ndas = corpora.examples("ndas-labelled")
    found = [
        *(with_marks("contracts", e) for e in corpora.examples("contracts-labelled")),
        *(with_marks("ndas", e) for e in ndas),
        *(with_marks("nda excerpts", e) for e in _nda_excerpts(ndas)),
    ]
    for corpus in ("agreements", "policies"):
        usual = (e for e in corpora.examples(corpus) if len(e.document.text) < _LONGEST_UNLABELLED)
        found += [with_marks(corpus, example) for example in usual]
    topics = common_topics()
    return [_with_common_topics(each, topics) for each in found if len(each.passages)]


def with_marks(source: str, example: corpora.Example) -> Labelled:
    passages = find_passages(example.document)
    starts, ends = np.array(passages.spans, int).reshape(-1, 2).T
    leads_in = np.array([text.endswith(":") for text in passages.texts[: len(passages)]], bool)
    right, typical = {}, {}
    for topic, spans in example.marks.items():
        overlap = np.zeros(len(passages), int)
        for start, end in spans:
            overlap += (np.minimum(ends, end) - np.maximum(starts, start)).clip(0)
        right[topic] = np.flatnonzero(overlap)
        solid = overlap >= min(40, overlap.max(initial=0) or 1)
        typical[topic] = np.flatnonzero(solid & ~leads_in if (solid & ~leads_in).any() else solid)
    present = {topic for topic, spans in example.marks.items() if spans}
    held_out = corpora.held_out(example)
    return Labelled(
        source, example.kind, example.document, passages, right, typical, present, held_out
    )


def _nda_excerpts(whole: list[corpora.Example]) -> Iterator[corpora.Example]:
    """The marked passages of each NDA that we lack in full, put together as a document."""
    order = list(whole[0].marks)
    groups: list[list[dict]] = []
    for record in corpora.records("nda-passages"):
        if not groups or order.index(record["topic"]) <= order.index(groups[-1][-1]["topic"]):
            groups.append([])
        groups[-1].append(record)
    for number, group in enumerate(groups):
        lines = {r["topic"]: [s.strip() for s in r["text"].split("\n") if s.strip()] for r in group}
        distinct = list(dict.fromkeys(line for own in lines.values() for line in own))
        if any(all(line in e.document.text for line in distinct) for e in whole):
            continue
        starts = dict(
            zip(distinct, accumulate((len(s) + 2 for s in distinct), initial=0), strict=False)
        )
        marks = {t: [[starts[s], starts[s] + len(s)] for s in lines.get(t, ())] for t in order}
        document = as_document("\n\n".join(distinct), id=f"excerpts {number}", language="en")
        yield corpora.Example("NDA", document, marks)


def _with_common_topics(labelled: Labelled, topics: dict[str, dict]) -> Labelled:
    if labelled.source == "nda excerpts":
        return labelled
    passages = labelled.passages
    lines = [" ".join(text.lower().split()) for text in passages.texts[: len(passages)]]
    text, starts = "\n".join(lines), list(accumulate((len(s) + 1 for s in lines), initial=0))
    titles = {at: folded(passages.texts[at]) for at in set(passages.heading.tolist())}
    right, typical = dict(labelled.right), dict(labelled.typical)
    for name, topic in topics.items():
        if name in marked_topics() and labelled.source != "agreements":
            continue
        matches = (match for pattern in topic["text"] for match in re.finditer(pattern, text))
        worded = {bisect_right(starts, match.start()) - 1 for match in matches}
        pattern = re.compile(topic["heading"])
        under = [
            np.flatnonzero(passages.heading == at) for at, t in titles.items() if pattern.search(t)
        ]
        openings = {at for rows in under for at in rows[:_OPENING].tolist()}
        headed = {at for rows in under for at in rows.tolist()}
        right[name] = np.array(sorted(worded | headed), int)
        # Where both signs agree, the mark is surest.
        typical[name] = np.array(sorted(worded & headed or worded | openings), int)
    present = labelled.present | {name for name in topics if len(right.get(name, ()))}
    return replace(labelled, right=right, typical=typical, present=present)


def recall_of_functions(documents: list[Labelled]) -> float:
    """The share of a topic's contracts in which they find it, where people marked it too."""
    topics = {name: topic for name, topic in common_topics().items() if name in marked_topics()}
    found = []
    for marked in (d for d in documents if d.source == "contracts"):
        blank = replace(marked, source="agreements", right={}, typical={}, present=set())
        present = _with_common_topics(blank, topics).present
        found += [name in present for name in marked.present & topics.keys()]
    return float(np.mean(found))
