"""What `segment` prints for one document."""

from rich.text import Text

from topicalign.documents.ocr.notes import ocr_notes
from topicalign.report.phrases import excerpt
from topicalign.report.terminal.text import (
    Display,
    column,
    flowed,
    notes,
    number_column,
    plain,
    table,
)
from topicalign.results.segmentation import Segment, Segmentation
from topicalign.text.plurals import counted

_OPENING_LENGTH = 50


def outline(segmentation: Segmentation) -> Display:
    segments = segmentation.segments
    if not segmentation.text.strip():
        yield plain(f"{segmentation.id}: empty", "bold")
        return
    yield plain(f"{segmentation.id}: {counted(len(segments), 'segment')}", "bold")
    cited = any(segment.citation for segment in segments)
    drawn = table(
        number_column("#"),
        *([column("Where")] if cited else []),
        number_column("Words"),
        column("Segment"),
    )
    heading = None
    for number, segment in enumerate(segments, 1):
        drawn.add_row(
            str(number),
            *([plain(segment.citation)] if cited else []),
            f"{len(segment.text.split()):,}",
            _description(segment, new_heading=segment.heading != heading),
        )
        heading = segment.heading
    yield drawn
    yield from notes(ocr_notes([segmentation]))


def _description(segment: Segment, new_heading: bool) -> Text:
    """Its heading or else its first words, over its keywords."""
    if segment.heading and new_heading:
        title = flowed(segment.heading, "bold")
    else:
        title = plain(f"“{excerpt(segment.text, _OPENING_LENGTH)}”")
    label = plain(f"[{segment.label}] " if segment.label else "", "green")
    lines = [Text.assemble(label, title)]
    details = ["(cut for size)"] if segment.cut == "size" else []
    if details := [*details, *filter(None, [", ".join(segment.keywords)])]:
        lines.append(plain(" ".join(details), "dim"))
    return Text("\n").join(lines)
