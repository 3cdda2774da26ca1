"""Where a document's own layout allows a topic to change, and how strongly it suggests one."""

from enum import IntEnum

import numpy as np

from topicalign.documents.document import Document
from topicalign.documents.sections import find_sections
from topicalign.numeric.arrays import Bools, Ints

# A section that is no longer than this, in characters, is never split between topics.
WHOLE_SECTION = 1800
# A longer section says little of its topic. Nor does one of few that has most of the document:
# it is a title, or "Terms".
LONGEST_SECTION = 20_000
FEWEST_SECTIONS = 4
WRAPPER_SHARE = 0.6
# Longer paragraphs, in sentences, and texts with fewer paragraphs, may change topic anywhere.
LONGEST_PARAGRAPH = 30
FEWEST_PARAGRAPHS = 3


class Break(IntEnum):
    """What comes before a sentence."""

    NONE = 0
    SENTENCE = 1
    PARAGRAPH = 2
    PARAGRAPH_IN_SECTION = 3
    SUBSECTION = 4
    SECTION = 5


def heading_flags(document: Document) -> Bools:
    flags = np.zeros(len(document.sentences), np.bool_)
    flags[[heading.sentence for heading in document.headings]] = True
    return flags


def find_breaks(document: Document) -> Ints:
    """A `Break` for each sentence of a document that has some."""
    breaks = _paragraph_breaks(document)
    if document.headings or document.clauses:
        _mark_sections(document, breaks)
        _keep_headings_with_text(heading_flags(document), breaks)
    breaks[[start >= len(document.text) for start, _ in document.sentences]] = Break.NONE
    breaks[0] = Break.SECTION
    return breaks


def _paragraph_breaks(document: Document) -> Ints:
    count = len(document.sentences)
    starts = np.array(sorted({0, *document.paragraph_starts}))
    lengths = np.diff(starts, append=count)
    open_ended = (lengths > LONGEST_PARAGRAPH) | (len(starts) < FEWEST_PARAGRAPHS)
    breaks = np.repeat(np.where(open_ended, Break.SENTENCE, Break.NONE), lengths)
    breaks[starts] = Break.PARAGRAPH
    return breaks


def _mark_sections(document: Document, breaks: Ints) -> None:
    offsets = [start for start, _ in document.sentences] + [len(document.text)]

    def share(first: int, end: int) -> float:
        return (offsets[end] - offsets[first]) / len(document.text)

    sections = find_sections(document)
    opens = {
        section.first: Break.SECTION
        if section.parent is None
        or share(sections[section.parent].first, sections[section.parent].end) > WRAPPER_SHARE / 2
        else Break.SUBSECTION
        for section in sections
    }
    opens = dict.fromkeys(_untitled_sections(document), Break.SECTION) | opens
    starts = sorted(opens)
    for first, end in zip(starts, [*starts[1:], len(breaks)], strict=False):
        inside = breaks[first:end]
        length = offsets[end] - offsets[first]
        is_wrapper = len(starts) < FEWEST_SECTIONS and share(first, end) > WRAPPER_SHARE
        if length <= LONGEST_SECTION and not is_wrapper:
            inside[inside == Break.PARAGRAPH] = Break.PARAGRAPH_IN_SECTION
            inside[(length <= WHOLE_SECTION) | (inside == Break.SENTENCE)] = Break.NONE
        breaks[first] = opens[first]


def _untitled_sections(document: Document) -> list[int]:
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


def _keep_headings_with_text(is_heading: Bools, breaks: Ints) -> None:
    breaks[1:][is_heading[:-1]] = Break.NONE
