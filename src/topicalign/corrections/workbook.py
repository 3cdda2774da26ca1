"""The columns of a workbook that a reviewer fills in, and reading them back.

Each row holds all that its correction needs, in plain sight. So sorting, filtering and moving
columns do no harm, and a deleted row leaves nothing behind.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from topicalign.corrections.fields import Entry
from topicalign.corrections.quotes import folded, overlap
from topicalign.corrections.record import Correction
from topicalign.documents.refusals import ContentError, printable
from topicalign.documents.spreadsheet import Worksheet, read_sheets

DOCUMENT, TOPIC, PASSAGE, HEADING, FILE = "Document", "Topic", "Passage", "Heading", "File"
REFERENCE = "Reference"
REVIEWER_COLUMNS = {
    "verdict": "Reviewer's verdict",
    "quote": "Reviewer's quote",
    "value": "Reviewer's value",
    "note": "Reviewer's note",
    "reviewer": "Reviewer's name",
}
_EARLIER = "Earlier corrections"
_LONGEST_TEXT = 8_000
# The document's digest and a checksum of the row's names. Then its passage's start, and its value.
_REFERENCE = re.compile(r"([0-9a-f]+(?:r\d+)?)-([0-9a-f]{8})(?: (\d{1,12})(?: (.+))?)?")


@dataclass(frozen=True)
class _Cell:
    """`shown` has the row's passage as a correction's fields, and `saved` its earlier ones."""

    topic: str
    document: str
    digest: str
    shown: dict[str, Any] | None
    saved: list[dict[str, Any]]


def clipped(text: str) -> str:
    """Text short enough that a cell's row is never continued in a second one."""
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def findable(text: str, plain_text: str) -> str:
    """A passage on one line, without its markup if it can still be found as a quote."""
    return clipped(" ".join((plain_text if folded(plain_text) in folded(text) else text).split()))


def row_columns(name: str, id: str, digest: str, topic: str) -> dict[str, str]:
    row = {DOCUMENT: clipped(printable(name)), TOPIC: clipped(topic), FILE: clipped(id)}
    return row | {REFERENCE: f"{digest}-{_checksum(row)}"}


def earlier_columns(corrections: Sequence[Correction]) -> dict[str, str]:
    """The last in the reviewer's columns, and all as JSON, in as many columns as that needs."""
    saved = [correction.to_dict() for correction in corrections]
    # A workbook has escapes of its own, such as "_x0041_", and loses what cannot be printed.
    text = "".join(
        character if character.isprintable() else json.dumps(character)[1:-1]
        for character in json.dumps(saved, ensure_ascii=False).replace("_x", "\\u005fx")
    )
    pieces = re.findall(f".{{1,{_LONGEST_TEXT}}}", text)
    columns = {_EARLIER + f" {n + 1}" * bool(n): piece for n, piece in enumerate(pieces)}
    return columns | {h: clipped(saved[-1].get(key, "")) for key, h in REVIEWER_COLUMNS.items()}


def _checksum(row: Mapping[str, str]) -> str:
    return f"{crc32(f'{_key(row[DOCUMENT])}|{_key(row[TOPIC])}'.encode()):08x}"


def _key(text: str) -> str:
    """Spreadsheets change line ends and drop control characters."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def workbook_entries(data: bytes, name: str) -> list[Entry]:
    sheets = list(read_sheets(data))
    hidden = _hidden_cells(sheets)
    edited: list[Entry] = []
    untouched: list[tuple[_Cell, Entry]] = []
    edited_cells = set()
    for origin, row in _reviewed_rows(sheets, name, needs_reference=not hidden):
        cell = hidden.get((_key(row[DOCUMENT]), _key(row[TOPIC]))) if hidden else _cell(row)
        if cell is None:
            fault = (
                f"the review had no cell for {row[DOCUMENT]!r} and {row[TOPIC]!r}. Put back the "
                "row's document and topic, and the grey columns at its end."
            )
            edited.append(Entry(origin, fault))
            continue
        saved = cell.saved[-1] if cell.saved else {}
        typed = _typed(row, saved)
        if saved and all(saved.get(key, "") == typed[key] for key in typed):
            untouched += [(cell, Entry(origin, fields)) for fields in cell.saved]
        else:
            edited.append(Entry(origin, _fields(cell, typed, saved)))
            edited_cells.add((cell.digest, cell.topic))
    # Identical copies share a correction, so an edit of one replaces it for all.
    kept = [entry for cell, entry in untouched if (cell.digest, cell.topic) not in edited_cells]
    return kept + edited


def _cell(row: Mapping[str, str]) -> _Cell | None:
    """Nothing if the row has been parted from its reference, as by sorting only some columns."""
    reference = _REFERENCE.fullmatch(row[REFERENCE].strip())
    pieces = sorted((h for h in row if h.startswith(_EARLIER)), key=lambda h: (len(h), h))
    try:
        saved = [dict(fields) for fields in json.loads("".join(row[h] for h in pieces) or "[]")]
    except (TypeError, ValueError):
        return None
    if not reference or reference[2] != _checksum(row):
        return None
    digest, _, start, value = reference.groups()
    shown = None
    if start and (quote := row.get(PASSAGE, "").removesuffix("…").strip()):
        shown = {"quote": quote, "heading": row.get(HEADING) or None, "start": int(start)}
        shown |= {"value": value} if value else {}
    return _Cell(row[TOPIC], row.get(FILE) or row[DOCUMENT], digest, shown, saved)


def _hidden_cells(sheets: list[Worksheet]) -> dict[tuple[str, str], _Cell]:
    """Release 0.2 kept each row's cell as JSON on a hidden sheet."""
    for sheet in sheets:
        title, *rows = [*sheet.rows.values()] or [[""]]
        if title[:2] != ["topicalign review", "1"]:
            continue
        try:
            return {
                (_key(c["name"]), _key(clipped(c["topic"]))): _Cell(
                    c["topic"],
                    c["document"],
                    c["digest"],
                    c["shown"],
                    [c["saved"]] * bool(c["saved"]),
                )
                for c in (json.loads("".join(row)) for row in rows)
            }
        except (KeyError, TypeError, ValueError):
            raise ContentError(
                f"has a damaged hidden sheet, {sheet.name!r}. Write the workbook again under "
                "another name, and copy the reviewer's columns into it."
            ) from None
    return {}


