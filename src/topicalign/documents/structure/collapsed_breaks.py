"""Text taken from HTML often has a page on one line, with a run of spaces for each lost break."""

import re
from collections.abc import Iterator, Sequence
from statistics import mode

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Paragraph, cut_paragraph
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.wording import ENDS_ITEM, ends_with_stop, title_case

_GAP = re.compile("   ++")
_SHORTEST_PARAGRAPH = 300  # characters; shorter ones with gaps are rows of forms and tables
_LONGEST_TITLE = 100
_FEWEST_CLAUSES = 3  # that follow a gap, before gaps count as this text's way to break


def restore_breaks(text: str, body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Gaps are sought in `text`, since `body` has spaces for its markup too."""
    gaps = {
        index: found
        for index, p in enumerate(paragraphs)
        if p.kind == "prose" and p.end - p.start > _SHORTEST_PARAGRAPH
        if (found := [gap.span() for gap in _GAP.finditer(text, p.start, p.end)])
    }
    before_clauses = [
        end - start
        for index, found in gaps.items()
        for start, end in found
        if _ends_at(body, start) and _is_numbered(body, end, paragraphs[index].end)
    ]
    if len(before_clauses) < _FEWEST_CLAUSES:
        return list(paragraphs)
    usual = mode(before_clauses)
    return [
        part
        for index, p in enumerate(paragraphs)
        for part in cut_paragraph(body, p, list(_starts(body, p, gaps.get(index, ()), usual)))
    ]


def _starts(body: str, paragraph: Paragraph, gaps: Sequence[Span], usual: int) -> Iterator[int]:
    """Justified lines have gaps too, so without a number only one of the `usual` width counts."""
    opened = paragraph.start
    for start, end in gaps:
        if body[start - 1].isspace() or body[end].isspace():
            continue
        opens = end - start == usual and body[end].isupper()
        if (opens or _is_numbered(body, end, paragraph.end)) and (
            _ends_at(body, start) or _is_numbered_title(body, opened, start)
        ):
            yield (opened := end)


def _ends_at(body: str, end: int) -> bool:
    tail = body[max(0, end - len('"; and')) : end]
    return ends_with_stop(tail) or bool(ENDS_ITEM.search(tail))


def _is_numbered(body: str, start: int, end: int) -> bool:
    label = find_label(body, start, end)
    return label is not None and label.family != "bare" and not label.may_be_year


def _is_numbered_title(body: str, start: int, end: int) -> bool:
    label = find_label(body, start, end) if end - start <= _LONGEST_TITLE else None
    return label is not None and title_case(body[label.end : end]) in ("capitals", "title")
