"""The topics of a template: its titled clauses, grouped under its sections."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicalign.alignment.breaks import untitled_sections
from topicalign.alignment.titles import subject_titles
from topicalign.documents.document import Document
from topicalign.documents.sections import Section, find_sections
from topicalign.errors import OptionError
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Ints
from topicalign.segmentation.auto import find_starts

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


@dataclass(frozen=True)
class TemplateTopics:
    """Topic `k` starts at sentence `starts[k]`. Its title is "" if the template gives it none."""

    starts: Ints
    titles: list[str]
    groups: list[str | None]


def template_topics(features: Features, level: int | None, detail: float) -> TemplateTopics:
    document = features.document
    sections = _subject_sections(document)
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
    return TemplateTopics(starts, _titles(clauses), [clause.group for clause in clauses])


def _subject_sections(document: Document) -> list[Section]:
    """A party's name opens no section. A numbered one only loses its title."""
    titled = zip(document.headings, subject_titles(document), strict=True)
    headings = tuple(replace(h, title=title) for h, title in titled if title or h.clause)
    return find_sections(replace(document, headings=headings))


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
            own_group = section.title if split else None
            clauses.append(_Clause(section.first, section.title, group or own_group or None))
        if split:
            pending += [(n, depth + 1, group or section.title or None) for n in inner[::-1]]
    return clauses


def _is_definitions(document: Document, section: Section, n_children: int) -> bool:
    if section.end - section.first > 0.6 * len(document.sentences):
        return False
    start, end = document.sentences[section.first][0], document.sentences[section.end - 1][1]
    defining = len(_DEFINES.findall(document.text, start, end))
    return bool(_DEFINITIONS.search(section.title)) or defining >= max(3, 0.8 * n_children)


def _with_numbered_clauses(document: Document, titled: list[_Clause]) -> list[_Clause]:
    """Untitled numbered clauses are topics too, where alignment would take them for sections."""
    numbered = map(_Clause, untitled_sections(document))
    return sorted([*titled, *numbered], key=lambda clause: clause.first)


def _starts(document: Document, clauses: Sequence[_Clause]) -> Ints:
    """Each clause takes the bare headings above it. A preamble adds a start of its own."""
    headings = {heading.sentence for heading in document.headings}
    starts: list[int] = []
    for clause in clauses:
        first = clause.first
        while first - 1 in headings and (not starts or first - 1 > starts[-1]):
            first -= 1
        starts.append(first)
    preamble = document.body[: document.sentences[starts[0]][0]] if starts else ""
    long_enough = len(preamble.split()) >= SHORTEST_PREAMBLE
    return np.array([0, *starts[not long_enough :]])


def _titles(clauses: Sequence[_Clause]) -> list[str]:
    """A title that comes twice is told apart by its section."""
    uses = Counter(clause.title.casefold() for clause in clauses if clause.title)
    return [
        f"{c.title} ({c.group})"
        if uses[c.title.casefold()] > 1 and c.group not in (None, c.title)
        else c.title
        for c in clauses
    ]
