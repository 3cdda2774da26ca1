"""The topics of a template: its titled clauses, grouped under its sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.anchored import Anchor
from topicalign.alignment.breaks import Break, find_breaks
from topicalign.alignment.findings import Name
from topicalign.alignment.naming import keyword_label, tidy
from topicalign.documents.document import Document
from topicalign.documents.sections import Section, find_sections
from topicalign.errors import OptionError
from topicalign.features.extract import Features
from topicalign.features.keywords import segment_keywords
from topicalign.numeric.arrays import Ints
from topicalign.segmentation.auto import find_starts
from topicalign.text.labels import distinct_label

# Fewer words before the first clause are a title block, not a topic.
SHORTEST_PREAMBLE = 15

_DEFINITIONS = re.compile(
    r"\b(d[eé]fini(tion|ci[oó]n|zion|tie|ç)|defined terms|glossar|begriffsbestimmung)", re.I
)
_DEFINES = re.compile(r"\b(means|shall mean|has the meaning|refers to)\b")


@dataclass(frozen=True)
class _Clause:
    first: int
    title: str = ""
    group: str | None = None


def template_anchor(features: Features, level: int | None, detail: float) -> Anchor:
    document = features.document
    sections = find_sections(document)
    if level is not None and not sections:
        raise OptionError(f"level cannot be used: {document.id} has no headings. Leave it out.")
    clauses = _titled_clauses(document, sections, level)
    if (
        level is not None
        and level > 1
        and clauses == _titled_clauses(document, sections, level - 1)
    ):
        raise OptionError(f"level is {level}, but {document.id} has no clauses so deep. Lower it.")
    if level is None:
        clauses = _with_numbered_clauses(document, clauses)
    if not clauses or (len(clauses) < 2 and level is None):
        clauses = [_Clause(first) for first in find_starts(features, detail=detail).tolist()]
    elif detail != 1:
        raise OptionError(f"detail cannot be used: {document.id} has clauses. Use level instead.")
    starts = _starts(document, clauses)
    if len(starts) > len(clauses):
        clauses = [_Clause(0, "Preamble" if document.language == "en" else ""), *clauses]
    keywords = segment_keywords(features.terms, starts)
    return Anchor(features, _names(clauses, keywords), starts)


def _titled_clauses(
    document: Document, sections: Sequence[Section], level: int | None
) -> list[_Clause]:
    children: dict[int | None, list[int]] = {}
    for number, section in enumerate(sections):
        children.setdefault(section.parent, []).append(number)
    tops = children.get(None, [])
    while len(tops) == 1 and tops[0] in children:  # a lone heading over all the rest is the title
        tops = children[tops[0]]
    clauses = []
    pending: list[tuple[int, int, str | None]] = [(number, 1, None) for number in reversed(tops)]
    while pending:
        number, depth, group = pending.pop()
        section, inner = sections[number], children.get(number, [])
        split = inner and depth != level and not _is_definitions(document, section, len(inner))
        own_end = sections[inner[0]].first if split else section.end
        if own_end > section.first + 1:
            own_group = tidy(section.title) if split else None
            clauses.append(_Clause(section.first, section.title, group or own_group or None))
        if split:
            pending += [(n, depth + 1, group or tidy(section.title) or None) for n in inner[::-1]]
    return clauses


def _is_definitions(document: Document, section: Section, n_children: int) -> bool:
    if section.end - section.first > 0.6 * len(document.sentences):
        return False
    start, end = document.sentences[section.first][0], document.sentences[section.end - 1][1]
    defining = len(_DEFINES.findall(document.text, start, end))
    return bool(_DEFINITIONS.search(section.title)) or defining >= max(3, 0.8 * n_children)


def _with_numbered_clauses(document: Document, titled: list[_Clause]) -> list[_Clause]:
    """Untitled numbered clauses are topics too, where alignment would take them for sections."""
    opens = np.flatnonzero(find_breaks(document) == Break.SECTION)
    headings = {heading.sentence for heading in document.headings}
    numbered = {clause.sentence for clause in document.clauses} - headings
    return sorted(
        [*titled, *(_Clause(first) for first in opens.tolist() if first in numbered)],
        key=lambda clause: clause.first,
    )


def _starts(document: Document, clauses: Sequence[_Clause]) -> Ints:
    """Each clause takes the bare headings above it. A preamble adds a start of its own."""
    headings = {heading.sentence for heading in document.headings}
    starts = []
    for clause in clauses:
        first = clause.first
        while first - 1 in headings:
            first -= 1
        starts.append(first)
    preamble = document.body[: document.sentences[starts[0]][0]] if starts else ""
    long_enough = len(preamble.split()) >= SHORTEST_PREAMBLE
    return np.array([0, *starts[not long_enough :]])


def _names(clauses: Sequence[_Clause], keywords: Sequence[tuple[str, ...]]) -> list[Name]:
    labels = [tidy(c.title) or keyword_label(k) for c, k in zip(clauses, keywords, strict=True)]
    folded = [label.casefold() for label in labels]
    names, taken = [], set[str]()
    for clause, label, words in zip(clauses, labels, keywords, strict=True):
        if folded.count(label.casefold()) > 1 and clause.group and clause.group != label:
            label = f"{label} ({clause.group})"
        names.append(Name(distinct_label(label, words, taken), words, clause.group))
    return names
