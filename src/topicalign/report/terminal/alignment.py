"""What `align` and `apply` print."""

from topicalign.report.names import short_ids
from topicalign.report.phrases import counted
from topicalign.report.terminal.grid import grid
from topicalign.report.terminal.summary import summary
from topicalign.report.terminal.text import Display, listed, notes, plain
from topicalign.results.alignment import Alignment

MOST_GRID_DOCUMENTS = 12  # as many marked columns as fit in 80 characters


def overview(alignment: Alignment, width: int) -> Display:
    documents, topics = len(alignment.documents), len(alignment.topics)
    found = counted(topics, "topic") if topics else "no shared topic"
    yield plain(f"{counted(documents, 'document')}, {found}", "bold")
    if documents > MOST_GRID_DOCUMENTS:
        yield ""
        yield from summary(alignment)
    else:
        yield from grid(alignment, width)
        if alignment.template:
            yield from _differences(alignment)
    blank = [document.id for document in alignment.documents if not document.text.strip()]
    yield from notes([*alignment.notes, *([f"Empty: {listed(blank)}."] if blank else [])])


def _differences(alignment: Alignment) -> Display:
    """What each document lacks of the template, and what it adds."""
    for id, name in short_ids(document.id for document in alignment.documents).items():
        if id == alignment.template or not alignment.document(id).text.strip():
            continue
        labels = {
            verb: [t.label for t in alignment.topics if t.coverage[id].verdict == verdict]
            for verb, verdict in (("lacks", "missing"), ("only mentions", "mentioned"))
        }
        labels["adds"] = [p.label for p in alignment.unmatched if p.document == id]
        yield ""
        if not any(labels.values()):
            yield plain(f"{name} covers every topic of the template, and adds none.")
        for verb, found in labels.items():
            if found:
                yield plain(f"{name} {verb}: {listed(found, '; ')}")
