"""From the lines of a column to its paragraphs, headings, tables and code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from topicalign.documents.pages.columns import in_reading_order
from topicalign.documents.pages.lines import Line, Row, Sheet, is_larger, is_right_to_left
from topicalign.documents.pages.tables import split_tables
from topicalign.documents.structure.draft import Kind
from topicalign.documents.structure.labels import (
    BULLET,
    find_label,
    is_item,
    split_title,
    sure_label,
)
from topicalign.documents.structure.tables import lays_out_prose
from topicalign.documents.structure.wording import ends_with_stop, runs_on, title_case

# Distances are in ems.
_WIDEST_SPACING = 2.6
_INDENT = 0.8
_CHARACTER = 0.5
_WIDER_GAP = 1.2  # times the usual distance between lines
_RAGGED = 0.15  # of the column's width: so much may stay empty in a line that is full
_NEIGHBOURS = 8  # lines before and after, among which the column's edge is sought
_FEWEST_WORDS = 8  # in a full line
_RIGHT = attrgetter("right")
_FIELD = re.compile(r"[A-Z][\w -]{1,12}:")
_LONGEST_HEADING = 200
_PLAINLY_LARGER = 1.15
_FIRST_UNSPACED = "\u2e80"  # Chinese and Japanese put no space between lines
_FIRST_HANGUL = "\uac00"


@dataclass(frozen=True, slots=True)
class Part:
    """A table's rows are lines, with tabs between cells."""

    kind: Kind
    text: str
    bold_length: int = 0
    size: float = 0.0
    opens_column: bool = False


class Body(NamedTuple):
    """How most of a document's text is set."""

    size: float
    spacing: float | None


def line_spacing(rows: Sequence[Row]) -> float | None:
    """The usual distance, in ems, between the lines of a sentence."""
    return _spacing([row[0] for row in rows])


