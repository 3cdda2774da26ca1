"""Making each numbered clause open a paragraph, where the layout has too many breaks or too few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.titles import find_title

_LONGEST_LABEL = 20
_INLINE_NUMBER = re.compile(r"\.(\s++)(\d{1,3})\. (?=[A-Z])")


def mend_clauses(body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    joined = _join_lone_labels(body, paragraphs)
    if len(joined) == 1 and joined[0].kind == "prose":
        return list(_split_flattened(body, joined[0]))
    return joined


def _split_flattened(body: str, paragraph: Paragraph) -> Iterator[Paragraph]:
    """A numbered text that has lost its line breaks is cut wherever the count goes on."""
    start = paragraph.start
    if (label := find_label(body, start, paragraph.end)) and label.family == "number":
        expected = label.ordinal + 1
        for match in _INLINE_NUMBER.finditer(body, label.end, paragraph.end):
            if int(match[2]) == expected:
                yield replace(paragraph, start=start, end=match.start(1))
                start, expected = match.end(1), expected + 1
    yield paragraph if start == paragraph.start else replace(paragraph, start=start)


def _join_lone_labels(body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Join "2." to the text after it, and "ARTICLE 2" to a title after it."""
    joined = list(paragraphs[:1])
    for paragraph in paragraphs[1:]:
        last = joined[-1]
        if last.end - last.start <= _LONGEST_LABEL and _is_label_of(body, last, paragraph):
            kind = "heading" if last.level else paragraph.kind
            level = last.level or paragraph.level
            joined[-1] = replace(
                paragraph, start=last.start, indent=last.indent, kind=kind, level=level
            )
        else:
            joined.append(paragraph)
    return joined


def _is_label_of(body: str, first: Paragraph, second: Paragraph) -> bool:
    label = find_label(body, first.start, first.end)
    if not label or label.end < first.end or {first.kind, second.kind} - {"prose", "heading"}:
        return False
    if first.kind == "prose" and not label.is_worded:
        return True
    title = find_title(body, second, second.start)
    return bool(title and title.alone) and not find_label(body, second.start, second.end)
