"""What a report says about a grid as a whole, and its small static view for notebooks."""

from collections import Counter
from collections.abc import Iterable

from topicalign.documents.ocr.notes import ocr_notes
from topicalign.documents.refusals import page_list
from topicalign.report.grid import cells
from topicalign.report.names import short_ids
from topicalign.report.shell import view
from topicalign.results.grid import Grid, Row
from topicalign.text.plurals import counted
from topicalign.version import __version__

_MEANINGS = {
    "covered": "The document speaks to the topic, in the passage that is given.",
    "mentioned": "It has no passage on the topic, but a sentence elsewhere speaks of it.",
    "missing": "Nothing was found. Check the nearest passage before you act on it.",
    "empty": "The document has no text.",
    "breach": "The cell breaks its topic's rule.",
    "undecided": "The rule cannot be decided, as where two currencies meet.",
    "doubtful": "Worth a check: the confidence is low, or part of the file could not be read.",
    "corrected": "A reviewer decided the cell.",
    "moved": "Corrections of other documents changed the verdict or the passage.",
    "model-judged": "Your language model decided the cell, from a few of the document's passages.",
    "unanswered": "Your language model was asked, and its reply could not be used.",
}
TALLY_WORDS = {word: word for word in _MEANINGS} | {
    "mentioned": "only mentioned",
    "breach": "in breach",
}


def document_names(grid: Grid) -> dict[str, str]:
    return short_ids(document.id for document in grid.documents)


def title(grid: Grid) -> str:
    topics = counted(len(grid.topics), "topic") if grid.topics else "no shared topic"
    topics += f", {counted(len(grid.subtopics), 'subtopic')}" if grid.subtopics else ""
    against = "" if grid.template is None else f", against {document_names(grid)[grid.template]}"
    return f"{counted(len(grid.documents), 'document')}, {topics}{against}"


def unmatched_title(grid: Grid) -> str:
    return "Passages with no counterpart" if grid.template is None else "Not in the template"


def counts(rows: Iterable[Row]) -> Counter[str]:
    """How many cells have each verdict, standing and remark."""
    return Counter(
        word
        for row in rows
        for cell in row.coverage.values()
        for word in (cell.verdict, cells.standing(row, cell), *cells.remarks(cell))
        if word
    )


def tally(grid: Grid) -> str:
    """Such as "38 covered · 7 missing · 2 in breach · 1 doubtful"."""
    found = counts(grid.rows)
    parts = [f"{found[key]:,} {words}" for key, words in TALLY_WORDS.items() if found[key]]
    return " · ".join(filter(None, [*parts, unmatched_tally(grid)]))


def unmatched_tally(grid: Grid) -> str:
    kind = "with no counterpart" if grid.template is None else "not in the template"
    return f"{counted(len(grid.unmatched), 'passage')} {kind}" if grid.unmatched else ""


def cautions(grid: Grid) -> list[str]:
    """What a reader must know before trusting the grid."""
    found = list(grid.notes)
    if grid.skipped:
        found.append(f"Skipped {counted(len(grid.skipped), 'file')} that could not be read.")
    if partly_read := [document for document in grid.documents if document.is_partly_read]:
        what = "parts" if any(document.unread_parts for document in partly_read) else "pages"
        found.append(f"Some {what} of {counted(len(partly_read), 'document')} could not be read.")
    return [*found, *ocr_notes(grid.documents)]


def run_facts(grid: Grid) -> dict[str, list[tuple[str, str]]]:
    """Names and values under headings. A heading with nothing under it is left out."""
    settings = [(name, str(value)) for name, value in grid.settings.items() if value is not None]
    documents = grid.documents
    facts = {
        "Rules": [(row.label, row.rule) for row in grid.rows if row.rule],
        "Notes": [("Note", note) for note in grid.notes],
        "Skipped files": [(file.path, file.cause) for file in grid.skipped],
        "Unread pages": [(d.id, page_list(d.unread_pages)) for d in documents if d.unread_pages],
        "Unread parts": [(d.id, "; ".join(d.unread_parts)) for d in documents if d.unread_parts],
        "Read by OCR": [(d.id, page_list(d.ocr_pages)) for d in documents if d.ocr_pages],
        "Settings": [("topicalign", __version__), *settings],
        "Verdicts": [(word.capitalize(), meaning) for word, meaning in _MEANINGS.items()],
    }
    return {heading: pairs for heading, pairs in facts.items() if pairs}


def grid_html(grid: Grid) -> str:
    rows = cells.shown_rows(grid)
    return view(
        "grid",
        title=title(grid),
        tally=tally(grid),
        notes=cautions(grid),
        rows=[row for row in rows if row.parent is None],
        subtopics={topic.id: cells.subtopics_of(topic, rows) for topic in grid.topics},
        names=document_names(grid),
        unmatched_title=unmatched_title(grid),
        counted=sorted(counts(grid.rows).keys() - {"meets"}, key=list(_MEANINGS).index),
        counts=counts,
        cells=cells,
    )
