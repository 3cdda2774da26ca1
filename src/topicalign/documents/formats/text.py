"""Markdown, and plain text, which often carries some. Spans index the text as it was written."""

import re
from bisect import bisect_right
from collections.abc import Collection
from itertools import pairwise

from topicalign.documents.decoding import decode_document
from topicalign.documents.document import Page
from topicalign.documents.formats import Context
from topicalign.documents.formats.markdown_blocks import Blocks, find_blocks, shows_markdown
from topicalign.documents.structure import furniture
from topicalign.documents.structure.draft import Draft, Lines, blank_out
from topicalign.documents.structure.layout import Layout
from topicalign.documents.structure.markup import bold_end, find_comments, find_markup
from topicalign.documents.structure.page_breaks import (
    PAGE_TAG,
    page_end_lines,
    trailing_page_numbers,
)

_OTHER_LINE_ENDS = ("\r", "\f", "\v", "\x85", "\u2028", "\u2029")
_FORM_FEED = re.compile("\f")


def read(data: bytes, context: Context) -> Draft:
    is_markdown = context.suffix in (".markdown", ".md")
    text = decode_document(data, context.name, context.charset)
    return read_string(text, is_markdown=is_markdown)


def read_string(text: str, *, is_markdown: bool = False) -> Draft:
    """Only in a file that `is_markdown` does an indent make code."""
    even = _with_line_feeds(text)
    blocks = find_blocks(even, is_markdown) if is_markdown or shows_markdown(even) else Blocks()
    prose = blank_out(even, blocks.code)
    comments = find_comments(prose, is_markdown)
    ignored = [*blocks.marks, *comments, *find_markup(prose)]
    body = _blank_within_lines(even, ignored)
    if furnishings := trailing_page_numbers(body):
        body = blank_out(body, furnishings)
    lines = Lines.of(body)
    page_starts = [match.end() for match in _FORM_FEED.finditer(text)] if "\f" in text else []
    margins = _margins(lines, page_starts, has_tags="<PAGE>" in body or "<Page>" in body)
    margins = (margins | page_end_lines(lines.stripped, margins)) - blocks.lines()
    if not margins and (footers := furniture.inline_footers(body)):
        furnishings += footers
        lines = Lines.of(blank_out(body, footers))
    layout = Layout(lines, blocks.paragraphs(lines), margins)
    if ignored:
        for paragraph in layout.paragraphs:
            paragraph.bold_end = bold_end(text, body, paragraph)
    ignored += layout.rules
    furnishings += [lines.span(index, index) for index in margins if lines.stripped[index]]
    pages = [Page(start, n) for n, start in enumerate([0, *page_starts], 1)] if page_starts else []
    return Draft(
        text,
        layout.paragraphs,
        ignored,
        furnishings,
        comments,
        pages=pages,
        is_markdown=is_markdown,
    )


def _with_line_feeds(text: str) -> str:
    """A copy of the same length in which every line ends with a line feed."""
    if "\r" in text:
        text = text.replace("\r\n", " \n")
    for end in _OTHER_LINE_ENDS:
        text = text.replace(end, "\n")
    return " " + text[1:] if text.startswith("\ufeff") else text


def _blank_within_lines(text: str, spans: Collection[tuple[int, int]]) -> str:
    """Like `blank_out`, but the lines keep their numbers."""
    parts = []
    for start, end in spans:
        while (line_end := text.find("\n", start, end)) >= 0:
            parts.append((start, line_end))
            start = line_end + 1
        parts.append((start, end))
    return blank_out(text, parts)


def _margins(lines: Lines, page_starts: Collection[int], *, has_tags: bool) -> set[int]:
    """The lines that are page numbers, headers or footers, or are left empty by a form feed."""
    labels = furniture.page_label_lines(lines.stripped)
    fed = [bisect_right(lines.offsets, start) - 1 for start in page_starts]
    tagged = enumerate(lines.stripped) if has_tags else ()
    tags = [index for index, line in tagged if PAGE_TAG.fullmatch(line)]
    breaks = fed or tags or sorted(index + 1 for index in labels)
    labels.update(tags)
    if not breaks:
        return set()
    pages = [
        [index for index in range(first, end) if lines.stripped[index] and index not in labels]
        for first, end in pairwise([0, *breaks, len(lines.stripped)])
    ]
    running = furniture.running_lines([[lines.stripped[i] for i in page] for page in pages])
    emptied = {i for index in fed for i in (index - 1, index) if not lines.stripped[i]}
    return labels | emptied | {pages[page][index] for page, index in running}
