"""Which line breaks are the author's, and which only wrap the text?"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from topicalign.documents.structure.draft import Lines
from topicalign.documents.structure.labels import (
    BULLET,
    Label,
    find_label,
    is_item,
    is_label_word,
    sure_label,
)
from topicalign.documents.structure.wording import ends_item, ends_with_stop, runs_on, title_case
from topicalign.text.sentences import is_punctuated

_PLAIN_WORD = re.compile(r"[A-Za-z]++(?![.)]| [\dIVX]+\b)")

_WIDEST_WRAP = 200
_WIDEST_SOURCE_WRAP = 320  # text taken from HTML keeps the line ends of its source
_USUAL_WRAP = 60  # text that is narrower must show a sentence running on to count as wrapped
_WIDTH_SAMPLE = 60  # lines
_FULL = 0.75  # of the usual width: a line that falls short of it was ended on purpose
_DEEPEST_INDENT = 12  # a line that starts further in is centred
_LONGEST_PLAIN_ITEM = 40  # in a list that has no bullets
_FEWEST_PLAIN_ITEMS = 3
_LONGEST_ITEM = 12  # lines


class LineBreaks:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._width = _wrap_width(lines)

    def divide(self, block: Sequence[int]) -> Iterator[tuple[int, int, bool]]:
        """Each paragraph in a run of lines: its first and last line, and whether it is an item."""
        items = self._plain_items(block) if len(block) >= _FEWEST_PLAIN_ITEMS else ()
        stripped, full = (
            self._lines.stripped,
            self._width * _FULL if self._width and not items else math.inf,
        )
        # Most breaks in wrapped text lie between two plain words, after a full line.
        doubtful = [
            (above, below)
            for above, below in pairwise(block)
            if len(stripped[above]) < full
            or not (stripped[above][-1].isalnum() and _PLAIN_WORD.match(stripped[below]))
        ]
        first = block[0]
        for above, below in doubtful:
            if below in items or above in items or self._breaks(first, above, below):
                yield first, above, above in items
                first = below
        yield first, block[-1], block[-1] in items

    def _plain_items(self, block: Sequence[int]) -> Collection[int]:
        """The lines of lists with no bullets: short phrases, alone or after a colon."""
        stripped = self._lines.stripped
        phrases = {
            i for i in block if len(stripped[i]) <= _LONGEST_PLAIN_ITEM and _is_phrase(stripped[i])
        }
        items: set[int] = set()
        for are_phrases, group in groupby(block, phrases.__contains__) if len(phrases) > 1 else ():
            run = list(group)
            introduced = run[0] > block[0] and stripped[run[0] - 1].endswith(":")
            if are_phrases and (len(run) == len(block) or (introduced and len(run) > 1)):
                items.update(run)
        return items

    def _breaks(self, first: int, above: int, below: int) -> bool:
        """Whether the paragraph that began on line `first` ends between two lines."""
        before, after = self._lines.stripped[above], self._lines.stripped[below]
        if (
            above == first and len(before) < _LONGEST_PLAIN_ITEM and is_label_word(before)
        ):  # "Section", and its number below
            return False
        has_room = self._has_room(above, after)
        if bullet := BULLET.match(after):
            is_dash = bullet[0][0] in "-–" and not BULLET.match(self._lines.stripped[first])
            return not is_dash or has_room or before[-1] == ":" or ends_with_stop(before)
        if label := sure_label(after):
            return self._opens_item(label, first, above, below)
        if ends_with_stop(before):
            is_indented = above > first and self._lines.indent(below) > self._lines.indent(above)
            is_break = has_room or is_indented or self._is_title(below)
            return is_break and not (self._width and after[0].islower())
        if below > above + 1:  # across a page break
            return above == first and self._is_title(above) and not runs_on(before, after)
        is_unwrapped = len(before) > _WIDEST_WRAP >= self._width
        return is_unwrapped or (has_room and not runs_on(before, after))

    def _has_room(self, index: int, following: str) -> bool:
        """Whether the first word of what follows would have fitted on the line with ease."""
        if not self._width:
            return True
        if len(self._lines.stripped[index]) >= self._width * _FULL:
            return False
        indent = min(self._lines.indent(index), _DEEPEST_INDENT)
        used = indent + len(self._lines.stripped[index]) + len(following.partition(" ")[0])
        return used < self._width * _FULL

    def _is_title(self, index: int) -> bool:
        line = self._lines.stripped[index]
        if len(line) > _WIDEST_WRAP or ends_with_stop(line) or not self._has_room(index, ""):
            return False
        return title_case(line) in ("capitals", "title") or bool(find_label(line))

    def _opens_item(self, label: Label, first: int, above: int, below: int) -> bool:
        """Whether a label opens its line by design, and not because "see Section 2." wrapped."""
        lines = self._lines
        before, has_room = lines.stripped[above], self._has_room(above, lines.stripped[below])
        if _counts(lines.stripped[first], label, -1):
            return True
        if label.may_be_year and not ends_with_stop(before):
            return False
        if ends_item(before):
            following = lines.stripped[below + 1 : below + _LONGEST_ITEM]
            is_set_off = has_room or lines.indent(below) != lines.indent(above)
            return is_set_off or any(_counts(line, label, 1) for line in following)
        if ends_with_stop(before):
            return has_room or not label.is_worded or self._is_title(below)
        return has_room and not runs_on(before, "A")


def _counts(line: str, label: Label, step: int) -> bool:
    """Whether the line opens with the label that is `step` further in the count."""
    other = find_label(line)
    return other is not None and other.is_like(label) and other.ordinal == label.ordinal + step


def _is_phrase(line: str) -> bool:
    if ends_with_stop(line) or line[-1] == ":" or ": " in line or runs_on(line, "A"):
        return False
    return not is_item(line)


def _wrap_width(lines: Lines) -> int:
    """The column at which the text is wrapped, or 0 if lines end only where the author chose."""
    stripped = lines.stripped
    followed = [i for i in range(len(stripped) - 1) if stripped[i + 1] and stripped[i]]
    if not followed:
        return 0
    sample = followed[:: len(followed) // _WIDTH_SAMPLE + 1]
    lengths = {index: len(lines.whole[index].rstrip()) for index in sample}
    width = sorted(lengths.values())[len(lengths) * 9 // 10]
    full = [index for index, length in lengths.items() if length >= width * _FULL]
    unfinished = [index for index in full if not ends_with_stop(stripped[index])]
    if width > _WIDEST_SOURCE_WRAP or len(unfinished) * 2 < len(full):
        return 0
    if width > _WIDEST_WRAP and not is_punctuated(" ".join(stripped[index] for index in full)):
        return 0
    is_usual = len(full) > 2 and (width > _USUAL_WRAP or not stripped[full[0]].isascii())
    return (
        width if is_usual or any(runs_on(stripped[i], stripped[i + 1]) for i in unfinished) else 0
    )
