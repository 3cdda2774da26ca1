"""What `segment` found: in a terminal, a notebook and a page."""

import os
from collections.abc import Iterable

from rich.text import Text

from topicalign.documents.ocr.notes import ocr_notes
from topicalign.report.phrases import excerpt
from topicalign.report.reader import page_texts, reader_page, reading_caveats
from topicalign.report.shell import render, view, write_page
from topicalign.report.terminal import (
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
    cited = any(segment.locator for segment in segments)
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
            *([plain(segment.locator)] if cited else []),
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
        title = plain(f"“{excerpt(segment.plain_text, _OPENING_LENGTH)}”")
    label = plain(f"[{segment.label}] " if segment.label else "", "green")
    lines = [Text.assemble(label, title)]
    details = ["(cut for size)"] if segment.cut == "size" else []
    if details := [*details, *filter(None, [", ".join(segment.keywords)])]:
        lines.append(plain(" ".join(details), "dim"))
    return Text("\n").join(lines)


def _label(segment: Segment) -> str:
    keywords = ", ".join(segment.keywords[:3])
    return segment.label or segment.heading or keywords or excerpt(segment.plain_text, 40)


def segmentation_html(segmentation: Segmentation) -> str:
    return view(
        "segmentation",
        title=segmentation.id,
        tally=counted(len(segmentation.segments), "segment"),
        notes=[sentence for _, sentence in reading_caveats(segmentation)],
        rows=segmentation.segments,
        label=_label,
    )


def write_segmentation_page(
    segmentations: Iterable[Segmentation], path: str | os.PathLike[str]
) -> None:
    results = list(segmentations)
    documents = [
        text.to_data(
            [
                text.tile(s, s.topic, _label(s), s.keywords, s.cut == "size" or None)
                for s in result.segments
            ]
        )
        for result, text in zip(results, page_texts(results), strict=True)
    ]
    title = f"{counted(len(results), 'document')} split by topic"
    tally = counted(sum(len(result.segments) for result in results), "segment")
    body = render("assets/page/frame.html", title=title, tally=tally)
    data = {"documents": documents}
    write_page(reader_page(title, body, styles=["outline"], scripts=["outline"], data=data), path)
