"""Making each numbered clause open a paragraph, where the layout has too many breaks or too few."""

import re
from collections.abc import Sequence
from dataclasses import replace

from topicalign.documents.structure.collapsed_breaks import restore_breaks
from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.inline_clauses import split_inline_clauses
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.titles import find_title
from topicalign.documents.structure.wording import ends_with_stop, resumes

_LONGEST_LABEL = 20
_LONGEST_TAIL = 60
_FEWEST_WORDS = 3  # in lower case, near the end of a sentence
_NAMES_A_CLAUSE = re.compile(r"\b(?:sections?|clauses?|paragraphs?|articles?)$", re.IGNORECASE)
_REFERS = re.compile(
    r"\b(?:as|at|by|in|of|on|per|see|to|under|with|the|this|attached|marked|hereto)$"
    rf"|{_NAMES_A_CLAUSE.pattern}"
    r"|\b(?:Section|Clause|Paragraph)s?$"
)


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
