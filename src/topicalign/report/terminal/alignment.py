"""What `align` and `apply` print."""

from collections.abc import Sequence
from functools import partial

from topicalign.documents.ocr.notes import ocr_notes
from topicalign.report.grid import Row, grid_rows
from topicalign.report.summary import document_names
from topicalign.report.terminal.cells import legend, mark
from topicalign.report.terminal.grid import MOST_GRID_DOCUMENTS, Line, Mark, draw_grid
from topicalign.report.terminal.summary import summary
from topicalign.report.terminal.text import Display, listed, notes, plain
from topicalign.report.wording import CLOSE, likeness
from topicalign.results.grid import Grid
from topicalign.text.plurals import counted

MOST_UNMATCHED_ROWS = 12  # more are folded into a line a document


def overview(alignment: Grid, width: int) -> Display:
    documents, topics = len(alignment.documents), len(alignment.topics)
    found = counted(topics, "topic") if topics else "no shared topic"
    yield plain(f"{counted(documents, 'document')}, {found}", "bold")
    if documents > MOST_GRID_DOCUMENTS:
        yield ""
        yield from summary(alignment)
    else:
        rows = grid_rows(alignment)
        is_folded = len(alignment.unmatched) > MOST_UNMATCHED_ROWS
        drawn = [row for row in rows if row.topic is not None or not is_folded]
        lines = [_line(row, alignment) for row in drawn]
        yield from draw_grid(document_names(alignment), lines, width, partial(legend, drawn))
        if alignment.template:
            yield from _differences(alignment, rows, alignment.template)
        elif is_folded:
            yield from _folded(alignment, rows)
    blank = [document.id for document in alignment.documents if not document.text.strip()]
    yield from notes(
        [
            *alignment.notes,
            *ocr_notes(alignment.documents),
            *([f"Empty: {listed(blank)}."] if blank else []),
        ]
    )


def _line(row: Row, alignment: Grid) -> Line:
    marks = {id: Mark(mark(cell, True), mark(cell, False)) for id, cell in row.cells.items()}
    if row.topic is not None:
        return Line(str(row.topic), row.label, row.group, marks)
    section = "Not in the template" if alignment.template else "Passages on none of the topics"
    return Line("", row.label, section, marks)


def _folded(alignment: Grid, rows: Sequence[Row]) -> Display:
    yield ""
    yield plain("Passages on none of the topics (--html and --xlsx show them all)", "bold")
    for id, name in document_names(alignment).items():
        own = sorted((r for r in rows if r.only_in == id), key=lambda r: -len(r.cells[id].text))
        if own:
            yield plain(f"{name}: {listed([row.label for row in own], '; ')}")


def _differences(alignment: Grid, rows: Sequence[Row], template: str) -> Display:
    """What each document lacks of the template, what it adds, and what it rewords."""
    topics = [row for row in rows if row.topic is not None]
    for id, name in document_names(alignment).items():
        if id == template or not alignment.document(id).text.strip():
            continue
        labels = {
            verb: [
                row.label + " (doubtful)" * bool(row.cells[id].doubt)
                for row in topics
                if row.cells[id].verdict == verdict
            ]
            for verb, verdict in (("lacks", "missing"), ("only mentions", "mentioned"))
        }
        labels["adds"] = [row.label for row in rows if row.only_in == id]
        yield ""
        if not any(labels.values()):
            yield plain(f"{name} covers every topic of the template, and adds none.")
        for verb, found in (labels | {"rewords": _reworded(topics, template, id)}).items():
            if found:
                yield plain(f"{name} {verb}: {listed(found, '; ')}")


def _reworded(topics: Sequence[Row], template: str, id: str) -> list[str]:
    """Only for a version of the template: a document written apart from it rewords everything."""
    alike = [
        (row.label, likeness(row.cells[template], row.cells[id]))
        for row in topics
        if row.cells[id].passages
    ]
    is_version = 2 * sum(share >= CLOSE for _, share in alike) >= len(alike)
    return [label for label, share in alike if share < 1 and is_version]
