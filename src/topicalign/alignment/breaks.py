"""Where a document's own layout allows a topic to change, and what it puts there."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from topicalign.alignment.titles import is_catch_all
from topicalign.documents.document import Document
from topicalign.documents.sections import Section, find_sections
from topicalign.numeric.arrays import Bools, Ints

# A heading over this share of a document is its title, or "Terms", and says nothing of a topic.
WRAPPER_SHARE = 0.6
FEWEST_SECTIONS = 4
# Longer paragraphs, in sentences, and texts with fewer paragraphs, may change topic anywhere.
LONGEST_PARAGRAPH = 30
FEWEST_PARAGRAPHS = 3
NO_SECTION = -1


class Break(IntEnum):
    """What comes before a sentence. `CLAUSE` is a number with no title, inside a section."""

    NONE = 0
    SENTENCE = 1
    PARAGRAPH = 2
    CLAUSE = 3
    SUBSECTION = 4
    SECTION = 5


@dataclass(frozen=True)
class Layout:
    """A document's sections, titled or only numbered, and three arrays with an item a sentence.

    `innermost` indexes `sections`. A wrapper, such as the document's title, is no section here.
    """

    sections: list[Section]
    innermost: Ints
    breaks: Ints
    is_heading: Bools


def find_layout(document: Document) -> Layout:
    """The document must have a sentence."""
    count = len(document.sentences)
    is_heading = np.zeros(count, np.bool_)
    is_heading[[heading.sentence for heading in document.headings]] = True
    breaks = _paragraph_breaks(document)
    breaks[[clause.sentence for clause in document.clauses]] = Break.CLAUSE
    breaks[is_heading] = Break.SECTION
    sections, innermost = _sections(document), np.full(count, NO_SECTION)
    for number, section in enumerate(sections):
        innermost[section.first : section.end] = number
        breaks[section.first] = Break.SECTION if section.parent is None else Break.SUBSECTION
    # Each sentence under "Miscellaneous" may be a clause of its own.
    catch_all = np.array([is_catch_all(section.title) for section in sections] + [False])
    breaks[catch_all[innermost] & (breaks == Break.NONE)] = Break.SENTENCE
    breaks[1:][is_heading[:-1]] = Break.NONE  # a heading stays with its text
    breaks[[start >= len(document.text) for start, _ in document.sentences]] = Break.NONE
    breaks[0] = Break.SECTION
    return Layout(sections, innermost, breaks, is_heading)


def _paragraph_breaks(document: Document) -> Ints:
    starts = np.array(sorted({0, *document.paragraph_starts}))
    lengths = np.diff(starts, append=len(document.sentences))
    open_ended = (lengths > LONGEST_PARAGRAPH) | (len(starts) < FEWEST_PARAGRAPHS)
    breaks = np.repeat(np.where(open_ended, Break.SENTENCE, Break.NONE), lengths)
    breaks[starts] = Break.PARAGRAPH
    return breaks


def _sections(document: Document) -> list[Section]:
    """In reading order, and nested by their ranges."""
    count, titled = len(document.sentences), find_sections(document)
    numbered = untitled_sections(document)
    stops = np.array(sorted({*numbered, *(section.first for section in titled), count}))
    ends = stops[np.searchsorted(stops, numbered, side="right")].tolist()
    untitled = [Section(a, b, None, "", None) for a, b in zip(numbered, ends, strict=True)]
    has_parts = {section.parent for section in titled}
    is_sparse = len(stops) <= FEWEST_SECTIONS or bool(numbered)
    proper = [
        section
        for number, section in enumerate(titled)
        if section.end - section.first <= WRAPPER_SHARE * count
        or not (is_sparse or number in has_parts)
    ]
    nested: list[Section] = []
    enclosing: list[int] = []
    for section in sorted(proper + untitled, key=lambda section: section.first):
        while enclosing and nested[enclosing[-1]].end <= section.first:
            enclosing.pop()
        parent = enclosing[-1] if enclosing and section.title else None
        enclosing.append(len(nested))
        nested.append(Section(section.first, section.end, parent, section.title, section.clause))
    return nested


def untitled_sections(document: Document) -> list[int]:
    """Whole-numbered clauses are sections if they, and not the headings, number the document."""
    clauses = [clause for clause in document.clauses if clause.number.isdigit()]
    titled = {heading.sentence for heading in document.headings}
    numbers = {clause.number for clause in clauses}
    # Numbers that start again are lists.
    if not clauses or len(numbers) < 0.8 * len(clauses):
        return []
    reach = clauses[-1].sentence - clauses[0].sentence
    spanning = reach > WRAPPER_SHARE / 2 * len(document.sentences)
    return [clause.sentence for clause in clauses if spanning and clause.sentence not in titled]