def _typed(row: Mapping[str, str], saved: Mapping[str, Any]) -> dict[str, str]:
    """The reviewer's columns. One that was left as it was gives back its exact text."""
    pairs = {key: (row[header], saved.get(key, "")) for key, header in REVIEWER_COLUMNS.items()}
    return {
        key: before if _key(now) == _key(clipped(before)) else now.strip()
        for key, (now, before) in pairs.items()
    }


def _reviewed_rows(
    sheets: list[Worksheet], name: str, needs_reference: bool
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that a reviewer wrote in, by header. A name alone, filled down, says nothing."""
    needed = [DOCUMENT, TOPIC, *REVIEWER_COLUMNS.values(), *[REFERENCE] * needs_reference]
    telling = [header for key, header in REVIEWER_COLUMNS.items() if key != "reviewer"]
    headed = [(sheet, top) for sheet in sheets if (top := _header_row(sheet))]
    if not headed:
        raise ContentError(
            "is not a workbook that topicalign wrote for a checklist, or has lost the headers of "
            "the reviewer's columns. Write one with --xlsx, and fill in its sheet Cells."
        )
    for sheet, top in headed:
        headers = [cell.strip() for cell in sheet.rows[top]]
        if odd := [header for header in needed if headers.count(header) != 1]:
            raise ContentError(
                f"must have one column {odd[0]!r} on the sheet {sheet.name!r}. Mend the headers."
            )
        for number, cells in sheet.rows.items():
            row = dict(zip(headers, cells, strict=True))
            # A sort may move the header down among the rows. Anything else above it is a title.
            is_cell = number > top or (number < top and row[DOCUMENT] and row[TOPIC])
            if is_cell and any(row[header].strip() for header in telling):
                yield f"{name}, sheet {sheet.name}, row {number}", row


def _header_row(sheet: Worksheet) -> int | None:
    """The About sheet names the reviewer's columns too, but never two in a row."""
    wanted = set(REVIEWER_COLUMNS.values())
    return next((n for n, row in sheet.rows.items() if len(wanted.intersection(row)) > 1), None)


def _fields(cell: _Cell, typed: Mapping[str, str], saved: Mapping[str, Any]) -> dict[str, Any]:
    """A quote or a value says covered, and covered with no quote confirms the row's passage."""
    implied = "covered" if typed["quote"] or typed["value"] else ""
    verdict = (typed["verdict"] or implied).casefold()
    fields: dict[str, Any] = {"document": cell.document, "digest": cell.digest, "topic": cell.topic}
    fields |= {**typed, "verdict": verdict}
    shown = cell.shown
    if verdict == "missing":  # what an earlier "covered" left in the row
        fields |= {k: "" for k in ("quote", "value") if typed[k] == saved.get(k)}
    rejected = list(saved.get("rejected", ()))
    if shown and verdict == "covered" and _key(typed["quote"]) in ("", _key(shown["quote"])):
        fields |= shown | ({"value": typed["value"]} if typed["value"] else {})
    elif shown and overlap(fields["quote"], shown["quote"]):
        fields |= {"heading": shown["heading"], "start": shown["start"]}
    elif shown:
        rejected.append({"text": shown["quote"], "heading": shown["heading"]})
    kept = {folded(p["text"]): p for p in rejected if not overlap(fields["quote"], p["text"])}
    return fields | {"rejected": list(kept.values())}
