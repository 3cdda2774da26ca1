"""The paragraphs, lists and tables of a page that holds only what it shows."""

import re
from collections.abc import Container, Sequence
from itertools import islice

from turbohtml import Element, Text

from topicalign.documents.formats.html.additions import UNNUMBERED
from topicalign.documents.formats.html.pages import bridge_pages
from topicalign.documents.formats.html.styles import (
    ANY_HEADING,
    BLOCKS,
    HEADINGS,
    UNSTYLED,
    list_type,
    look_of,
    normalised,
)
from topicalign.documents.formats.text import read_string
from topicalign.documents.limits import DEEPEST_HTML
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.labels import sure_label
from topicalign.documents.structure.tables import Grid, write_prose_table
from topicalign.documents.structure.writer import LINE_BREAK, Run, Writer, list_marker

_SPECIAL = frozenset((*HEADINGS, "ol", "ul", "pre", "hr", "table"))
_BOLD_TAGS = frozenset(("b", "strong", "u", "dt", "summary"))
_NUMBER = re.compile(r"\s*(?:\d+(?:\.\d+)+\.?|\d+\.|\(\w{1,4}\))")
_MOSTLY = 0.8


def read_body(body: Element, preformatted: Sequence[Element]) -> Draft:
    # An RFC or a licence is often plain text, wrapped in a page.
    blocks = (x for x in preformatted if x.matches("pre:not(pre pre, :has(code))"))
    plain = "\n".join(block.text for block in blocks)
    if plain.strip() and len(plain) > _MOSTLY * len(body.text):
        for block in body.select("br"):
            block.replace_with(Text("\n"))
        return read_string(body.text.strip("\n"))
    page = _Page()
    page.write(body, False, 0)
    page.end_paragraph()
    draft = page.writer.draft()
    if page.breaks or page.rules:
        bridge_pages(draft, page.breaks, page.rules)
    return draft


