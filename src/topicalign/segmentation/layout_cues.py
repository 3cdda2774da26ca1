"""What paragraphs, headings, clauses, turns and blocks say for a cut, in log odds.

The labelled corpora have paragraphs but none of the rest, whose weights are set by judgement.
"""

import math
from collections import Counter, defaultdict
from statistics import median_high

import numpy as np

from topicalign.documents.document import Document
from topicalign.numeric.arrays import Floats

PARAGRAPHS = ("inside_paragraph", "between_long_paragraphs")
# A longer paragraph, in sentences, is more likely a text that lost its breaks.
LONG_PARAGRAPH = 15

# As good as forbidden, but a count or a size limit can still force the cut.
NEVER = -100.0
# A heading is worth more the longer the sections beside it, or those of its level, are: about 0 for
# run-in titles, 5 for sections of a page and 8 for chapters. The top level is worth TOP_HEADING at
# least, and the next nearly as much, if those above it make only a few parts.
TOP_HEADING, FEW_PARTS = 7.0, 6
HEADING_SLOPE, HEADING_OFFSET = 2.2, -2.5
# Where an author uses headings, a change of topic seldom goes without one.
NO_HEADING = -2.0
# A title used this many times as often as most, such as "See also", is a label within a topic.
LABEL_USES = 6
# For clauses without a title, such as 4, 4.2 and 4.2(a).
CLAUSE_BY_DEPTH = (3.0, 1.0, -1.0)
INSIDE_TURN = -12.0
INSIDE_BLOCK = {"list": -3.0, "table": -8.0, "code": -8.0}


def paragraph_cues(document: Document) -> Floats:
    """A row for the cut before each sentence, and a column for each name in `PARAGRAPHS`."""
    n = len(document.sentences)
    cues = np.zeros((n, len(PARAGRAPHS)))
    starts = [s for s in document.paragraph_starts if 0 < s < n]
    if starts:
        bounds = np.array([0, *starts, n])
        lengths = bounds[1:] - bounds[:-1]
        cues[:, 0] = np.repeat(_trust(lengths), lengths)
        cues[starts, 0] = 0
        cues[starts, 1] = np.log(np.minimum(lengths[:-1] + lengths[1:], 2 * LONG_PARAGRAPH) / 2)
    return cues


def _trust(lengths: Floats) -> Floats:
    return LONG_PARAGRAPH / np.maximum(lengths, LONG_PARAGRAPH)


def add_structure(document: Document, evidence: Floats) -> None:
    """Add to the evidence for a cut before each sentence."""
    if document.turns:
        _add_turns(document, evidence)
    if document.blocks:
        _add_blocks(document, evidence)
    titled = {heading.sentence for heading in document.headings}
    for clause in document.clauses:
        if clause.sentence not in titled:
            depth = clause.number.strip(".").count(".") + clause.number.count("(")
            evidence[clause.sentence] += CLAUSE_BY_DEPTH[min(depth, len(CLAUSE_BY_DEPTH) - 1)]
    if document.headings:
        _add_headings(document, evidence)


def _add_turns(document: Document, evidence: Floats) -> None:
    """Cut between turns. A long speech is prose, though, and can be cut where prose can."""
    bounds = np.unique([0, *(turn.sentence for turn in document.turns), len(evidence)])
    inside = np.repeat(INSIDE_TURN * _trust(np.diff(bounds)) ** 3, np.diff(bounds))
    inside[bounds[:-1]] = 0
    evidence += inside


def _add_blocks(document: Document, evidence: Floats) -> None:
    starts = [start for start, _ in document.sentences]
    ranges = np.searchsorted(starts, [block.span for block in document.blocks])
    for block, (first, end) in zip(document.blocks, ranges.tolist(), strict=True):
        evidence[first + 1 : end] += INSIDE_BLOCK[block.kind]


def _add_headings(document: Document, evidence: Floats) -> None:
    """Headings that follow one another stay together, and count as the highest of them."""
    worth, labels = _worth_by_level(document), _labels(document)
    if len(document.headings) > 2:
        evidence += NO_HEADING
    following: dict[int, float] = {}
    lengths = _longest_sections(document)
    for heading in reversed(document.headings):
        s = heading.sentence
        is_label = heading.title in labels and heading.clause is None
        by_length = _worth_of_length(lengths[s])
        own = NO_HEADING if is_label else max(worth.get(heading.level, 0), by_length, 0)
        evidence[s] = following[s] = max(own, following.get(s + 1, NO_HEADING))
        evidence[s + 1 : s + 2] = NEVER


def _longest_sections(document: Document) -> dict[int, int]:
    """By each heading's sentence, the length of the longest section that starts or ends there."""
    longest: dict[int, int] = defaultdict(lambda: 1)
    marks = [(heading.sentence, heading.level) for heading in document.headings]
    path: list[tuple[int, float]] = []
    for end, level in [*marks, (len(document.sentences), -math.inf)]:
        while path and path[-1][1] >= level:
            start, _ = path.pop()
            for edge in (start, end):
                longest[edge] = max(longest[edge], end - start)
        path.append((end, level))
    return longest


def _worth_of_length(sentences: float) -> float:
    return HEADING_SLOPE * math.log(sentences) + HEADING_OFFSET


def _labels(document: Document) -> set[str]:
    uses = Counter(heading.title for heading in document.headings)
    usual = median_high(uses.values())
    return {title for title, count in uses.items() if count >= LABEL_USES * usual}


def _worth_by_level(document: Document) -> dict[int, float]:
    # A title on the first line outranks the sections, but marks no cut.
    counts = Counter(heading.level for heading in document.headings if heading.sentence > 0)
    worth: dict[int, float] = {}
    sections = 1
    for rank, level in enumerate(sorted(counts)):
        least = TOP_HEADING - 2 * rank if sections <= FEW_PARTS else -math.inf
        sections += counts[level]
        worth[level] = max(_worth_of_length(len(document.sentences) / sections), least)
    return worth
