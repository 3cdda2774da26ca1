"""JSON Lines, and JSON that is a list of objects."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import IO, Any

from topicalign.documents.decoding import charset_of, decode, decode_lines, read_bytes
from topicalign.documents.refusals import ContentError
from topicalign.documents.tables.columns import Columns, Row

_SURROGATE = re.compile("[\ud800-\udfff]")


def jsonl_rows(stream: IO[bytes], name: str, _: Columns) -> Iterator[Row]:
    lines = decode_lines(stream, name)
    first = next(lines, "")
    if first.strip() in ("[", "{"):
        raise ContentError("is one JSON value, not one object a line. Rename it to end in .json.")
    yield from _json_lines(chain([first], lines))


def json_rows(stream: IO[bytes], name: str, _: Columns) -> Iterator[Row]:
    text = decode(read_bytes(stream), name, charset_of(stream))
    if _is_json_record(text.partition("\n")[0]):
        yield from _json_lines(text.split("\n"))
        return
    value = _parse_json(text)
    items = value if isinstance(value, list) else [value]
    yield from ((f"item {number}", _as_row(item)) for number, item in enumerate(items, 1))


def _is_json_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (RecursionError, ValueError):
        return False


def _json_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield f"line {number}", _as_row(_parse_json(line))
            except ContentError as error:
                yield f"line {number}", error


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " * ("\n" in text.strip()) + f"column {error.colno}"
        raise ContentError(f"is not valid JSON ({error.msg}: {place}). Repair it.") from None
    except (RecursionError, ValueError):
        raise ContentError("holds JSON that nests too deep, or an endless number.") from None


def _as_row(value: Any) -> Mapping[Any, Any] | ContentError:
    if not isinstance(value, dict):
        return ContentError('is not a JSON object. Write {"id": ..., "text": ...}.')
    # Half of an emoji, left by a program that cut a string short, cannot be written out again.
    return {
        key: _SURROGATE.sub("\ufffd", cell)
        if isinstance(cell, str) and not cell.isascii()
        else cell
        for key, cell in value.items()
    }
