"""A checklist saved from a spreadsheet: a topic a row."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile

from topicalign.checklists.columns import Columns, TableRow, find_header, lay_out
from topicalign.checklists.details import listed_topic, one_line
from topicalign.checklists.lines import without_markers
from topicalign.checklists.topic import ListedTopic
from topicalign.errors import TopicAlignError
from topicalign.text.formulas import unguarded
from topicalign.text.separators import SEPARATORS, Rows, find_separator, without_declaration


def topics_in_table(text: str, source: str, separators: str = SEPARATORS) -> list[ListedTopic]:
    separator = find_separator(text, _header, separators)
    try:
        rows = _rows(without_declaration(text), separator)
    except csv.Error as error:
        raise TopicAlignError(
            f"{source}: cannot be read as a table ({error}). Check that its quotation marks "
            "are in pairs, or save it again from a spreadsheet."
        ) from error
    return topics_in_rows(*lay_out(rows, source), source) if rows else []


def _rows(text: str, separator: str) -> list[TableRow]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    return rows_of(((reader.line_num, cells) for cells in reader), "line")


def rows_of(numbered: Iterable[tuple[int, list[str]]], noun: str) -> list[TableRow]:
    """Without empty rows and opening comments. Messages call a row by `noun` and its number."""
    rows = [TableRow(n, list(map(one_line, cells)), cells, f"{noun} {n}") for n, cells in numbered]
    filled = (row for row in rows if row.filled)
    return list(dropwhile(lambda row: row[0].startswith("# "), filled))


def _header(cells: Rows) -> Rows:
    rows = rows_of(enumerate(cells), "line")
    return [] if (at := find_header(rows)) is None else [rows[at].cells]


def topics_in_rows(rows: list[TableRow], columns: Columns, source: str) -> list[ListedTopic]:
    names = [row[columns.name] for row in rows]
    if not columns.has_header:
        names = without_markers(names)
    topics: list[ListedTopic] = []
    for name, row in zip(names, rows, strict=True):
        description = unguarded(row[columns.description])
        examples = tuple(unguarded(row[column]) for column in columns.examples if row[column])
        keys = {key: unguarded(row.unjoined[at]) for key, at in columns.keys.items() if row[at]}
        for key, unit in columns.units.items():
            if re.fullmatch(r"[\d.,\s]+", keys.get(key, "")):
                keys[key] = f"{keys[key]} {unit.removeprefix('in ')}"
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
