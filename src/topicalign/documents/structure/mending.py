"""Making each numbered clause open a paragraph, where the layout has too many breaks or too few."""

from collections.abc import Sequence
from dataclasses import replace

from topicalign.documents.structure.collapsed_breaks import restore_breaks
from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.inline_clauses import split_inline_clauses
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.titles import find_title

_LONGEST_LABEL = 20


def mend_clauses(text: str, body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    paragraphs = restore_breaks(text, body, paragraphs)
    return split_inline_clauses(body, _join_lone_labels(body, paragraphs))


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
