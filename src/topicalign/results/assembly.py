"""Wrapping a method's findings as an `Alignment`."""

from collections.abc import Sequence

from topicalign.alignment.findings import NO_TOPIC, Absence, Name, Outline, Run
from topicalign.documents.document import Document
from topicalign.results.alignment import Alignment
from topicalign.results.passages import Passage, place
from topicalign.results.topics import AlignedDocument, AlignedSegment, Coverage, Topic, Unmatched


def assemble(
    documents: Sequence[Document], outlines: Sequence[Outline], names: Sequence[Name]
) -> Alignment:
    pairs = list(zip(documents, outlines, strict=True))
    columns = [_verdicts(document, outline, len(names)) for document, outline in pairs]
    ids = [document.id for document in documents]
    topics = (
        Topic(
            number,
            name.label,
            name.keywords,
            {id: column[number] for id, column in zip(ids, columns, strict=True)},
            name.group,
        )
        for number, name in enumerate(names)
    )
    unmatched = (
        Unmatched(document.id, number, stray.label, _elsewhere(documents, stray.elsewhere))
        for document, outline in pairs
        for number, stray in outline.strays.items()
    )
    aligned = (_aligned(document, outline.runs) for document, outline in pairs)
    return Alignment(tuple(topics), tuple(aligned), tuple(unmatched))


def merged(parts: Sequence[Alignment]) -> Alignment:
    """One result from several over the same topics."""
    topics = (
        Topic(
            topic.id,
            topic.label,
            topic.keywords,
            {id: cell for part in parts for id, cell in part.topics[topic.id].coverage.items()},
            topic.group,
        )
        for topic in parts[0].topics
    )
    return Alignment(
        tuple(topics),
        tuple(document for part in parts for document in part.documents),
        tuple(passage for part in parts for passage in part.unmatched),
    )


def _aligned(document: Document, runs: Sequence[Run]) -> AlignedDocument:
    segments = (
        AlignedSegment(
            **place(document, run.first, run.end),
            topic=None if run.topic == NO_TOPIC else run.topic,
            confidence=run.confidence,
        )
        for run in runs or [Run(0, len(document.sentences), NO_TOPIC)]
        if document.text
    )
    return AlignedDocument(
        document.id,
        tuple(segments),
        document.language,
        document.unread_pages,
        document.metadata,
        document.unread_parts,
        document.ocr_pages,
    )


def _verdicts(document: Document, outline: Outline, n_topics: int) -> list[Coverage]:
    if not outline.runs:
        return [Coverage("empty")] * n_topics
    surest = {run.topic: run.confidence for run in sorted(outline.runs, key=_confidence)}
    return [
        Coverage("covered", surest[topic])
        if topic in surest
        else _absent(document, outline.absences.get(topic, Absence()))
        for topic in range(n_topics)
    ]


def _confidence(run: Run) -> float:
    return run.confidence or 0.0


def _elsewhere(
    documents: Sequence[Document], absences: dict[int, Absence] | None
) -> dict[str, Coverage] | None:
    if absences is None:
        return None
    return {documents[at].id: _absent(documents[at], absences[at]) for at in sorted(absences)}


# What went unread may hold the topic, so an absence from a partly read file is always doubtful.
_PARTLY_READ_CONFIDENCE = 0.5


def _absent(document: Document, absence: Absence) -> Coverage:
    if not document.body or document.body.isspace():
        return Coverage("empty")
    nearest, confidence = None, absence.confidence
    if absence.nearest:
        first, end = absence.nearest
        span = document.sentences[first][0], document.sentences[end - 1][1]
        nearest = Passage(**place(document, first, end, span))
    if document.is_partly_read and confidence is not None:
        confidence = min(confidence, _PARTLY_READ_CONFIDENCE)
    return Coverage("mentioned" if absence.mentioned else "missing", confidence, nearest)