class _Page:
    def __init__(self) -> None:
        self.writer = Writer()
        self.breaks: list[int] = []  # of pages, as positions in the text
        self.rules: list[int] = []
        self._runs: list[Run] = []
        self._level = 0
        self._in_one_line = False

    def end_paragraph(self) -> None:
        if self._runs and self._in_one_line:
            self._runs.append(Run(" "))
        elif self._runs:
            self.writer.paragraph(self._runs, self._level)
            self._runs = []

    def write(self, element: Element, bold: bool, depth: int) -> None:
        if depth > DEEPEST_HTML:
            raise ContentError(f"nests over {DEEPEST_HTML} elements deep. Save it as text or PDF.")
        for node in element:
            if isinstance(node, Text):
                if self._runs:
                    self._add(node.data, bold)
                elif (text := node.data).strip():
                    self._runs.append(Run(text, bold))
            elif isinstance(node, Element):
                tag, style = node.tag, node.attr("style")
                look = look_of(style) if style else UNSTYLED
                is_bold = (bold or tag in _BOLD_TAGS) if look.bold is None else look.bold
                if look.page_break == "before":
                    self._break_page()
                if tag == "a":
                    self._note_link(node)
                if tag == "br":
                    self._runs.append(LINE_BREAK)
                elif look.is_block or (tag in BLOCKS and not (look.is_inline and tag == "div")):
                    self.end_paragraph()
                    is_special = tag in _SPECIAL and not self._in_one_line
                    if not (is_special and self._write_special(node, bold, depth + 1)):
                        self.write(node, is_bold, depth + 1)
                    self.end_paragraph()
                elif look.gap_before or look.gap_after:
                    self._add(look.gap_before, bold)
                    self.write(node, is_bold, depth + 1)
                    self._add(look.gap_after, bold)
                else:
                    self.write(node, is_bold, depth + 1)
                if look.page_break == "after":
                    self._break_page()

    def _add(self, text: str, bold: bool) -> None:
        runs = self._runs
        # A style sheet may make the gap between a clause's number and its words.
        if len(runs) == 1 and text[:1].isupper() and _NUMBER.fullmatch(runs[0].text):
            text = f" {text}"
        if runs or text.strip():
            runs.append(Run(text, bold))

    def _note_link(self, link: Element) -> None:
        if (target := (link.attr("href") or "").strip()) and target[0] != "#":
            self.writer.link(link.text, target)

    def _break_page(self) -> None:
        self.end_paragraph()
        self.breaks.append(self.writer.length)

    def _write_special(self, element: Element, bold: bool, depth: int) -> bool:
        """Write a heading, a list, code or a table. Other blocks only hold paragraphs."""
        tag = element.tag
        if tag in HEADINGS:
            self._write_line(element, HEADINGS[tag], bold, depth)
        elif tag in ("ol", "ul"):
            self._write_list(element, bold, depth + 2)
        elif tag == "pre":
            self.writer.code(element.to_text())
        elif tag == "hr":
            self.rules.append(self.writer.length)
        else:
            return self._write_table(element, bold, depth)
        return True

    def _write_line(self, element: Element, level: int, bold: bool, depth: int) -> None:
        self._level, self._in_one_line = level, True
        self.write(element, bold, depth)
        self._in_one_line = False
        self.end_paragraph()
        self._level = 0

    def _write_list(self, element: Element, bold: bool, depth: int) -> None:
        style = None if element.tag == "ul" else _list_style(element, "1")
        step = -1 if element.matches("[reversed]") else 1
        count = sum(isinstance(item, Element) for item in element) if step < 0 else 1
        ordinal = number_of(element, "start", count)
        self.writer.depth += 1
        for item in element:
            if isinstance(item, Text):
                self._runs.append(Run(item.data, bold))
            elif isinstance(item, Element) and item.tag in ("ol", "ul"):
                self._write_list(item, bold, depth + 1)
            elif isinstance(item, Element):
                self.end_paragraph()
                ordinal = number_of(item, "value", ordinal)
                own = None if style in (None, UNNUMBERED) else _list_style(item, str(style))
                self.writer.marker = (
                    "" if style and _is_numbered(item) else list_marker(own, ordinal)
                )
                self.write(item, bold, depth)
                self.end_paragraph()
                ordinal = max(ordinal + step, 0)
        self.writer.depth -= 1
        self.writer.marker = ""

    def _write_table(self, table: Element, bold: bool, depth: int) -> bool:
        if table.select_one("table, pre"):
            return False  # it only lays the page out
        rows = table.select("tr")
        grid = _grid(rows, set(table.select("[colspan], [rowspan]")))
        if caption := table.select_one("caption"):
            self._write_line(caption, 0, bold, depth)

        def write_cell(cell: Element) -> None:
            look = look_of(cell.attr("style") or "")
            self.write(cell, bold if look.bold is None else look.bold, depth + 3)
            self.end_paragraph()

        has_sections = table.select_one(ANY_HEADING) is not None
        if not write_prose_table(grid, self.writer, write_cell, has_sections):
            filled = [row for row, cells in zip(rows, grid.contents, strict=True) if cells]
            if len(filled) == 1:  # such as a number and its heading, set side by side
                self._write_line(filled[0], 0, bold, depth)
            else:
                has_header = filled[0].matches("thead > tr, :has(th):not(:has(td))")
                for link in table.select("a[href]"):
                    self._note_link(link)
                self.writer.table(grid.texts, has_header)
        return True


def _grid(rows: Sequence[Element], merged: Container[Element]) -> Grid[Element]:
    grid: Grid[Element] = Grid()
    spans: dict[int, tuple[int, int]] = {}  # by column: the last row that it covers, and its width

    def repeat_spanning() -> None:
        while (span := spans.get(len(grid.texts[-1]))) and span[0] >= len(grid.texts):
            grid.repeat_above(span[1])

    for number, row in enumerate(rows):
        grid.add_row()
        for cell in row.select(":scope > *"):
            if spans:
                repeat_spanning()
            columns = number_of(cell, "colspan", 1) if cell in merged else 1
            if cell in merged and cell.attr("rowspan"):
                spans[len(grid.texts[-1])] = (number + number_of(cell, "rowspan", 1), columns)
            text = cell.to_text().strip()  # most cells of a table made for print are empty
            grid.add_cell(cell, text and " ".join(text.replace("\u200b", "").split()), columns)
        if spans:
            repeat_spanning()
    return grid


def _is_numbered(item: Element) -> bool:
    """Whether an item has its number in its text, so that the list must be hiding its own."""
    label = sure_label(" ".join(islice(item.stripped_strings, 2)))
    return label is not None and label.style != "A."


def _list_style(element: Element, outer: str) -> str:
    return list_type(normalised(element.attr("style") or "")) or element.attr("type") or outer


def number_of(element: Element, attribute: str, default: int) -> int:
    value = element.attr(attribute)
    return int(value) if value and value.isdecimal() and len(value) < 6 else default
