"""What a report says about the run as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from topicalign import __version__
from topicalign.documents.ocr.notes import ocr_notes
from topicalign.documents.refusals import page_list
from topicalign.report.grid import Row
from topicalign.report.names import short_ids
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.results.grid import Grid

MEANINGS = {
    "Covered": "The document has a passage on the topic.",
    "Mentioned": "It has no such passage, but a sentence elsewhere speaks of the topic.",
    "Missing": "Nothing was found. Check the nearest passage before you act on it.",
    "Empty": "The document has no text.",
    "Doubtful": "The confidence is low, or the topic may be on a page that could not be read.",
}


def document_names(alignment: Grid) -> dict[str, str]:
    return short_ids(document.id for document in alignment.documents)


def title(alignment: Grid) -> str:
    count = len(alignment.documents)
    if alignment.template is None:
        return f"{counted(count, 'document')} by topic"
    template = document_names(alignment)[alignment.template]
    return f"{counted(count - 1, 'document')} against {template}"


def unmatched_title(alignment: Grid) -> str:
    return "Passages with no counterpart" if alignment.template is None else "Not in the template"


def tally(alignment: Grid, rows: Sequence[Row]) -> str:
    """Such as "9 topics · 7 missing · 1 doubtful"."""
    cells = [cell for row in rows if row.topic is not None for cell in row.cells.values()]
    verdicts = Counter(cell.verdict for cell in cells)
    counts = {
        "missing": verdicts["missing"],
        "only mentioned": verdicts["mentioned"],
        "doubtful": sum(cell.doubt is not None for cell in cells),
    }
    parts = [counted(len(alignment.topics), "topic") if alignment.topics else "No shared topic"]
    parts += [f"{count:,} {name}" for name, count in counts.items() if count]
    if alignment.unmatched:
        kind = "with no counterpart" if alignment.template is None else "not in the template"
        parts.append(f"{counted(len(alignment.unmatched), 'passage')} {kind}")
    return " · ".join(parts)


def cautions(alignment: Grid) -> list[str]:
    """What a reader must know before trusting the grid."""
    found = list(alignment.notes)
    if alignment.skipped:
        found.append(f"Skipped {counted(len(alignment.skipped), 'file')} that could not be read.")
    if partly_read := sum(bool(document.unread_pages) for document in alignment.documents):
        found.append(f"Some pages of {counted(partly_read, 'document')} could not be read.")
    return [*found, *ocr_notes(alignment.documents)]


def run_facts(
    alignment: Grid, meanings: Mapping[str, str] = MEANINGS
) -> dict[str, list[tuple[str, str]]]:
    """Names and values under headings. A heading with nothing under it is left out."""
    settings = [
        (name, str(value)) for name, value in alignment.settings.items() if value is not None
    ]
    facts = {
        "Notes": [("Note", note) for note in alignment.notes],
        "Skipped files": [(file.path, file.cause) for file in alignment.skipped],
        "Unread pages": [
            (document.id, ", ".join(map(str, document.unread_pages)))
            for document in alignment.documents
            if document.unread_pages
        ],
        "Unread parts": [
            (x.id, "; ".join(x.unread_parts)) for x in alignment.documents if x.unread_parts
        ],
        "Read by OCR": [(x.id, page_list(x.ocr_pages)) for x in alignment.documents if x.ocr_pages],
        "Settings": [("topicalign", __version__), *settings],
        "Verdicts": list(meanings.items()),
    }
    return {heading: pairs for heading, pairs in facts.items() if pairs}
