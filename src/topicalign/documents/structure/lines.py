"""Lines become paragraphs: which line breaks are the author's, and which only wrap the text?"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import BULLET, Label, find_label
from topicalign.documents.structure.wording import ends_with_stop, runs_on, title_case

_RULE = re.compile(r"([-=_*~#^+─━═])(?: ?\1){2,}+")
_RULE_STARTS = frozenset("-=_*~#^+─━═")
_UNDERLINE_LEVELS = {"=": 1, "═": 1, "-": 2, "─": 2, "~": 3, "^": 4}
_ENDS_ITEM = re.compile(r"(?:[:;]|[;,] (?:and|or))$")

_WIDEST_WRAP = 200
_FULL = 0.75  # of the usual width: a line that falls short of it was ended on purpose
_DEEPEST_INDENT = 12  # a line that starts further in is centred
_LONGEST_TITLE = 100
_LONGEST_PLAIN_ITEM = 40  # in a list that has no bullets
_FEWEST_PLAIN_ITEMS = 3
_LONGEST_ITEM = 12  # lines


@dataclass(frozen=True)
class Lines:
    """A text's lines without their surrounding white space, and where each whole line starts."""

    whole: Sequence[str]
    stripped: Sequence[str]
    offsets: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Lines":
        whole = text.split("\n")
        offsets = list(accumulate([len(line) + 1 for line in whole], initial=0))
        return cls(whole, [line.strip() for line in whole], offsets)

    def indent(self, index: int) -> int:
        return len(self.whole[index]) - len(self.whole[index].lstrip())

    def span(self, first: int, last: int) -> Span:
        end = self.offsets[last] + len(self.whole[last].rstrip())
        return self.offsets[first] + self.indent(first), end


