"""Reading a PDF page from its lines alone, where pdf-inspector has mistaken its layout."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from topicalign.documents.formats.pdf_breaks import wraps
from topicalign.documents.formats.pdf_lines import Line, rows_of, squeeze

_SEAM = 8  # characters compared on each side of a line's end
_FEWEST_TORN = 3
_SHARE_TORN = 0.2
_FEWEST_WORDS = 4  # in a line of prose, unlike a table's cell
_SHARE_OF_A_COLUMN = 0.2  # of the lines
_MARGIN_GAP = 3.0  # times the font size, between the body and a header or footer


def is_scrambled(text: str, lines: Sequence[Line]) -> bool:
    """Whether many lines that follow each other on the page lie apart in its text."""
    squeezed = squeeze(text)
    seams = [squeeze(a.text)[-_SEAM:] + squeeze(b.text)[:_SEAM] for a, b in wraps(lines)]
    torn = sum(seam not in squeezed for seam in seams)
    return torn >= max(_FEWEST_TORN, _SHARE_TORN * len(seams))


def markdown_of(lines: Sequence[Line]) -> str:
    """The page in one column or two, or nothing if it is laid out in some other way."""
    columns = [rows_of(column) for column in _columns(lines)] if lines else []
    widths = [len(row) for rows in columns for row in rows]
    if sum(width > 1 for width in widths) * 2 > len(widths):
        return ""
    return "\n".join(block for rows in columns for block in _blocks(rows))


def _blocks(rows: Sequence[Sequence[Line]]) -> Iterator[str]:
    """Rows of a table, and running text, which is divided into paragraphs later."""
    for in_table, group in groupby(rows, lambda row: len(row) > 1):
        run = list(group)
        if in_table and len(run) > 1:
            yield from ("|" + "|".join(line.text for line in row) + "|" for row in run)
        else:
            yield " ".join(line.marked for row in run for line in row)


def _columns(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Left before right, between the lines that belong to the whole width."""
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    prose = [line for line in lines if len(line.text.split()) >= _FEWEST_WORDS]
    left, right = sum(x.right < middle for x in prose), sum(x.left > middle for x in prose)
    is_double = min(left, right) >= _SHARE_OF_A_COLUMN * len(lines)
    margins = [
        line
        for line, inner in [*pairwise(lines[:2]), *pairwise(lines[:-3:-1])]
        if abs(line.baseline - inner.baseline) > _MARGIN_GAP * inner.size
    ]
    for is_wide, group in groupby(
        lines, lambda x: x in margins or (is_double and x.left < middle < x.right)
    ):
        band = list(group)
        if is_wide or not is_double:
            yield band
        else:
            yield [line for line in band if line.left < middle]
            yield [line for line in band if line.left >= middle]
