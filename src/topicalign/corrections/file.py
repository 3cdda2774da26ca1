"""The corrections file: JSON Lines, a correction a line, each with its format's number."""

import json
import os
import re
from collections.abc import Iterable, Iterator

from topicalign.atomic import replacing
from topicalign.corrections.fields import Entry
from topicalign.corrections.record import Correction
from topicalign.documents.decoding import decode
from topicalign.documents.refusals import ContentError
from topicalign.text.json_lines import json_line

_OBJECT_START = re.compile(r"\s*\{\s*\S")


def file_entries(data: bytes, name: str) -> Iterator[Entry]:
    lines = decode(data).split("\n") if data else []
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if filled and not any(_OBJECT_START.match(line) for _, line in filled):
        raise ContentError(
            "is not a corrections file, which has one JSON object a line. "
            "Give the file that the page saved, or a review's workbook."
        )
    for number, line in filled:
        yield Entry(f"{name}, line {number}", _fields(line))


def _fields(line: str) -> dict[str, object] | str:
    try:
        fields = json.loads(line)
    except (RecursionError, ValueError) as error:
        return f"is not valid JSON ({getattr(error, 'msg', error)}). Repair or remove the line."
    return fields if isinstance(fields, dict) else "is not a JSON object. Put one on each line."


def write_corrections(corrections: Iterable[Correction], path: str | os.PathLike[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{json_line(correction.to_dict())}\n" for correction in corrections)
