"""A checklist saved from a spreadsheet: a topic a row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile

from topicalign.checklists.columns import Columns, Row, find_header, lay_out
from topicalign.checklists.details import listed_topic, one_line
from topicalign.checklists.lines import without_markers
from topicalign.checklists.topic import ListedTopic
from topicalign.errors import TopicAlignError
from topicalign.text.formulas import unguarded

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\0"
_SAMPLE_CHARACTERS = 100_000


def topics_in_table(text: str, source: str, separators: str = _SEPARATORS) -> list[ListedTopic]:
    if declared := re.match(r'"?sep=([,;\t|])"?\n', text):
        text, separators = text[declared.end() - 1 :], declared[1]
    separator = _separator(text[:_SAMPLE_CHARACTERS], separators)
    try:
        rows = _rows(text, separator, strict=True)
    except csv.Error as error:
        raise TopicAlignError(
            f"{source}: cannot be read as a table ({error}). Check that its quotation marks "
            "are in pairs, or save it again from a spreadsheet."
        ) from error
    return topics_in_rows(*lay_out(rows, source), source) if rows else []


def _rows(text: str, separator: str, *, strict: bool = False) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    return rows_of(((reader.line_num, cells) for cells in reader), "line")


def rows_of(numbered: Iterable[tuple[int, list[str]]], noun: str) -> list[Row]:
    """Without empty rows and opening comments. Messages call a row by `noun` and its number."""
    rows = [Row(n, list(map(one_line, cells)), cells, f"{noun} {n}") for n, cells in numbered]
    filled = (row for row in rows if row.filled)
    return list(dropwhile(lambda row: row[0].startswith("# "), filled))


def _separator(text: str, candidates: str) -> str:
    """The one that reveals a header, or else that cuts the most rows to one width."""

    def fit(separator: str) -> tuple[int, int, bool]:
        rows = _rows(text, separator)
        header = find_header(rows)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        # In prose a space follows each comma, and in a table it seldom does.
        is_tight = separator == "\t" or text.count(separator) > text.count(f"{separator} ")
        if header is not None:
            return len(rows[header].cells), 0, is_tight
        is_table = is_tight or 2 * widths.total() > len(rows)
        return 0, max(widths.values(), default=0) * is_table, is_tight

    fits = {separator: fit(separator) for separator in candidates}
    best = max(fits, key=fits.__getitem__)
    header_width, even_rows, _ = fits[best]
    return best if header_width > 1 or even_rows >= 1 else _NO_SEPARATOR


def topics_in_rows(rows: list[Row], columns: Columns, source: str) -> list[ListedTopic]:
    names = [row[columns.name] for row in rows]
    if not columns.has_header:
        names = without_markers(names)
    topics: list[ListedTopic] = []
    for name, row in zip(names, rows, strict=True):
        description = unguarded(row[columns.description])
        examples = tuple(unguarded(row[column]) for column in columns.examples if row[column])
        keys = {key: unguarded(row.unjoined[at]) for key, at in columns.keys.items() if row[at]}
        if name:
            details = keys | {
                "description": description,
                "examples": examples,
                "group": unguarded(row[columns.group]),
            }
            topics.append(listed_topic(unguarded(name), details, f"{source}, {row.place}"))
        elif description or keys or (examples and not topics):
            raise TopicAlignError(
                f"{source}, {row.place}: the topic has no name. Name it, or delete its row."
            )
        elif examples:
            topics[-1] = replace(topics[-1], examples=topics[-1].examples + examples)
    return topics
