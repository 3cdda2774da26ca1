"""One page of a PDF, from pdf-inspector's Markdown to paragraphs, headings, tables and code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from topicalign.documents.formats.pdf_breaks import Break, find_breaks
from topicalign.documents.formats.pdf_lines import (
    Line,
    PageLayout,
    first_line,
    is_larger,
    squeeze,
)
from topicalign.documents.formats.pdf_order import is_scrambled, markdown_of
from topicalign.documents.formats.text import read_string
from topicalign.documents.structure.draft import Kind, trim
from topicalign.documents.structure.labels import find_label, split_title
from topicalign.documents.structure.wording import title_case
from topicalign.documents.structure.writer import is_clause_row, lays_out_prose

# The library escapes nothing, so a real Markdown parser would take the page's own "#" and "<" for
# markup. These few patterns are all that it writes.
_BLOCK = re.compile(
    r"^```\n(?P<code>(?s:.*?))\n```$"
    r"|(?P<table>(?:^\|.*\|$\n?){2,})"
    r"|^(?P<marks>#{1,6} )?+(?P<text>.*)",
    re.MULTILINE,
)
_TABLE_RULE = re.compile(r"[|: -]+")
_UNSEEN = re.compile(r"</?(?:su[bp]|s)>|\[(?=[^\[\]]{1,500}+\]\(http)|\]\(http[^()\s]*+\)")
_EMPHASIS = re.compile(r"(\*{1,3})(?=[^\s*])([^*]++)(?<!\s)\1|<u>([^<]*+)</u>")
_STRAY_MARKS = re.compile(r"</?u>|\*\*")


@dataclass(frozen=True)
class Part:
    """A table's rows are lines, with tabs between cells. Only a heading has a `size`."""

    kind: Kind
    text: str
    bold_length: int = 0
    size: int = 0


def parts_of_text(text: str) -> list[Part]:
    draft = read_string(text)
    return [Part("prose", " ".join(text[p.start : p.end].split())) for p in draft.paragraphs]


def parts_of_markdown(
    markdown: str, layout: PageLayout, body_size: float, spacing: float | None
) -> list[Part]:
    if _has_false_table(markdown) or is_scrambled(_unmarked(markdown)[0], layout.lines):
        markdown = markdown_of(layout.lines) or markdown
    for stamp in layout.stamps:
        markdown = markdown.replace(stamp, "", 1)
    lines = layout.lines
    breaks = list(find_breaks(lines, spacing))
    large = {squeeze(line.text) for line in lines if is_larger(line.size, body_size)}
    parts = []
    for block in _BLOCK.finditer(markdown):
        if code := block["code"]:
            parts.append(Part("code", code))
        elif table := block["table"]:
            rows = _cells(table)
            if lays_out_prose(rows):
                parts += (Part("prose", cell) for row in rows for cell in row)
            else:
                parts.append(Part("table", "\n".join("\t".join(row) for row in rows)))
        elif block["marks"]:
            text, _ = _unmarked(block["text"])
            spans = _divide(text, breaks, is_heading=True)
            parts += (_heading(text[start:end], lines, body_size) for start, end in spans)
        elif block["text"]:
            text, bold = _unmarked(block["text"])
            spans = _divide(text, breaks, is_heading=False)
            for start, end in spans:
                is_large = squeeze(text[start:end]) in large and _is_title(text[start:end])
                heading = _heading(text[start:end], lines, body_size) if is_large else None
                parts.append(heading or _prose(text[start:end], bold[start:end]))
    return [part for part in parts if part.text.strip()]


def _cells(table: str) -> list[list[str]]:
    rows = (row for row in table.splitlines() if not _TABLE_RULE.fullmatch(row))
    return [[_unmarked(cell)[0].strip() for cell in row[1:-1].split("|")] for row in rows]


def _has_false_table(markdown: str) -> bool:
    """The library takes clause numbers that hang beside their text for a table's first column."""
    tables = (block["table"] for block in _BLOCK.finditer(markdown)) if "|" in markdown else ()
    rows = (row for table in tables if table for row in _cells(table))
    return any(is_clause_row([cell for cell in row if cell]) for row in rows)


def _unmarked(markdown: str) -> tuple[str, str]:
    """The text, and a string of the same length with "b" where it is bold or underlined."""
    text, bold = [], []
    # Splitting gives plain text, the stars, the starred words and the underlined words, in turn.
    pieces = _EMPHASIS.split(_UNSEEN.sub("", markdown))
    for index, piece in enumerate(pieces):
        if piece and index % 4 != 1:
            is_bold = index % 4 == 3 or (index % 4 == 2 and pieces[index - 1] != "*")
            text.append(_STRAY_MARKS.sub("", piece) if index else piece)
            bold.append(("b" if is_bold or piece.isspace() else " ") * len(text[-1]))
    return "".join(text), "".join(bold)


def _divide(text: str, breaks: Sequence[Break], *, is_heading: bool) -> Iterator[tuple[int, int]]:
    """The spans of the paragraphs that the library ran together."""
    squeezed = squeeze(text)
    cuts = set()
    for above, below, is_firm in breaks:
        found = -1
        while (is_firm or not is_heading) and (
            found := squeezed.find(above + below, found + 1)
        ) >= 0:
            cuts.add(found + len(above))
    ends = []
    if cuts:
        words = list(re.finditer(r"\S+", text))
        counts = accumulate(len(word[0]) for word in words)
        ends = [word.end() for word, count in zip(words, counts, strict=True) if count in cuts]
    return (trim(text, start, end) for start, end in pairwise([0, *ends, len(text)]))


def _is_title(text: str) -> bool:
    return title_case(split_title(text)[0]) is not None


def _heading(text: str, lines: Sequence[Line], body_size: float) -> Part:
    """In type no larger than the body's, it is left to the inference that all formats share."""
    line = first_line(text, lines)
    if line and is_larger(line.size, body_size):
        return Part("heading", text, size=round(line.size))
    return Part("prose", text, len(text) if line is None or line.is_bold else 0)


def _prose(text: str, bold: str) -> Part:
    label = find_label(text, 0, len(text))
    start = label.end if label and not bold.startswith("b") else 0
    length = len(bold[start:]) - len(bold[start:].lstrip("b"))
    return Part("prose", text, start + length if length else 0)
