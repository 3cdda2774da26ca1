"""A method's findings as a grid."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from topicalign.alignment.findings import NO_TOPIC, Absence, Extent, Name, Outline
from topicalign.documents.document import Document
from topicalign.results.grid import (
    DOUBTFUL_BELOW,
    AlignedSegment,
    Cell,
    Grid,
    GridDocument,
    Row,
    Unmatched,
    Verdict,
    surest_first,
)
from topicalign.results.passages import Passage, place


def assemble(
    documents: Sequence[Document], outlines: Sequence[Outline], names: Sequence[Name]
) -> Grid:
    pairs = list(zip(documents, outlines, strict=True))
    aligned = tuple(_aligned(document, outline.extents) for document, outline in pairs)
    columns = {
        own.id: _cells(document, own.segments, outline, len(names))
        for own, (document, outline) in zip(aligned, pairs, strict=True)
    }
    topics = (
        Row(
            number,
            name.label,
            {id: column[number] for id, column in columns.items()},
            name.group,
            keywords=name.keywords,
        )
        for number, name in enumerate(names)
    )
    unmatched = (
        Unmatched(document.id, number, extent.label, _elsewhere(documents, extent.elsewhere))
        for document, outline in pairs
        for number, extent in outline.unplaced.items()
    )
    return Grid(tuple(topics), aligned, unmatched=tuple(unmatched))


def merged(parts: Sequence[Grid]) -> Grid:
    """One grid from several over the same topics."""
    topics = (
        replace(
            row,
            coverage={id: c for part in parts for id, c in part.topics[row.id].coverage.items()},
        )
        for row in parts[0].topics
    )
    return Grid(
        tuple(topics),
        tuple(document for part in parts for document in part.documents),
        unmatched=tuple(passage for part in parts for passage in part.unmatched),
    )


def with_extents(reviewed: Grid, aligned: Grid) -> Grid:
    """`review`'s cells, and the segments that alignment found for the same documents and topics.

    A section that seems to be on a topic makes a cell that says "missing" worth a look.
    """
    has_extent = {
        (s.topic, document.id) for document in aligned.documents for s in document.segments
    }

    def weighed(topic: int, id: str, cell: Cell) -> Cell:
        is_contested = cell.verdict == "missing" and (topic, id) in has_extent
        return replace(cell, doubtful=True) if is_contested and not cell.corrected else cell

    topics = (
        replace(
            row,
            coverage={id: weighed(row.id, id, cell) for id, cell in row.coverage.items()},
            keywords=found.keywords,
        )
        for row, found in zip(reviewed.topics, aligned.topics, strict=True)
    )
    return replace(
        reviewed, topics=tuple(topics), documents=aligned.documents, unmatched=aligned.unmatched
    )


def _aligned(document: Document, extents: Sequence[Extent]) -> GridDocument:
    segments = (
        AlignedSegment(
            **place(document, extent.first, extent.end),
            topic=None if extent.topic == NO_TOPIC else extent.topic,
            confidence=extent.confidence,
        )
        for extent in extents or [Extent(0, len(document.sentences), NO_TOPIC)]
        if document.text
    )
    return GridDocument.of(document, tuple(segments))


def _cells(
    document: Document, segments: Sequence[AlignedSegment], outline: Outline, n_topics: int
) -> list[Cell]:
    if not outline.extents:
        return [_empty(document)] * n_topics
    extents = defaultdict(list)
    for segment in segments:
        extents[segment.topic].append(segment)
    return [
        _covered(extents[topic])
        if topic in extents
        else _absent(document, outline.absences.get(topic, Absence()))
        for topic in range(n_topics)
    ]


def _elsewhere(
    documents: Sequence[Document], absences: dict[int, Absence] | None
) -> dict[str, Cell] | None:
    if absences is None:
        return None
    return {documents[at].id: _absent(documents[at], absences[at]) for at in sorted(absences)}


def _covered(extents: Sequence[AlignedSegment]) -> Cell:
    confidence = max((e.confidence for e in extents if e.confidence is not None), default=None)
    return Cell("covered", confidence, _is_low(confidence), surest_first(extents))


def _empty(document: Document) -> Cell:
    return Cell("empty", doubtful=document.is_partly_read)


def _absent(document: Document, absence: Absence) -> Cell:
    if not document.body or document.body.isspace():
        return _empty(document)
    nearest = None
    if absence.nearest:
        first, end = absence.nearest
        span = document.sentences[first][0], document.sentences[end - 1][1]
        nearest = Passage(**place(document, first, end, span))
    # What went unread may hold the topic.
    doubtful = _is_low(absence.confidence) or document.is_partly_read
    verdict: Verdict = "mentioned" if absence.mentioned else "missing"
    return Cell(verdict, absence.confidence, doubtful, nearest=nearest)


def _is_low(confidence: float | None) -> bool:
    return confidence is not None and confidence < DOUBTFUL_BELOW
