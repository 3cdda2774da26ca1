"""Writes topics as a checklist file that reads back the same."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import tomli_w

from topicalign.atomic import replacing
from topicalign.checklists.lines import as_line
from topicalign.checklists.questions import answer_asked
from topicalign.checklists.topic import REVIEW_KEYS, ListedTopic
from topicalign.errors import OptionError
from topicalign.text.formulas import as_csv, guarded

_SUFFIXES = (".toml", ".csv", ".txt", ".xlsx")
_SEAL = b"# topicalign replaces this file only while it is unedited: "
_FEWEST_EXAMPLE_COLUMNS = 3
_COLUMN_WIDTHS = {"name": 32, "description": 60, "example": 60}
_NARROW_COLUMN = 16


def check_checklist_path(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise OptionError(
            f"{Path(path).as_posix()}: a checklist's name ends in one of {', '.join(_SUFFIXES)}."
        )


def write_topics(topics: Sequence[ListedTopic], path: str | os.PathLike[str], note: str) -> None:
    """In the form that the suffix says. `note` heads a TOML file, as a comment.

    A .txt file has the names alone, unless a topic has keys for `review`: it is then a table.
    """
    check_checklist_path(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        data = _as_workbook(_rows(topics))
    elif suffix == ".toml":
        tables = tomli_w.dumps({topic.name: toml_table(topic) for topic in topics})
        data = _sealed(_encoded(f"# {note}\n\n{tables}"))
    elif suffix == ".csv" or any(map(_details, topics)):
        data = as_csv(_rows(topics), "," if suffix == ".csv" else "\t")
    else:
        data = _encoded("".join(f"{as_line(topic.name)}\n" for topic in topics))
    with replacing(path) as draft:
        draft.write_bytes(data)


def _sealed(toml: bytes) -> bytes:
    return b"%s\n%s%08x\n" % (toml, _SEAL, crc32(toml))


def is_unedited_toml(data: bytes) -> bool:
    """Whether it is as it was written, but perhaps for its line ends."""
    data = data.replace(b"\r\n", b"\n")
    return data == _sealed(data.rpartition(b"\n" + _SEAL)[0])


def _details(topic: ListedTopic) -> dict[str, Any]:
    """A question would be given its kind of answer again, were "none" not written."""
    is_opted_out = topic.answer is None and answer_asked(topic.name)
    return topic.review_details() | ({"answer": "none"} if is_opted_out else {})


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", errors="replace")


def toml_table(topic: ListedTopic) -> dict[str, Any]:
    group = {"group": topic.group} if topic.group else {}
    return group | {"description": topic.description, "examples": topic.examples} | _details(topic)


def _rows(topics: Sequence[ListedTopic]) -> list[list[str]]:
    keys = REVIEW_KEYS if any(map(_details, topics)) else ()
    examples = max(_FEWEST_EXAMPLE_COLUMNS, *(len(topic.examples) for topic in topics))
    rows = [["name", "group", "description", *keys, *(f"example {n + 1}" for n in range(examples))]]
    for topic in topics:
        details = map(_cell, map(_details(topic).get, keys))
        cells = [topic.name, topic.group or "", topic.description, *details, *topic.examples]
        rows.append([*map(guarded, cells), *[""] * (examples - len(topic.examples))])
    return rows


def _cell(value: tuple[str, ...] | str | bool | None) -> str:
    if isinstance(value, tuple):
        # Without a semicolon, commas would part the items.
        return "; ".join(value) + ";" * (len(value) == 1 and "," in value[0])
    return "yes" if value is True else value or ""


def _as_workbook(rows: list[list[str]]) -> bytes:
    from xlsxwriter import Workbook

    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Checklist")
        # As text, a limit typed as 5% or 03/04/2026 stays as it was typed.
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        bold = book.add_format({"bold": True})
        for column, title in enumerate(rows[0]):
            width = _COLUMN_WIDTHS.get(title.split()[0], _NARROW_COLUMN)
            sheet.set_column(column, column, width, text)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(
                        number, column, _encoded(cell).decode(), text if number else bold
                    )
        sheet.freeze_panes(1, 1)
    return data.getvalue()
