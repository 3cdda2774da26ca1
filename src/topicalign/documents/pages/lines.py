"""Text with its place on a page, and how its pieces join into lines.

Coordinates are points from the lower left corner. Distances are in ems: times the font size.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from topicalign.documents.structure.labels import BULLET, is_only_a_label
from topicalign.documents.structure.writer import SUPERSCRIPTS

BODY_SIZE = 11.0  # points, where nothing tells the size of type
NARROWEST_GUTTER = 0.75
_SAME_ROW = 0.45
HIGHEST_MARK = 0.62
WORD_GAP = 0.14
_FARTHEST_HANGING = 7.0  # from a clause's number to its words
_OVERPRINT = 0.15
_RAISED = 0.15
_SAME_SIZE = 1.06
MARK_SIZE = 0.88  # of the size of the text that the mark is on
_NOTE_NUMBERS = re.compile(r"[(\[]?\d{1,3}(?:, ?\d{1,3})*[)\]]?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_LABEL = 16
_LONGEST_MARK = 8


@dataclass(slots=True)
class Line:
    """A line, or a piece of one. A struck-out piece has no text, and only holds its place."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold_length: int = 0  # of the bold or underlined words that open it
    is_fixed_pitch: bool = False
    rise: float = 0.0  # of a superscript, above the baseline
    hangs: bool = False  # whether it opens with a number or bullet that stands apart
    skipped: float = 0.0  # the height of the lines above it that were taken out

    @property
    def is_bold(self) -> bool:
        return self.bold_length >= len(self.text.rstrip(".:"))


Row = list[Line]  # lines that are level with each other, from left to right


class Rule(NamedTuple):
    """A horizontal line that is drawn on the page."""

    left: float
    right: float
    height: float


@dataclass
class Sheet:
    """What a page shows. `asides` stand outside its flow, such as a note typed in the margin."""

    rows: list[Row] = field(default_factory=list)
    rules: Sequence[Rule] = ()
    asides: Sequence[str] = ()
    height: float = 0.0
    is_scanned: bool = False  # so that places and letters are only roughly right
    links: list[tuple[str, str]] = field(default_factory=list)  # their words and targets


def rows_of(pieces: Iterable[Line]) -> list[Row]:
    """From the top down. Text that is drawn twice counts once, as bold."""
    rows: list[Row] = []
    top, size = float("inf"), 0.0
    for piece in sorted(pieces, key=attrgetter("baseline"), reverse=True):
        drop = top - piece.baseline
        if drop < _SAME_ROW * size and drop < _SAME_ROW * piece.size:
            rows[-1].append(piece)
        elif (
            size < MARK_SIZE * piece.size and drop < HIGHEST_MARK * piece.size and _are_marks(rows)
        ):
            rows[-1].append(piece)
            top, size = piece.baseline, piece.size
        else:
            rows.append([piece])
            top, size = piece.baseline, piece.size
    return [row if len(row) == 1 else _without_overprint(row) for row in rows]


def _are_marks(rows: Sequence[Row]) -> bool:
    """Whether the last row holds only what may be superscripts."""
    return all(len(piece.text) <= _LONGEST_MARK for piece in rows[-1])


def _without_overprint(row: Row) -> Row:
    first, *rest = sorted(row, key=attrgetter("left"))
    kept = [first]
    for piece in rest:
        last = kept[-1]
        if piece.text == last.text and piece.left - last.left < _OVERPRINT * piece.size:
            last.bold_length = len(last.text)
        else:
            kept.append(piece)
    return kept


def with_words_joined(row: Row) -> Row:
    """Join the pieces that no gutter parts, and each hanging number to its words."""
    if len(row) == 1:
        return row if row[0].text else []
    groups = [[row[0]]]
    for piece in row[1:]:
        last = groups[-1][-1]
        if piece.left - last.right < NARROWEST_GUTTER * max(piece.size, last.size):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    if len(groups) == 2 and len(groups[0]) == 1 and row[0].text == "o":
        row[0].text = "◦"  # Word's second level of bullets
    lines: Row = []
    for line in map(joined, groups):
        if lines and line.text and _hangs(lines, line, is_alone=len(groups) == 2):
            lines[-1] = joined([lines[-1], line])
            lines[-1].hangs = True
        elif line.text:
            lines.append(line)
    return lines


def _hangs(before: Row, words: Line, *, is_alone: bool) -> bool:
    """Whether the last line before the words is their number."""
    number = before[-1]
    if (
        len(before) > 1
        and " " not in before[-2].text
        and number.left - before[-2].right < words.left - number.right
    ):
        return False  # it ends a justified line, and the words are in the next column
    if words.left - number.right > _FARTHEST_HANGING * words.size or words.text[0].isdigit():
        return False
    return is_marker(number.text) or (is_alone and len(number.text) < 3 and number.text.isdigit())


def is_marker(text: str) -> bool:
    """Whether the text is just a bullet or a clause's number."""
    return len(text) <= _LONGEST_LABEL and (
        is_only_a_label(text) or bool(BULLET.fullmatch(f"{text} "))
    )


def joined(pieces: Sequence[Line]) -> Line:
    """One line from pieces that are in order from left to right."""
    if len(pieces) == 1:
        return pieces[0]
    main = max(pieces, key=lambda piece: len(piece.text))
    if len(main.text) <= _LONGEST_MARK:
        main = max(pieces, key=attrgetter("size"))
    backwards = is_right_to_left(main.text)
    text, bold_length, is_spaced, last = "", 0, False, None
    for piece in reversed(pieces) if backwards else pieces:
        if last:
            gap = last.left - piece.right if backwards else piece.left - last.right
            is_spaced = is_spaced or gap > WORD_GAP * main.size
            if not last.text and piece.text[:1] in ".,;:)":
                is_spaced = is_spaced and not piece.text
        if words := piece.text:
            if piece.size < MARK_SIZE * main.size and _is_raised(piece, main):
                words = _as_mark(words, text)
            opens_bold = piece.bold_length and (bold_length == len(text) or is_marker(text))
            text += " " + words if is_spaced and text else words
            if opens_bold:
                bold_length = len(text) - max(0, len(piece.text) - piece.bold_length)
            is_spaced = False
        last = piece
    return Line(
        text,
        pieces[0].left,
        max([piece.right for piece in pieces]),
        main.baseline,
        main.size,
        bold_length,
        all(piece.is_fixed_pitch for piece in pieces),
        hangs=pieces[0].hangs,
        skipped=pieces[0].skipped,
    )


def _is_raised(piece: Line, main: Line) -> bool:
    return piece.baseline + piece.rise - main.baseline > _RAISED * main.size


def _as_mark(mark: str, before: str) -> str:
    """A note's mark must not become a digit of the amount that it follows."""
    if _NOTE_NUMBERS.fullmatch(mark):
        return mark.translate(SUPERSCRIPTS) + ("" if before else " ")
    return mark


def as_shown(text: str) -> str:
    """Fonts often name a look-alike, such as a Greek question mark for a semicolon."""
    if text.isascii():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return unicodedata.normalize("NFC", paired)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and len(_RIGHT_TO_LEFT.findall(text)) * 2 > len(text)


def text_of(row: Row) -> str:
    return row[0].text if len(row) == 1 else " ".join([line.text for line in row])


def body_size(rows: Iterable[Row]) -> float:
    """The font size of most of the text."""
    sizes: dict[float, int] = defaultdict(int)
    for row in rows:
        for line in row:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def is_larger(size: float, other: float) -> bool:
    return size > other * _SAME_SIZE