class Layout:
    """Finds paragraphs among the lines, and the rules and underlines between them.

    `taken` has the paragraphs that markup has settled, by first line, each with the line after it.
    `margins` are the lines of page breaks, headers and footers, which a paragraph may run across.
    """

    def __init__(
        self, lines: Lines, taken: Mapping[int, tuple[Paragraph, int]], margins: Collection[int]
    ) -> None:
        self.paragraphs: list[Paragraph] = []
        self.rules: list[Span] = []
        self._lines, self._margins = lines, margins
        self._width = _wrap_width(lines)
        block: list[int] = []
        resume = 0
        for index, line in enumerate(lines.stripped):
            if index < resume or index in margins or not (line or index in taken):
                continue
            if index in taken:
                self._close(block)
                paragraph, resume = taken[index]
                self.paragraphs.append(paragraph)
            elif line[0] in _RULE_STARTS and _RULE.fullmatch(line):
                self._rule(block, index)
            else:
                if block and block[-1] < index - 1 and not self._bridges(block[-1], index):
                    self._close(block)
                block.append(index)
        self._close(block)

    def _bridges(self, above: int, below: int) -> bool:
        """Whether a paragraph may go on across the gap between two lines."""
        if not self._margins:
            return False
        margins = sum(index in self._margins for index in range(above + 1, below))
        if margins == below - above - 1:
            return True
        return margins > 0 and not ends_with_stop(self._lines.stripped[above])

    def _rule(self, block: list[int], index: int) -> None:
        self.rules.append(self._lines.span(index, index))
        level = _UNDERLINE_LEVELS.get(self._lines.stripped[index][0])
        touches = bool(block) and block[-1] == index - 1
        self._close(block)
        if level and touches and (title := self.paragraphs[-1]).kind == "prose":
            line = self._lines.stripped[index - 1]
            is_sentence = line.endswith(".") and title_case(line) in (None, "sentence")
            if title.end - title.start <= _LONGEST_TITLE and not is_sentence:
                title.kind, title.level = "heading", level

    def _close(self, block: list[int]) -> None:
        """Turn a run of lines into paragraphs, and empty it."""
        lines = self._lines
        for first, last, is_item in self._divide(block) if block else ():
            is_bullet = is_item or BULLET.match(lines.stripped[first])
            start, end = lines.span(first, last)
            indent = len(lines.whole[first][: start - lines.offsets[first]].expandtabs(4))
            self.paragraphs.append(
                Paragraph(start, end, "bullet" if is_bullet else "prose", 0, indent)
            )
        block.clear()

    def _divide(self, block: Sequence[int]) -> Iterator[tuple[int, int, bool]]:
        items = self._plain_items(block) if len(block) >= _FEWEST_PLAIN_ITEMS else ()
        first = above = block[0]
        for below in block[1:]:
            if below in items or above in items or self._breaks(first, above, below):
                yield first, above, above in items
                first = below
            above = below
        yield first, above, above in items

    def _plain_items(self, block: Sequence[int]) -> Collection[int]:
        """The lines of lists with no bullets: short phrases, alone or after a colon."""
        stripped = self._lines.stripped
        items: set[int] = set()
        run: list[int] = []
        for index in [*block, None]:
            line = "" if index is None else stripped[index]
            if index is not None and len(line) <= _LONGEST_PLAIN_ITEM and _is_phrase(line):
                run.append(index)
            elif run:
                introduced = run[0] > block[0] and stripped[run[0] - 1].endswith(":")
                if len(run) == len(block) or (introduced and len(run) > 1):
                    items.update(run)
                run = []
        return items

    def _breaks(self, first: int, above: int, below: int) -> bool:
        lines = self._lines
        before, after = lines.stripped[above], lines.stripped[below]
        if (
            after[0].islower()
            and after[1:2].isalpha()
            and before[-1].isalpha()
            and ")" not in after[:5]
        ):
            return False  # most breaks in wrapped text, settled quickly
        indent = min(lines.indent(above), _DEEPEST_INDENT)
        needed = indent + len(before) + len(after.partition(" ")[0])
        has_room = needed < self._width * _FULL or not self._width
        stopped = ends_with_stop(before)
        if bullet := BULLET.match(after):
            is_dash = bullet[0][0] in "-–" and not BULLET.match(lines.stripped[first])
            return not is_dash or stopped or has_room or before[-1] == ":"
        if (label := find_label(after, 0, len(after))) and label.family != "bare":
            return self._opens_item(label, first, above, below, has_room)
        if stopped:
            is_indented = lines.indent(below) > lines.indent(above) and above > first
            return (has_room or is_indented) and not (self._width and after[0].islower())
        if below > above + 1:  # across a page break
            return above == first and has_room and _is_title(before) and not runs_on(before, after)
        return has_room and not runs_on(before, after)

    def _opens_item(self, label: Label, first: int, above: int, below: int, has_room: bool) -> bool:
        """Whether a label opens its line by design, and not because "see Section 2." wrapped."""
        lines = self._lines
        opening, before = lines.stripped[first], lines.stripped[above]
        previous = find_label(opening, 0, len(opening))
        if previous and previous[:3] == (label.family, label.style, label.ordinal - 1):
            return True
        if _ENDS_ITEM.search(before[-6:]):
            return (
                has_room or lines.indent(below) != lines.indent(above) or self._recurs(label, below)
            )
        if ends_with_stop(before):
            return has_room or label.family not in ("division", "section", "annex")
        return has_room and not runs_on(before, "A")

    def _recurs(self, label: Label, index: int) -> bool:
        """Whether the next label in the count opens a line soon after."""
        following = self._lines.stripped[index + 1 : index + _LONGEST_ITEM]
        labels = (find_label(line, 0, len(line)) for line in following)
        return any(n and n[:3] == (label.family, label.style, label.ordinal + 1) for n in labels)


def _is_title(line: str) -> bool:
    return title_case(line) in ("capitals", "title") or find_label(line, 0, len(line)) is not None


def _is_phrase(line: str) -> bool:
    marked = BULLET.match(line) or find_label(line, 0, len(line))
    return not (marked or ends_with_stop(line) or line[-1] == ":" or runs_on(line, "A"))


def _wrap_width(lines: Lines) -> int:
    """The column at which the text is wrapped, or 0 if lines end only where the author chose."""
    stripped = lines.stripped
    followed = [
        index for index in range(len(stripped) - 1) if stripped[index + 1] and stripped[index]
    ]
    if not followed:
        return 0
    lengths = {
        index: len(lines.whole[index].rstrip()) for index in followed[:: len(followed) // 200 + 1]
    }
    width = sorted(lengths.values())[len(lengths) * 9 // 10]
    full = [index for index, length in lengths.items() if length >= width * _FULL]
    unfinished = [index for index in full if not ends_with_stop(stripped[index])]
    shows_it = any(runs_on(stripped[index], stripped[index + 1]) for index in unfinished)
    is_wide = width > _LONGEST_PLAIN_ITEM * 1.5 or not stripped[full[0]].isascii()
    is_wrapped = len(unfinished) * 2 >= len(full) and (shows_it or (is_wide and len(full) > 2))
    return width if is_wrapped and width <= _WIDEST_WRAP else 0
