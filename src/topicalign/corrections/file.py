"""Files of corrections: reading them, writing them, and never writing over the only copy."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from topicalign.atomic import replacing
from topicalign.corrections.fields import Entry, parse
from topicalign.corrections.merging import lacking
from topicalign.corrections.record import Correction
from topicalign.documents.decoding import decode, read_bytes
from topicalign.documents.refusals import ContentError, blamed_on
from topicalign.errors import OptionError, UnreadableError
from topicalign.text.json_lines import json_line

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # the second is an .xls or a locked workbook
_OBJECT_START = re.compile(r"\s*\{\s*\S")
_FIRST_KEY = re.compile(r'\s*\{\s*"(?:format"\s*:\s*"?[\d.]+"?\s*,\s*")?(\w+)"')
_HEAD = 65_536


def read_entries(path: Path) -> list[Entry]:
    """Those of a corrections file, which is JSON Lines, or of a workbook."""
    name = path.as_posix()
    with blamed_on(name), path.open("rb") as stream:
        data = read_bytes(stream)
        if not data.startswith((_ZIP, _OLE)):
            return list(line_entries(data, name))
        from topicalign.corrections.workbook import workbook_entries

        return workbook_entries(data, name)


def line_entries(data: bytes, name: str) -> Iterator[Entry]:
    lines = decode(data, name).split("\n") if data else []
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


def write_corrections(corrections: Sequence[Correction], path: str | os.PathLike[str]) -> None:
    spare_corrections(path, corrections)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{json_line(correction.to_dict())}\n" for correction in corrections)


def spare_corrections(path: str | os.PathLike[str], held: Sequence[Correction] = ()) -> int:
    """Refuse to replace a file that has, or may have, corrections other than those `held`.

    Return how many it has.
    """
    file = Path(path)
    try:
        if not (file.is_file() and _may_hold_corrections(file)):
            return 0
        parsed = [parse(entry) for entry in read_entries(file)]
    except (OSError, UnreadableError) as error:
        cause = error.cause if isinstance(error, UnreadableError) else f"{error.strerror}."
        raise OptionError(
            f"{file.as_posix()!r} may hold corrections, and cannot be read, so it is not replaced. "
            f"Write to another name. The cause: {cause}"
        ) from error
    sound = [each for each in parsed if isinstance(each, Correction)]
    if lost := len(parsed) - len(sound) + len(lacking(sound, held)):
        raise OptionError(
            f"{file.as_posix()!r} holds corrections, and {lost:,} of them would be lost. "
            "Write to another name. Only a workbook or a corrections file that keeps them all may "
            "take its place: for that, give them to the run as its corrections."
        )
    return len(parsed)


def _may_hold_corrections(path: Path) -> bool:
    with path.open("rb") as stream:
        head = stream.read(_HEAD)
        if head.startswith(_ZIP):
            return _is_form(stream)
    # Without its zero bytes, the ASCII of UTF-16 reads as that of UTF-8.
    lines = head.replace(b"\0", b"").decode("ascii", errors="ignore").splitlines()
    keys = {found[1] for found in map(_FIRST_KEY.match, lines) if found}
    has_fields = any('"verdict"' in line or '"topic"' in line for line in lines)
    return head.startswith(_OLE) or (has_fields and bool(keys & Correction.__annotations__.keys()))


def _is_form(stream: IO[bytes]) -> bool:
    """Whether a zip is a workbook with a reviewer's columns, or one too damaged to tell."""
    from topicalign.corrections.workbook import REVIEWER_COLUMNS
    from topicalign.documents.spreadsheet import read_sheets

    with suppress(BadZipFile, ContentError), ZipFile(stream) as archive:
        if {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist()):
            return False
        stream.seek(0)
        marks = {*REVIEWER_COLUMNS.values(), "topicalign review"}
        rows = (row for sheet in read_sheets(read_bytes(stream)) for row in sheet.rows.values())
        return any(not marks.isdisjoint(row) for row in rows)
    return True
