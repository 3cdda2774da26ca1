"""Making each numbered clause open a paragraph, where the layout has too many breaks or too few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mode

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Paragraph, cut_paragraph
from topicalign.documents.structure.inline_clauses import split_inline_clauses
from topicalign.documents.structure.labels import find_label, sure_label
from topicalign.documents.structure.titles import find_title
from topicalign.documents.structure.wording import ends_item, ends_with_stop, resumes, title_case

_LONGEST_LABEL = 20
_LONGEST_TAIL = 60
_FEWEST_WORDS = 3  # in lower case, near the end of a sentence
_NAMES_A_CLAUSE = re.compile(r"\b(?:sections?|clauses?|paragraphs?|articles?)$", re.IGNORECASE)
_REFERS = re.compile(
    r"\b(?:as|at|by|in|of|on|per|see|to|under|with|the|this|attached|marked|hereto)$"
    rf"|{_NAMES_A_CLAUSE.pattern}"
    r"|\b(?:Section|Clause|Paragraph)s?$"
)
_GAP = re.compile("   ++")
_SHORTEST_PARAGRAPH = 300  # characters; shorter ones with gaps are rows of forms and tables
_LONGEST_TITLE = 100
_FEWEST_CLAUSES = 3  # that follow a gap, before gaps count as this text's way to break


def mend_clauses(text: str, body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    paragraphs = restore_breaks(text, body, paragraphs)
    return split_inline_clauses(body, _join_lone_labels(body, _join_references(body, paragraphs)))


def _join_references(body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Give a cross-reference that stands on a line of its own back to its sentence."""
    joined = list(paragraphs[:1])
    for index, paragraph in enumerate(paragraphs[1:], 1):
        last = joined[-1]
        is_open = last.kind in ("prose", "bullet") and body[last.end - 1].isalpha()
        if (
            is_open
            and paragraph.kind == "prose"
            and _is_reference(body, last, paragraphs[index : index + 2])
        ):
            joined[-1] = replace(last, end=paragraph.end)
        else:
            joined.append(paragraph)
    return joined


def _is_reference(body: str, before: Paragraph, following: Sequence[Paragraph]) -> bool:
    own = following[0]
    label = find_label(body, own.start, own.end)
    if label is None or not (label.is_worded or label.family == "dotted"):
        return False
    tail = body[max(before.start, before.end - _LONGEST_TAIL) : before.end]
    if sum(map(str.islower, tail.split())) < _FEWEST_WORDS:
        return False  # a title
    if label.is_worded or label.end == own.end:
        if _REFERS.search(tail):
            return True
    elif _NAMES_A_CLAUSE.search(tail):
        return True
    is_short = own.end - own.start <= _LONGEST_TAIL and not ends_with_stop(
        body[own.start : own.end]
    )
    goes_on = len(following) > 1 and resumes(body[following[1].start : following[1].end])
    return label.is_worded and is_short and goes_on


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
        other = find_label(body, second.start, second.end)
        return not (other and other.family == label.family == "dotted")
    title = find_title(body, second, second.start)
    return bool(title and title.alone) and not find_label(body, second.start, second.end)


def restore_breaks(text: str, body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Text taken from HTML often has a page on one line, with a run of spaces for each lost break.

    Gaps are sought in `text`, since `body` has spaces for its markup too.
    """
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
    return ends_with_stop(tail) or ends_item(tail)


def _is_numbered(body: str, start: int, end: int) -> bool:
    label = sure_label(body, start, end)
    return label is not None and not label.may_be_year


def _is_numbered_title(body: str, start: int, end: int) -> bool:
    label = find_label(body, start, end) if end - start <= _LONGEST_TITLE else None
    return label is not None and title_case(body[label.end : end]) in ("capitals", "title")
