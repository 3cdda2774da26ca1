"""The headings, tables, code and front matter of Markdown, as markdown-it finds them."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Kind, Lines, Paragraph

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SIGNS = re.compile(r"\n[ >]*+(?:<table|#{1,6}[ \t]|```|~~~|\|? ?:?-++:? ?\|)")
_FRONT_MATTER = re.compile(r"--- *\n[\w-]+ ?:")
_HEADING_MARKS = re.compile(r"(?:^[ >]*+#++[ \t]*+)|(?:[ \t]#++$)")
_HTML_TABLE = re.compile(r"(?im)^ *+<table\b(?:[^<]++|<(?!/?table\b))*+</table>")
_HTML_ROW = re.compile(r"(?i)<tr\b(?:[^<]++|<(?!/?tr\b))*+")
_CELL = re.compile(r"(?i)<t[dh]\b")
_BREAK = re.compile(r"\n(?! *+<tr\b)", re.IGNORECASE)
_FRESH_START = re.compile(r"\n\n(?=\S)")  # which closes every block but a fence
_NEEDED = ("#", "|", "    ", "\t", "```", "~~~", "---", "...")  # by some block that we look for
_LONGEST_CELL = 400
_KINDS: dict[str, Kind] = {
    "heading_open": "heading",
    "table_open": "table",
    "fence": "code",
    "code_block": "code",
}


@dataclass(frozen=True)
class _Block:
    kind: Kind
    lines: range
    level: int


@dataclass
class Blocks:
    found: list[_Block] = field(default_factory=list)
    marks: list[Span] = field(default_factory=list)
    code: list[Span] = field(default_factory=list)

    def lines(self) -> set[int]:
        return {index for block in self.found for index in block.lines}

    def paragraphs(self, lines: Lines) -> dict[int, tuple[Paragraph, int]]:
        """As `Layout` takes them. In `lines`, the marks have been blanked out."""
        taken = {}
        for block in self.found:
            if filled := [index for index in block.lines if lines.stripped[index]]:
                start, end = lines.span(filled[0], filled[-1])
                has_header = block.kind == "table" and filled[0] == block.lines[0]
                paragraph = Paragraph(start, end, block.kind, block.level, has_header=has_header)
                taken[filled[0]] = (paragraph, block.lines.stop)
        return taken


def shows_markdown(text: str) -> bool:
    if not ("#" in text or "`" in text or "|" in text or "~" in text or "<table" in text):
        return text.startswith("---")
    return bool(_SIGNS.search("\n" + text) or _FRONT_MATTER.match(text))


def find_blocks(text: str, indent_makes_code: bool) -> Blocks:
    lines, blocks = Lines.of(text), Blocks()
    parser = _parser(indent_makes_code, bool(_FRONT_MATTER.match(text)))
    for token in parser.parse(_without_prose(text)):
        if token.map is None:
            continue
        first, end = token.map[0], min(token.map[1], len(lines.whole))
        if token.type == "front_matter":
            blocks.marks.append(lines.span(first, end - 1))
        elif kind := _KINDS.get(token.type):
            level = int(token.tag[1]) if kind == "heading" else 0
            blocks.found.append(_Block(kind, range(first, end), level))
            if kind == "heading":
                offset, line = lines.offsets[first], lines.whole[first].rstrip()
                marks = _HEADING_MARKS.finditer(line)
                blocks.marks += [(offset + mark.start(), offset + mark.end()) for mark in marks]
            elif kind == "table":
                blocks.marks.append(lines.span(first + 1, first + 1))
            else:
                blocks.code.append((lines.offsets[first], lines.offsets[end] - 1))
    if "<t" in text or "<T" in text:
        _add_html_tables(text, lines, blocks)
    return blocks


def _without_prose(text: str) -> str:
    """The parser is slow, so a letter and blank lines stand for what holds none of our blocks."""
    *stretches, last = _FRESH_START.split(text)
    parts = []
    for is_needed, group in groupby(stretches, lambda x: any(map(x.__contains__, _NEEDED))):
        joined = "\n\n".join(group)
        parts.append(joined if is_needed else "a" + "\n" * joined.count("\n"))
    return "\n\n".join([*parts, last])


def _add_html_tables(text: str, lines: Lines, blocks: Blocks) -> None:
    """One that holds headings, code or paragraphs only lays the page out."""
    taken = blocks.lines()
    for table in _HTML_TABLE.finditer(text):
        first, last = (bisect_right(lines.offsets, at) - 1 for at in table.span())
        own = range(first, last + 1)
        if taken.isdisjoint(own) and all(
            len(cell) < _LONGEST_CELL for cell in _CELL.split(table[0])
        ):
            blocks.found.append(_Block("table", own, 0))
            for row in _HTML_ROW.finditer(text, *table.span()):  # each becomes one line
                blocks.marks += [gap.span() for gap in _BREAK.finditer(text, *row.span())]


@cache
def _parser(indent_makes_code: bool, has_front_matter: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    # Underlines and inline marks are read with plain text, which has them too.
    parser = MarkdownIt("commonmark").enable("table")
    parser.disable(["inline", "text_join", "lheading", "reference", "html_block"])
    if not indent_makes_code:
        parser.disable("code")
    return parser.use(front_matter_plugin) if has_front_matter else parser