def _spacing(lines: Sequence[Line]) -> float | None:
    gaps = sorted(
        [(a.baseline - b.baseline) / a.size for a, b in pairwise(lines) if b.text[0].islower()]
    )
    return max(1.0, gaps[len(gaps) // 4]) if gaps else None


def parts_of(sheet: Sheet, body: Body) -> list[Part]:
    parts: list[Part] = []
    # On a typewritten page, a fixed pitch is no sign of code.
    has_code = sum([row[0].is_fixed_pitch for row in sheet.rows]) < 0.8 * len(sheet.rows)
    for column in in_reading_order(sheet.rows, sheet.rules):
        for index, (lines, table) in enumerate(split_tables(column, sheet.rules)):
            parts += _paragraphs(lines, body, has_code=has_code, opens_column=index == 0)
            texts = [[_text(cell) for cell in row] for row in table]
            if table and lays_out_prose(texts):
                parts += (part for row in table for cell in row for part in _paragraphs(cell, body))
            elif table:
                text = "\n".join("\t".join(row).rstrip("\t") for row in texts)
                parts.append(Part("table", text, size=body.size))
    return parts


def _paragraphs(
    lines: Sequence[Line], body: Body, *, has_code: bool = False, opens_column: bool = False
) -> Iterator[Part]:
    if not lines:
        return
    gaps = ((a.baseline - b.baseline) / a.size for a, b in pairwise(lines))
    spacing = _spacing(lines) or body.spacing or min(gaps, default=1.0)
    ends = [i for i in range(1, len(lines)) if _is_break(lines, i, spacing, has_code)]
    for start, end in pairwise([0, *ends, len(lines)]):
        own = lines[start:end]
        text, size = _text(own), own[0].size
        if has_code and len(own) > 1 and all(line.is_fixed_pitch for line in own):
            yield Part("code", "\n".join(line.text for line in own), size=size)
        elif is_larger(size, body.size) and _is_heading(text, size / body.size):
            yield Part("heading", text, size=size)
        else:
            yield Part("prose", text, _bold_length(own), size, opens_column and start == 0)


def _is_break(lines: Sequence[Line], index: int, spacing: float, has_code: bool) -> bool:
    """Whether a paragraph starts at this line."""
    above, line = lines[index - 1], lines[index]
    gap = (above.baseline - line.baseline - line.skipped) / above.size
    is_apart = gap > spacing * _WIDER_GAP
    is_plain = line.text[:2].isalpha() and line.text[0].islower() and not line.hangs
    if is_plain and not is_apart and line.size == above.size and not above.is_bold:
        return False
    if gap > _WIDEST_SPACING and is_apart:
        return True
    if has_code and above.is_fixed_pitch and line.is_fixed_pitch:
        return is_apart
    if (
        line.hangs
        or line.text[0] in "☐☑☒"
        or is_larger(max(above.size, line.size), min(above.size, line.size))
    ):
        return True
    has_room, has_stop = _has_room(lines, index), ends_with_stop(above.text)
    label = find_label(line.text)
    if BULLET.match(line.text) or (label and sure_label(line.text)):
        opens_item = has_room or above.text[-1] in ":;" or above.text.endswith(("; and", "; or"))
        is_moved = abs(line.left - above.left) > _INDENT * line.size
        is_bullet = not label and line.text[0] not in "-–+"
        if (
            is_apart
            or has_stop
            or is_bullet
            or (opens_item and (has_room or is_moved or line.is_bold))
        ):
            return True
    if is_apart:  # one page may mix single and double spacing
        return (
            has_room
            or has_stop
            or above.is_bold
            or bool(line.bold_length)
            or above.text[-1] in ":;"
        )
    if runs_on(above.text, line.text):
        return has_room and above.is_bold and not line.bold_length
    if has_room or (has_stop and _is_indented(line, above)):
        return not (
            above.is_bold
            and line.is_bold
            and not has_stop
            and not label
            and _is_centred(above, line)
        )
    if above.is_bold:
        return not line.bold_length
    return has_stop and line.is_bold


def _is_centred(above: Line, line: Line) -> bool:
    """As the lines of a long title are."""
    is_moved = abs(above.left - line.left) > line.size
    is_long = above.right - above.left > 20 * line.size
    return (
        is_long and is_moved and abs(above.left + above.right - line.left - line.right) < line.size
    )


def _is_indented(line: Line, above: Line) -> bool:
    """Whether a line is set in to open a paragraph, and not to clear a number that hangs."""
    if line.left - above.left <= _INDENT * above.size:
        return False
    return not is_item(above.text)


def _has_room(lines: Sequence[Line], index: int) -> bool:
    """Whether the line's first word would have fitted with ease on the line above."""
    above, line = lines[index - 1], lines[index]
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    if is_right_to_left(above.text):
        above, line, *near = (
            replace(x, left=-x.right, right=-x.left) for x in (above, line, *near)
        )
    edges = sorted(map(_RIGHT, near))
    edge = max(edges[len(edges) * 3 // 4], line.right)  # a wide caption is not the edge
    if above.text.count(" ") < _FEWEST_WORDS and _FIELD.match(line.text):
        return True  # in a signature block, all lines are short
    word = 1 if _is_unspaced(line.text[0]) else len(line.text.partition(" ")[0])
    return edge - above.right > word * _CHARACTER * above.size + _RAGGED * (edge - above.left)


def _is_unspaced(character: str) -> bool:
    return _FIRST_UNSPACED <= character < _FIRST_HANGUL or "\uff00" <= character <= "\uff60"


def _text(lines: Iterable[Line]) -> str:
    """A word that is divided before a small letter keeps "- ", to be judged by the whole text."""
    pieces: list[str] = []
    for line in lines:
        if pieces:
            last, first = pieces[-1][-1], line.text[0]
            is_compound = last == "-" and pieces[-1][-2:-1].isalnum() and not first.islower()
            if not (is_compound or (first > "z" and _is_unspaced(first) and _is_unspaced(last))):
                pieces.append(" ")
        pieces.append(line.text)
    return "".join(pieces)


def _bold_length(lines: Sequence[Line]) -> int:
    length = 0
    for line in lines:
        if line.bold_length < len(line.text):
            return length + line.bold_length
        length += len(line.text) + 1
    return length


def _is_heading(text: str, enlargement: float) -> bool:
    if len(text) > _LONGEST_HEADING:
        return False
    title = split_title(text)[0]
    is_plain = enlargement > _PLAINLY_LARGER and title[:1].isupper() and text[-1] not in ".,;"
    return is_plain or title_case(title) is not None or (not title and not text.isdigit())
