"""A method's findings as a grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from topicalign.alignment.findings import NO_TOPIC, Extent, Name, Outline
from topicalign.documents.document import Document
from topicalign.results.grid import (
    DOUBTFUL_BELOW,
    AlignedSegment,
    Cell,
    Grid,
    GridDocument,
    Row,
    Unmatched,
)
from topicalign.results.passages import Passage, place


def assemble(
    documents: Sequence[Document],
    outlines: Sequence[Outline],
    names: Sequence[Name],
    subtopics: Sequence[Name] = (),
) -> Grid:
    pairs, every = list(zip(documents, outlines, strict=True)), [*names, *subtopics]
    columns = {d.id: outline.cells or _by_extents(d, outline, len(every)) for d, outline in pairs}
    rows = tuple(
        Row(
            number,
            name.label,
            {id: column[number] for id, column in columns.items()},
            name.group,
            keywords=name.keywords,
            parent=name.parent,
        )
        for number, name in enumerate(every)
    )
    return Grid(
        rows[: len(names)],
        tuple(_aligned(document, outline.extents) for document, outline in pairs),
        unmatched=tuple(_unmatched(pairs)),
        subtopics=rows[len(names) :],
    )


def merged(parts: Sequence[Grid]) -> Grid:
    """One grid from several over the same topics."""
    rows = [
        replace(same[0], coverage={id: c for row in same for id, c in row.coverage.items()})
        for same in zip(*(part.rows for part in parts), strict=True)
    ]
    return replace(
        parts[0].with_rows(rows),
        documents=tuple(document for part in parts for document in part.documents),
        unmatched=tuple(passage for part in parts for passage in part.unmatched),
    )


def with_extents(reviewed: Grid, aligned: Grid) -> Grid:
    """`review`'s cells, and the segments that alignment found for the same documents and topics.

    A section that seems to be on a topic makes a cell that says "missing" worth a look.
    """

    def weighed(cell: Cell, by_extents: Cell) -> Cell:
        is_contested = cell.verdict == "missing" and by_extents.verdict == "covered"
        return replace(cell, doubtful=True) if is_contested else cell

    topics = (
        replace(
            row,
            coverage={id: weighed(cell, found.coverage[id]) for id, cell in row.coverage.items()},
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


def _unmatched(pairs: Sequence[tuple[Document, Outline]]) -> Iterator[Unmatched]:
    passages = [(d.id, *each) for d, outline in pairs for each in outline.unplaced.items()]
    were_sought = any(outline.elsewhere for _, outline in pairs)
    for at, (owner, number, name) in enumerate(passages):
        others = ((d, outline) for d, outline in pairs if d.id != owner)
        cells = (
            (d.id, outline.elsewhere[at] if outline.elsewhere else _empty(d))
            for d, outline in others
        )
        coverage = dict(cells) if were_sought or len(pairs) == 1 else None
        yield Unmatched(owner, number, name.label, coverage)


def _by_extents(document: Document, outline: Outline, n_rows: int) -> list[Cell]:
    """The cells of a document that was not asked."""
    if not outline.extents:
        return [_empty(document)] * n_rows
    # What went unread may hold the topic.
    extents, absent = outline.by_topic(), Cell("missing", None, document.is_partly_read)
    return [extent_cell(document, extents[k]) if k in extents else absent for k in range(n_rows)]


def extent_cell(document: Document, extents: Sequence[Extent]) -> Cell:
    """Its evidence is the extents, the surest first."""
    ranked = sorted(extents, key=lambda extent: -(extent.confidence or 0))
    confidence = ranked[0].confidence
    evidence = tuple(Passage(**place(document, extent.first, extent.end)) for extent in ranked)
    is_doubtful = confidence is not None and confidence < DOUBTFUL_BELOW
    return Cell("covered", confidence, is_doubtful, evidence)


def _empty(document: Document) -> Cell:
    return Cell("empty", doubtful=document.is_partly_read)
