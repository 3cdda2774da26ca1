"""Lines of plain text become paragraphs, rules and underlined headings."""

import re
from collections.abc import Collection, Mapping

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Kind, Paragraph
from topicalign.documents.structure.labels import BULLET
from topicalign.documents.structure.line_breaks import LineBreaks
from topicalign.documents.structure.lines import Lines
from topicalign.documents.structure.wording import ends_with_stop, title_case

_RULE_MARKS = "-=_*~#^+─━═"
_RULE = re.compile(r"(.)(?: ?\1){2,}+")
_UNDERLINE_LEVELS = {"=": 1, "═": 1, "-": 2, "─": 2, "~": 3, "^": 4}
_LONGEST_TITLE = 100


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
            elif line[0] in _RULE_MARKS and _RULE.fullmatch(line):
                self._rule(block, index)
            else:
                after_gap = bool(block) and block[-1] < index - 1
                if after_gap and not (margins and self._bridges(block[-1], index)):
                    self._close(block)
                block.append(index)
        self._close(block)

    def _bridges(self, above: int, below: int) -> bool:
        """Whether a paragraph may go on across the gap between two lines."""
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
