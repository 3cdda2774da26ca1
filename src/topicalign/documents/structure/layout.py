"""Lines of plain text become paragraphs, rules and underlined headings."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Kind, Lines, Paragraph
from topicalign.documents.structure.labels import BULLET, find_label
from topicalign.documents.structure.line_breaks import LineBreaks
from topicalign.documents.structure.wording import (
    breaks_off_before,
    ends_with_stop,
    resumes,
    title_case,
)
from topicalign.text.sentences import is_punctuated

_RULE_MARKS = "-=_*~#^+─━═"
_RULE = re.compile(r"(.)(?: ?\1){2,}+")
_UNDERLINE_LEVELS = {"=": 1, "═": 1, "-": 2, "─": 2, "~": 3, "^": 4}
_LONGEST_TITLE = 100
_DASHES = re.compile(r"--++(?: ++-++)*+")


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
        self._lines, self._margins = lines, set(margins)
        self._breaks = LineBreaks(lines)
        block: list[int] = []
        resume = 0
        for index, line in enumerate(lines.stripped):
            if not (line or index in taken) or index < resume or index in margins:
                continue
            if index in taken:
                self._close(block)
                paragraph, resume = taken[index]
                self.paragraphs.append(paragraph)
            elif line[0] == "-" and self._underlines_words(block, index):
                self.rules.append(lines.span(index, index))
                self._margins.add(index)
            elif line[0] in _RULE_MARKS and _RULE.fullmatch(line):
                self._rule(block, index)
            else:
                after_gap = bool(block) and block[-1] < index - 1
                if after_gap and not self._bridges(block, index):
                    self._close(block)
                block.append(index)
        self._close(block)

    def _bridges(self, block: list[int], below: int) -> bool:
        """Whether a paragraph may go on across the gap between its lines and another."""
        above, stripped = block[-1], self._lines.stripped
        before, after = stripped[above], stripped[below]
        if self._margins and not self._margins.isdisjoint(gap := range(above + 1, below)):
            return self._margins.issuperset(gap) or not ends_with_stop(before)
        if before[-1] == "." or not breaks_off_before(before, after):
            return False
        # Notes and chat that do without capitals and stops have only their blank lines.
        return not resumes(stripped[block[0]]) and self._is_punctuated

    @cached_property
    def _is_punctuated(self) -> bool:
        return is_punctuated("\n".join(self._lines.stripped))

    def _underlines_words(self, block: list[int], index: int) -> bool:
        """Whether dashes stress words of the line above, as on a typewriter, and make no title."""
        lines = self._lines
        dashes = lines.stripped[index]
        if not (block and block[-1] == index - 1 and _DASHES.fullmatch(dashes)):
            return False
        above = lines.stripped[index - 1]
        below = lines.stripped[index + 1] if index + 1 < len(lines.stripped) else ""
        label = find_label(above)
        is_title = title_case(above[label.end if label else 0 :]) is not None
        if resumes(below) and not ends_with_stop(above) and (len(block) > 1 or not is_title):
            return True
        if len(dashes) >= len(above) - 1:
            return False
        is_markdown = dashes == lines.whole[index].rstrip() and " " not in dashes
        in_prose = ". " in above[label.end if label else 0 :] or (resumes(above) and len(block) > 1)
        return in_prose or not (is_markdown or is_title)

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
        if len(block) == 1:
            self._add(block[0], block[0], False)
        elif block:
            for found in self._breaks.divide(block):
                self._add(*found)
        block.clear()

    def _add(self, first: int, last: int, is_item: bool) -> None:
        lines = self._lines
        kind: Kind = "bullet" if is_item or BULLET.match(lines.stripped[first]) else "prose"
        start, end = lines.span(first, last)
        margin = start - lines.offsets[first]
        indent = len(lines.whole[first][:margin].expandtabs(4)) if margin else 0
        self.paragraphs.append(Paragraph(start, end, kind, 0, indent))
