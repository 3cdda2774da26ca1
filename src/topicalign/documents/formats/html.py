"""Web pages: what a reader sees of the body, without the site around it."""

import re
from collections.abc import Iterator

import turbohtml
from turbohtml import Element, Text

from topicalign.documents.decoding import decode
from topicalign.documents.formats.html_body import find_body
from topicalign.documents.formats.text import read_string
from topicalign.documents.limits import DEEPEST_HTML
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.writer import (
    LINE_BREAK,
    Run,
    Writer,
    lays_out_prose,
    list_marker,
)

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset((
    *_LEVELS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd",
    "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header",
    "hgroup", "hr", "legend", "li", "main", "ol", "p", "pre", "section", "summary", "table",
    "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
))  # fmt: skip
_BOLD_TAGS = frozenset(("b", "strong", "u", "dt", "summary"))
_BOLD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)|text-decoration: ?underline")
_PLAIN_STYLE = re.compile(r"font-weight: ?(?:normal|[1-4]00)")
_LIST_STYLE = re.compile(r"list-style(?:-type)?: ?(lower|upper)-(alpha|latin|roman)")
_MOSTLY = 0.8


def read(data: bytes) -> Draft:
    body = find_body(turbohtml.parse(decode(data), positions=False))
    # An RFC or a licence is often plain text, wrapped in a page.
    plain = "\n".join(block.text for block in body.select("pre:not(pre pre, :has(code))"))
    if plain.strip() and len(plain) > _MOSTLY * len(body.text):
        for block in body.select("br"):
            block.replace_with(Text("\n"))
        return read_string(body.text.strip("\n"))
    page = _Page()
    page.write(body, False, 0)
    page.end_paragraph()
    return page.writer.draft()


class _Page:
    def __init__(self) -> None:
        self.writer = Writer()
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
                if self._runs or not node.data.isspace():
                    self._runs.append(Run(node.data, bold))
            elif not isinstance(node, Element):
                continue
            elif (tag := node.tag) == "br":
                self._runs.append(LINE_BREAK)
            elif tag not in _BLOCKS:
                self.write(node, _is_bold(node, bold), depth + 1)
            else:
                self.end_paragraph()
                if self._in_one_line or not self._write_special(node, bold, depth + 1):
                    self.write(node, _is_bold(node, bold), depth + 1)
                self.end_paragraph()

    def _write_special(self, element: Element, bold: bool, depth: int) -> bool:
        """Write a heading, a list, code or a table. Other blocks only hold paragraphs."""
        tag = element.tag
        if tag in _LEVELS:
            self._write_line(element, _LEVELS[tag], bold, depth)
        elif tag in ("ol", "ul"):
            self._write_list(element, bold, depth + 2)
        elif tag == "pre":
            self.writer.code(element.to_text())
        elif tag == "table":
            return self._write_table(element, bold, depth)
        else:
            return False
        return True

    def _write_line(self, element: Element, level: int, bold: bool, depth: int) -> None:
        self._level, self._in_one_line = level, True
        self.write(element, bold, depth)
        self._in_one_line = False
        self.end_paragraph()
        self._level = 0

    def _write_list(self, element: Element, bold: bool, depth: int) -> None:
        style, ordinal = _list_style(element), _number(element, "start", 1)
        self.writer.depth += 1
        for item in element:
            if isinstance(item, Text):
                self._runs.append(Run(item.data, bold))
            elif isinstance(item, Element) and item.tag in ("ol", "ul"):
                self._write_list(item, bold, depth + 1)
            elif isinstance(item, Element):
                self.end_paragraph()
                ordinal = _number(item, "value", ordinal)
                self.writer.marker = list_marker(style, ordinal)
                self.write(item, bold, depth)
                self.end_paragraph()
                ordinal += 1
        self.writer.depth -= 1
        self.writer.marker = ""

    def _write_table(self, table: Element, bold: bool, depth: int) -> bool:
        if table.select_one(f"table, pre, {', '.join(_LEVELS)}"):
            return False  # it only lays the page out
        rows = [(row, list(_cells(row))) for row in table.select("tr")]
        rows = [(row, cells) for row, cells in rows if any(cells)]
        if lays_out_prose([cells for _, cells in rows]):
            return False
        if caption := table.select_one("caption"):
            self._write_line(caption, 0, bold, depth)
        if len(rows) == 1:  # such as a number and its heading, set side by side
            self._write_line(rows[0][0], 0, bold, depth)
        else:
            has_header = rows[0][0].matches("thead > tr, :has(th):not(:has(td))")
            self.writer.table([cells for _, cells in rows], has_header)
        return True


def _cells(row: Element) -> Iterator[str]:
    for cell in row:
        if isinstance(cell, Element):
            yield " ".join(cell.to_text().replace("\u200b", "").split())
            yield from [""] * (min(_number(cell, "colspan", 1), 50) - 1)


def _is_bold(element: Element, inherited: bool) -> bool:
    style = element.attr("style")
    if style and _BOLD_STYLE.search(style):
        return True
    return (inherited or element.tag in _BOLD_TAGS) and not (style and _PLAIN_STYLE.search(style))


def _list_style(element: Element) -> str | None:
    if element.tag == "ul":
        return None
    if css := _LIST_STYLE.search(element.attr("style") or ""):
        letter = "i" if css[2] == "roman" else "a"
        return letter.upper() if css[1] == "upper" else letter
    return element.attr("type") or "1"


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.attr(attribute)
    return int(value) if value and value.isdecimal() and len(value) < 6 else default
