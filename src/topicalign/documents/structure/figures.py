"""Telling a clause's number from a figure that opens a line, such as "71.5" or "2.5 Million"."""

import re
from collections.abc import Collection, Sequence

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.series import Opening
from topicalign.documents.structure.unnumbered import is_body

_LINES_TO_A_BODY = 3  # its number, its title, and perhaps that of a part of it
_PROSE = re.compile(r"(?:\b[a-z]++,?\s++){4}")
_NEAR = 300  # characters
_STEPS = (-2, -1, 1, 2)  # a clause between may have been struck out

Number = tuple[int, ...]


def without_figures(
    openings: Sequence[Opening], body: str, paragraphs: Sequence[Paragraph]
) -> list[Opening]:
    """A clause has neighbours in the numbering, or else wording of its own."""
    numbers = [_number(opening) for opening in openings]
    known = {number[:depth] for number in numbers for depth in range(1, len(number) + 1)}
    parents = {number[:-1] for number in numbers}
    own = set(numbers)

    def is_figure(opening: Opening, number: Number) -> bool:
        label, paragraph, title = opening.label, opening.paragraph, opening.title
        start = paragraph.start
        if label is None or len(number) < 2 or paragraph.level or not body[start].isdigit():
            return False
        is_alone = label.end == paragraph.end or "\n" in body[start : label.end]
        if number in parents or _has_neighbour(number, own, known):
            near = paragraphs[opening.index : opening.index + _LINES_TO_A_BODY]
            is_over_text = any(is_body(body, other) for other in near)
            return is_alone and not (is_over_text or _PROSE.search(body, start, start + _NEAR))
        is_titled = title is not None and (title.look == "bold" or title.text.count(" ") > 1)
        return not (is_body(body, paragraph) or (is_titled and not is_alone))

    return [x for x, number in zip(openings, numbers, strict=True) if not is_figure(x, number)]


def _number(opening: Opening) -> Number:
    if (label := opening.label) is None or label.family == "annex":
        return ()
    parts = label.number.split(".")
    return tuple(map(int, parts)) if len(parts) > 1 else (label.ordinal,)


def _has_neighbour(number: Number, own: Collection[Number], known: Collection[Number]) -> bool:
    """`known` also has the first parts of the numbers: 4 and 4.2, for 4.2.1."""
    *parent, last = number
    if any((*parent, last + step) in own for step in _STEPS):
        return True
    is_uncle_known = any((*parent[:-1], parent[-1] + step) in known for step in (-1, 1))
    return last <= 1 and (tuple(parent) in own or parent == [1] or is_uncle_known)
