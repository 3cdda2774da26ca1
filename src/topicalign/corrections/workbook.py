"""Reading back the columns that a reviewer fills in a review's workbook.

A hidden sheet keeps what each cell showed. Rows are joined to it by their document and topic,
so sorting, filtering and moving columns cannot part a row from its facts.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from topicalign.corrections.fields import Entry
from topicalign.corrections.quotes import overlap
from topicalign.corrections.record import FORMAT
from topicalign.documents.refusals import ContentError, printable
from topicalign.documents.spreadsheet import Worksheet, read_sheets

FACTS_SHEET = "topicalign"
FACTS_TITLE = ("topicalign review", str(FORMAT))
_LONGEST_TEXT = 8_000
DOCUMENT, TOPIC = "Document", "Topic"
REVIEWER_COLUMNS = {
    "verdict": "Reviewer's verdict",
    "quote": "Reviewer's quote",
    "value": "Reviewer's value",
    "note": "Reviewer's note",
    "reviewer": "Reviewer's name",
}


@dataclass(frozen=True)
class CellFacts:
    """One cell as the workbook was written.

    `name` is the document's name in the sheet. `shown` has the `quote`, `heading` and `start` of
    the row's passage, and `saved` the correction with which the reviewer's columns were filled.
    """

    name: str
    topic: str
    document: str
    digest: str
    shown: dict[str, Any] | None
    saved: dict[str, Any] | None

    def to_json(self) -> str:
        """In ASCII, and with no "_x0041_", which is a workbook's own escape."""
        return json.dumps(vars(self), separators=(",", ":")).replace("_x", "\\u005fx")


def clipped(text: str) -> str:
    """Text short enough that a cell's row is never continued in a second one."""
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def sheet_names(names: Mapping[str, str]) -> dict[str, str]:
    """Documents' names by id, numbered where a spreadsheet's save could make two the same."""
    shown = {id: clipped(printable(name)) for id, name in names.items()}
    uses = Counter(map(_key, shown.values()))
    return {
        id: name if uses[_key(name)] == 1 else f"{name} ({number})"
        for number, (id, name) in enumerate(shown.items(), 1)
    }


def workbook_entries(data: bytes, name: str, *, only_edits: bool = False) -> list[Entry]:
    """`only_edits` leaves out the corrections that the workbook was written with."""
    sheets = list(read_sheets(data))
    facts = _facts(sheets)
    edited: list[Entry] = []
    untouched: list[tuple[CellFacts, Entry]] = []
    edited_cells = set()
    for origin, row in _reviewed_rows(sheets, name):
        cell = facts.get((_key(row[DOCUMENT]), _key(row[TOPIC])))
        if cell is None:
            fault = (
                f"the review had no cell for {row[DOCUMENT]!r} and {row[TOPIC]!r}. "
                "Put back the row's document and topic."
            )
            edited.append(Entry(origin, fault))
            continue
        typed = _typed(row, cell.saved or {})
        if cell.saved and all(cell.saved.get(key, "") == typed[key] for key in typed):
            untouched.append((cell, Entry(origin, cell.saved)))
        else:
            edited.append(Entry(origin, _fields(cell, typed)))
            edited_cells.add((cell.digest, cell.topic))
    # Identical copies share a correction, so an edit of one replaces it for all.
    kept = [entry for cell, entry in untouched if (cell.digest, cell.topic) not in edited_cells]
    return edited if only_edits else kept + edited


def _typed(row: Mapping[str, str], saved: Mapping[str, Any]) -> dict[str, str]:
    """The reviewer's columns. One that was left as it was gives back its exact text."""
    pairs = {key: (row[header], saved.get(key, "")) for key, header in REVIEWER_COLUMNS.items()}
    return {
        key: before if _key(now) == _key(clipped(before)) else now.strip()
        for key, (now, before) in pairs.items()
    }


def _key(text: str) -> str:
    """Spreadsheets change line ends and drop control characters."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _facts(sheets: list[Worksheet]) -> dict[tuple[str, str], CellFacts]:
    for sheet in sheets:
        title, *rows = [*sheet.rows.values()] or [[""]]
        if title[0] != FACTS_TITLE[0]:
            continue
        if title[1:2] != [FACTS_TITLE[1]]:
            raise ContentError("was written by a later topicalign. Upgrade to read it.")
        try:
            cells = [CellFacts(**json.loads("".join(row))) for row in rows]
        except (TypeError, ValueError):
            raise ContentError(
                f"has a damaged hidden sheet, {sheet.name!r}. Write the workbook again under "
                "another name, and copy the reviewer's columns into it."
            ) from None
        return {(_key(cell.name), _key(clipped(cell.topic))): cell for cell in cells}
    raise ContentError(
        "is not a workbook that topicalign review wrote, or has lost its hidden sheet. "
        "Write one with review --xlsx, and fill in the reviewer's columns there."
    )


def _reviewed_rows(sheets: list[Worksheet], name: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that a reviewer wrote in, by header. A name alone, filled down, says nothing."""
    needed = [DOCUMENT, TOPIC, *REVIEWER_COLUMNS.values()]
    telling = [header for key, header in REVIEWER_COLUMNS.items() if key != "reviewer"]
    headed = [(sheet, top) for sheet in sheets if (top := _header_row(sheet))]
    if not headed:
        raise ContentError(f"has lost the column {telling[0]!r}. Put its header back.")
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


def _fields(cell: CellFacts, typed: Mapping[str, str]) -> dict[str, Any]:
    """A quote or a value says covered, and covered with no quote confirms the row's passage."""
    implied = "covered" if typed["quote"] or typed["value"] else ""
    verdict = (typed["verdict"] or implied).casefold()
    fields: dict[str, Any] = {"document": cell.document, "digest": cell.digest, "topic": cell.topic}
    fields |= {**typed, "verdict": verdict}
    saved, shown = cell.saved or {}, cell.shown
    if verdict == "missing":  # what an earlier "covered" left in the row
        fields |= {k: "" for k in ("quote", "value") if typed[k] == saved.get(k)}
    rejected = list(saved.get("rejected", ()))
    if shown and verdict == "covered" and _key(typed["quote"]) in ("", _key(shown["quote"])):
        fields |= shown | ({"value": typed["value"]} if typed["value"] else {})
    elif shown and overlap(fields["quote"], shown["quote"]):
        fields |= {"heading": shown["heading"], "start": shown["start"]}
    elif shown:
        rejected.append({"text": shown["quote"], "heading": shown["heading"]})
    kept = {p["text"]: p for p in rejected if not overlap(fields["quote"], p["text"])}
    return fields | {"rejected": list(kept.values())}
