"""Similarity that the user gives: a function of two terms, or a thesaurus file."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from topicalign import progress
from topicalign.coupling.graph import Graph
from topicalign.coupling.terms import lemma_of
from topicalign.documents.decoding import read_text
from topicalign.errors import TopicAlignError, UnreadableError
from topicalign.numeric.arrays import Floats
from topicalign.text.separators import Rows, find_separator
from topicalign.text.words import find_words

SimilarityFunction = Callable[[str, str], float]

# Clustering needs about 120 bytes for each similar pair.
MAX_SIMILAR_PAIRS = 5_000_000

Entry = tuple[str, str, float]

_SEPARATORS = "\t;|, "
_LAYOUT = "Write a word, a word and a score on each line, such as: tenant,lessee,0.9"
_NUMBER = re.compile(r"[-+−]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I)


def function_similarity(
    left: Sequence[str], right: Sequence[str], function: SimilarityFunction
) -> Graph:
    """Call the function once for each left term and right term, in that order."""
    columns, values, total = [], [], 0
    for term in progress.track(left, "Comparing terms", len(left)):
        row = _checked([function(term, other) for other in right], term, right)
        columns.append(np.flatnonzero(row).astype(np.int32))
        values.append(row[columns[-1]])
        total += len(columns[-1])
        if total > MAX_SIMILAR_PAIRS:
            raise TopicAlignError(
                f"similarity is above 0 for over {MAX_SIMILAR_PAIRS:,} pairs of terms. "
                "Make it return 0 for terms that are barely alike."
            )
    rows = np.repeat(np.arange(len(left), dtype=np.int32), [len(found) for found in columns])
    return Graph.of((len(left), len(right)), rows, np.concatenate(columns), np.concatenate(values))


def _checked(answers: Sequence[object], term: str, others: Sequence[str]) -> Floats:
    if (row := _as_scores(answers)) is not None:
        return row
    at = next(i for i, answer in enumerate(answers) if _as_scores([answer]) is None)
    raise TopicAlignError(
        f"similarity({term!r}, {others[at]!r}) gave {answers[at]!r}. "
        "It must give a finite number of 0 or more, with 0 for unrelated terms."
    )


def _as_scores(answers: Sequence[object]) -> Floats | None:
    with suppress(TypeError, ValueError, OverflowError):
        row = np.fromiter(answers, np.float64, len(answers))
        if np.isfinite(row).all() and (row >= 0).all():
            return row
    return None


@dataclass(frozen=True)
class Thesaurus:
    """Scores by pair of terms, in both orders. Its words are folded as the texts' words are."""

    scores: dict[str, dict[str, float]]

    @classmethod
    def of(cls, entries: Sequence[Entry], languages: Sequence[str]) -> "Thesaurus":
        """A pair that is listed twice, or in two forms, keeps its higher score."""

        @cache
        def terms(entry: str) -> set[str]:
            words = [word for _, _, word in find_words(entry)] or [entry]
            lemmas = {lemma_of(words[-1], x, capital=entry[:1].isupper()) for x in languages}
            return {" ".join([*words[:-1], last]) for last in {words[-1], *lemmas}}

        scores: dict[str, dict[str, float]] = {}
        for first, second, score in entries:
            for a, b in product(terms(first), terms(second)):
                score_now = max(score, scores.setdefault(a, {}).get(b, 0))
                scores[a][b] = scores.setdefault(b, {})[a] = score_now
        return cls(scores)

    @property
    def phrases(self) -> set[tuple[str, ...]]:
        return {tuple(term.split()) for term in self.scores if " " in term}

    def graph(self, left: Sequence[str], right: Sequence[str]) -> Graph:
        """A term of both texts has the highest score in the file, unless the file gives it one."""
        highest = max(max(row.values()) for row in self.scores.values()) or 1.0
        column_of = {term: column for column, term in enumerate(right)}
        cells = sorted(
            (row, column_of[other], score)
            for row, term in enumerate(left)
            for other, score in ({term: highest} | self.scores.get(term, {})).items()
            if score > 0 and other in column_of
        )
        return Graph.of((len(left), len(right)), *np.array(cells).reshape(-1, 3).T)


def read_entries(path: Path) -> list[Entry]:
    """A word, a word and a score a line. Titles and a header above them are passed over."""
    text = read_text(path)
    try:
        entries = list(_entries(text, find_separator(text, _among, _SEPARATORS)))
    except (csv.Error, ValueError) as error:
        raise UnreadableError(path.as_posix(), str(error)) from None
    if not entries:
        raise UnreadableError(path.as_posix(), f"has no entries. {_LAYOUT}")
    return entries


def _among(rows: Rows) -> Rows:
    return [entry for row in rows if (entry := _entry(list(filter(None, row))))]


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and filled cells. Blank lines and comments are left out."""
    for number, line in enumerate(io.StringIO(text), 1):
        # Line by line, so that one stray quotation mark cannot swallow the entries after it.
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        cells = [cell for cell in map(str.strip, cells) if cell]
        if cells and not cells[0].startswith("#"):
            yield number, cells


def _entry(cells: list[str]) -> list[str] | None:
    """Two words and a score. The score may come first, a row number before, or remarks after."""
    kinds = "".join("n" if _NUMBER.fullmatch(cell) else "w" for cell in cells)
    if re.fullmatch("..nw*", kinds):
        return cells[:3]
    if kinds == "nwwn":
        return cells[1:]
    return [*cells[1:], cells[0]] if kinds == "nww" else None


def _entries(text: str, separator: str) -> Iterator[Entry]:
    header_width, begun = 0, False
    for number, cells in _rows(text, separator):
        if entry := _entry(cells):
            begun = True
            yield entry[0], entry[1], _score(entry[2], number)
        elif begun or header_width >= 3 or _has_score(cells):
            raise ValueError(f"line {number} is not an entry: {' '.join(cells)[:80]!r}. {_LAYOUT}")
        else:
            header_width = len(cells)


def _has_score(cells: list[str]) -> bool:
    """Whether a line above the first entry is a faulty entry, and not a title."""
    return len(cells) > 1 and any(_NUMBER.fullmatch(c) and not c.isdigit() for c in cells)


def _score(cell: str, line: int) -> float:
    score = float(cell.replace("−", "-").replace(",", "."))
    if not 0 <= score < math.inf:
        raise ValueError(
            f"line {line} has the score {cell}. A score must be a finite number of 0 or more."
        )
    return score
