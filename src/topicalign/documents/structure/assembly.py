"""From a reader's draft to a `Document`: the steps that every format shares."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from topicalign.documents.document import Block, Clause, Document, Heading, Span, Turn
from topicalign.documents.structure.contents import find_contents
from topicalign.documents.structure.draft import Draft, Paragraph, blank_out, merge_spans, trim
from topicalign.documents.structure.levels import find_levels
from topicalign.documents.structure.mending import mend_clauses
from topicalign.documents.structure.outline import Outline, find_outline
from topicalign.documents.structure.turns import mark_turns
from topicalign.text.language import detect_language
from topicalign.text.sentences import Splitter

_LONGEST_ROW = 400  # a longer row of a table holds prose, and is split like prose


def assemble(draft: Draft, id: str, language: str | None, metadata: Mapping[str, Any]) -> Document:
    draft.ignored += [*draft.margins, *draft.comments]
    body, blanked = blank_out(draft.text, draft.ignored), len(draft.ignored)
    spoken = bool(draft.times) or mark_turns(draft, body)
    paragraphs = mend_clauses(draft.text, body, _without_contents(draft, body))
    ignored = merge_spans(draft.ignored)
    body = blank_out(body, draft.ignored[blanked:])
    language = language or detect_language(body)
    outline = find_outline(body, paragraphs, spoken=spoken)
    sentences, firsts = _split(body, paragraphs, outline, language)
    if ignored:
        sentences = _take_in_markup(draft.text, sentences, ignored)
    if not sentences and draft.text.strip():  # segments tile the text, so they need a sentence
        sentences, firsts = [trim(draft.text, 0, len(draft.text))], [0]
    return Document(
        id,
        draft.text,
        tuple(sentences),
        tuple(firsts),
        tuple(_headings(outline, firsts)),
        tuple(Clause(firsts[i], c.number or "") for i, c in sorted(outline.clauses.items())),
        tuple(_blocks(paragraphs, outline, sentences, firsts)),
        tuple(draft.pages),
        tuple(draft.times),
        tuple(_turns(draft, sentences)),
        tuple(ignored),
        tuple(sorted({*draft.unread_pages, *draft.damaged_pages})),
        language,
        {**draft.metadata, **metadata},
        tuple(dict.fromkeys(draft.unread_parts)),
        tuple(draft.ocr_pages),
        tuple(merge_spans(draft.margins)),
        tuple(merge_spans(draft.comments)),
        tuple(sorted(draft.links, key=lambda link: link.span)),
        draft.has_hidden_text,
        draft.edition,
        draft.is_markdown,
    )


def _without_contents(draft: Draft, body: str) -> list[Paragraph]:
    contents = find_contents(body, draft.paragraphs)
    draft.ignored += [(draft.paragraphs[i].start, draft.paragraphs[i].end) for i in contents]
    return [paragraph for i, paragraph in enumerate(draft.paragraphs) if i not in contents]


def _split(
    body: str, paragraphs: Sequence[Paragraph], outline: Outline, language: str
) -> tuple[list[Span], list[int]]:
    """The sentences, and the index of each paragraph's first."""
    sentences: list[Span] = []
    firsts, splitter = [], Splitter(body, language)
    for index, paragraph in enumerate(paragraphs):
        firsts.append(len(sentences))
        start, end = paragraph.start, paragraph.end
        if paragraph.kind in ("table", "code"):
            sentences += _rows(body, paragraph, splitter)
        elif (heading := outline.headings.get(index)) and heading.title:
            sentences.append(trim(body, start, heading.title.end))
            if heading.title.end < end:
                sentences += splitter.split(heading.title.end, end)
        elif (clause := outline.clauses.get(index)) and clause.label and clause.label.end < end:
            first, *rest = splitter.split(clause.label.end, end)
            sentences += [(start, first[1]), *rest]
        else:
            sentences += splitter.split(start, end)
    return sentences, firsts


def _rows(body: str, paragraph: Paragraph, splitter: Splitter) -> Iterator[Span]:
    position = paragraph.start
    for line in body[paragraph.start : paragraph.end].splitlines(keepends=True):
        start, end = trim(body, position, position + len(line))
        if end - start > _LONGEST_ROW:
            yield from splitter.split(start, end)
        elif start < end:
            yield start, end
        position += len(line)


def _take_in_markup(text: str, sentences: Sequence[Span], ignored: Sequence[Span]) -> list[Span]:
    """Widen sentences over the markup that touches them, so that no cut falls inside it."""
    before = {end: start for start, end in ignored if not text[start].isspace()}
    after = {start: end for start, end in ignored if not text[end - 1].isspace()}
    widened, reached = [], 0
    for start, end in sentences:
        if before.get(start, -1) >= reached:
            start = before[start]
        reached = after.get(end, end)
        widened.append((start, reached))
    return widened


def _headings(outline: Outline, firsts: Sequence[int]) -> Iterator[Heading]:
    headings = [heading for _, heading in sorted(outline.headings.items())]
    for heading, level in zip(headings, find_levels(headings), strict=True):
        title = heading.title.text if heading.title else ""
        yield Heading(firsts[heading.index], level, title, heading.number)


def _blocks(
    paragraphs: Sequence[Paragraph],
    outline: Outline,
    sentences: Sequence[Span],
    firsts: Sequence[int],
) -> Iterator[Block]:
    ends = [*firsts[1:], len(sentences)]
    is_item = [p.kind == "bullet" or i in outline.items for i, p in enumerate(paragraphs)]
    for listed, group in groupby(range(len(paragraphs)), is_item.__getitem__):
        indices = list(group)
        if listed:
            yield Block(
                "list", (sentences[firsts[indices[0]]][0], sentences[ends[indices[-1]] - 1][1])
            )
        for index in indices:
            if (kind := paragraphs[index].kind) == "table" or kind == "code":
                first, last = sentences[firsts[index]], sentences[ends[index] - 1]
                yield Block(
                    kind, (first[0], last[1]), first if paragraphs[index].has_header else None
                )


def _turns(draft: Draft, sentences: Sequence[Span]) -> Iterator[Turn]:
    speakers = {
        bisect_left(sentences, start + 1, key=lambda span: span[1]): speaker
        for start, speaker in draft.speakers.items()
    }
    return (Turn(index, speaker) for index, speaker in speakers.items() if index < len(sentences))
