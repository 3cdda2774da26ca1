"""Rows that `align` found in the whole folders, with model-labelled evidence, as episodes.

Line n of `labels/rows` lists those of folder n: topics, subtopics, unmatched passages and the
clauses of a template. A row was `asked` of the documents that have no extent of it. Its marks are
[document, start, end], or null where it is no subject that a reader would want.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from topicalign.alignment.findings import Name
from topicalign.alignment.wording import lesson_from
from topicalign.checklists.topic import ListedTopic
from topicalign.review.model import load_model
from topicalign.review.passages import Passages
from topicalign.review.pieces import PieceVectors
from topicalign.review.queries import prepare
from training.rerank.episodes import Episode, excerpt, read
from training.rerank.folders import LABELS, Folder, Marks, marks_in

_ASKED_OF_STRANGERS = 6  # rows of a folder
_STRANGERS_PASSAGES = (1, 2, 4, 10, 30, 100)


def labelled_rows() -> list[list[dict]]:
    lines = map(json.loads, (LABELS / "rows.jsonl").read_bytes().splitlines())
    return [[row for row in rows if row["marks"] is not None] for rows in lines]


def row_episodes(
    folder: Folder, rows: Sequence[dict], pieces: PieceVectors, is_quick: bool = False
) -> Iterator[Episode]:
    for at, passages in enumerate(folder.passages):
        for source, has_extents in (("gaps", True), ("subtopics", False)):
            if asked := [r for r in rows if r["has_extents"] == has_extents and at in r["asked"]]:
                spans = ([(a, b, "relevant") for d, a, b in r["marks"] if d == at] for r in asked)
                marks = [marks_in(own, passages) for own in spans]
                yield _episode(
                    f"{source} {folder.origin}", passages, asked, marks, pieces, is_quick
                )


def stranger_episodes(
    folder: Folder,
    rows: Sequence[dict],
    others: Sequence[Folder],
    pieces: PieceVectors,
    rng: random.Random,
    is_quick: bool = False,
) -> Iterator[Episode]:
    """An article has none of the rows of contracts or rules, nor have those an article's."""
    is_prose = folder.corpus in ("articles", "papers")
    unrelated = [f for f in others if f.corpus == (None if is_prose else "articles")]
    if rows and unrelated:
        asked, whole = rng.choices(rows, k=_ASKED_OF_STRANGERS), rng.choice(unrelated).passages[0]
        passages = excerpt(whole, 0, min(rng.choice(_STRANGERS_PASSAGES), len(whole)))
        yield _episode("strangers", passages, asked, [Marks({}, [])] * len(asked), pieces, is_quick)


def _episode(
    source: str,
    passages: Passages,
    rows: Sequence[dict],
    marks: list[Marks],
    pieces: PieceVectors,
    is_quick: bool,
) -> Episode:
    names = [Name(row["label"], words=row["words"], support=tuple(row["support"])) for row in rows]
    lessons = [lesson_from(n, row["has_extents"]) for n, row in zip(names, rows, strict=True)]
    topics = [ListedTopic(name.label) for name in names]
    queries = prepare(topics, lessons, "en", load_model(), is_quick=is_quick)
    return Episode(source, read(passages, pieces), replace(queries, pieces=pieces), marks)
