"""PDF. pdf-inspector gives reading order, headings and tables as Markdown, a page at a time."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pdf_inspector

from topicalign.documents.document import Page
from topicalign.documents.formats import pdf_lines
from topicalign.documents.formats.pdf_breaks import line_spacing
from topicalign.documents.formats.pdf_lines import PageLayout
from topicalign.documents.formats.pdf_margins import (
    LONGEST_HEADER,
    breaks_off,
    with_notes_lifted,
    without_margins,
)
from topicalign.documents.formats.pdf_page import Part, parts_of_markdown, parts_of_text
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.labels import BULLET, find_label
from topicalign.documents.structure.wording import runs_on, title_case
from topicalign.documents.structure.writer import Run, Writer

_WHOLE_PAGE = [0.0, 0.0, 1e5, 1e5]
_LEAST_ON_A_PAGE = 200  # characters; a scan with fewer has only a stamp or a caption to read
_PICTURE = re.compile(r"\[Image: [^\[\]]*\]")
_WRAPPED_WORD = re.compile(r"-(?<=[^\W\d_]{2}-) ++(?!(?:and|or|to|und|oder|et|ou) )(?=([a-zà-ÿ]+))")
_WORD_BEFORE = re.compile(r"[^\W\d_]+$")
_COMPOUND = re.compile(r"-(?<=[^\W\d_]-)([^\W\d_]+)")


def read(data: bytes) -> Draft:
    try:
        pages, unread = _read_pages(data)
    except ValueError as error:
        if "encrypted" in str(error):
            raise ContentError("is locked with a password. Save a copy without one.") from None
        raise ContentError(f"is damaged or cut off ({error}). Fetch it again.") from None
    if unread and not any(page for number, page in enumerate(pages, 1) if number not in unread):
        raise ContentError(
            "has no text to read: it is a scan, or its letters are pictures. "
            "Run it through OCR first, for example with ocrmypdf."
        )
    draft = _write(_joined(pages))
    draft.unread_pages = unread
    return draft


def _read_pages(data: bytes) -> tuple[list[list[Part]], list[int]]:
    """Each page's parts, and the numbers of the pages that could not be read."""
    result = pdf_inspector.extract_pages_markdown_bytes(data)
    found = pdf_lines.page_layouts(pdf_inspector.extract_text_with_positions_bytes(data))
    layouts = [found.get(page.page + 1, PageLayout()) for page in result.pages]
    body_size, spacing = pdf_lines.body_size(layouts), line_spacing(layouts)
    pages = [
        parts_of_markdown(page.markdown, layout, body_size, spacing)
        for page, layout in zip(result.pages, layouts, strict=True)
    ]
    # A scan that has been through OCR is flagged as well, but has text behind the picture.
    flagged = [(page.page - 1, [_WHOLE_PAGE]) for page in result.ocr_reasons_by_page]
    unread = []
    for page in pdf_inspector.extract_text_in_regions_bytes(data, flagged) if flagged else ():
        text = "" if page.regions[0].needs_ocr else _PICTURE.sub("", page.regions[0].text)
        pages[page.page] = pages[page.page] or parts_of_text(text)
        if len(text) < _LEAST_ON_A_PAGE:
            unread.append(page.page + 1)
    lines = [layout.lines for layout in layouts]
    kept = zip(without_margins(pages, lines), lines, strict=True)
    return [with_notes_lifted(*page, body_size) for page in kept], unread


def _joined(pages: list[list[Part]]) -> list[list[Part]]:
    """Make whole the words that were divided at the end of a line."""
    text = "\n".join(part.text for page in pages for part in page)
    compounds = {(_word_before(text, m.start()), m[1].lower()) for m in _COMPOUND.finditer(text)}

    def join(wrap: re.Match[str]) -> str:
        return "-" if (_word_before(wrap.string, wrap.start()), wrap[1]) in compounds else ""

    return [
        [replace(p, text=_WRAPPED_WORD.sub(join, p.text)) if p.kind != "code" else p for p in page]
        for page in pages
    ]


def _word_before(text: str, end: int) -> str:
    word = _WORD_BEFORE.search(text, max(0, end - 30), end)
    return word[0].lower() if word else ""


def _write(pages: Sequence[Sequence[Part]]) -> Draft:
    sizes = sorted({part.size for page in pages for part in page if part.size}, reverse=True)
    writer, starts = Writer(), []
    previous: Part | None = None
    for number, page in enumerate(pages, 1):
        if page:
            starts.append(Page(writer.length, number))
        for part in page:
            if part.kind == "table":
                writer.table([row.split("\t") for row in part.text.split("\n")], has_header=True)
            elif part.kind == "code":
                writer.code(part.text)
            elif previous and _goes_on(previous, part, at_top=part is page[0]):
                writer.extend(part.text)
            else:
                runs = [
                    Run(part.text[: part.bold_length], True),
                    Run(part.text[part.bold_length :]),
                ]
                writer.paragraph(runs, sizes.index(part.size) + 1 if part.size else 0)
            previous = part
    draft = writer.draft()
    draft.pages = starts
    return draft


def _goes_on(previous: Part, part: Part, *, at_top: bool) -> bool:
    """Whether a page, a column or a stray line break has cut a sentence in two."""
    if previous.kind != "prose" or part.kind != "prose" or BULLET.match(part.text):
        return False
    label = find_label(part.text, 0, len(part.text))
    if (label and label.family != "bare") or part.bold_length:
        return False
    is_title = len(part.text) < LONGEST_HEADER and title_case(part.text)
    return runs_on(previous.text, part.text) or (at_top and breaks_off(previous) and not is_title)
