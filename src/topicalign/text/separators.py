"""Which character parts the cells of a CSV file.

`csv.Sniffer` takes the commas of prose for separators, and cannot be told what a header looks like.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"  # each line is one cell
_SAMPLE_CHARACTERS = 100_000
_DECLARATION = re.compile(r'"?sep=([,;\t|])"?\r?\n')

Rows = Sequence[list[str]]


def without_declaration(text: str) -> str:
    """Excel's opening `sep=;` becomes a blank line, so that the others keep their numbers."""
    return text[declared.end() - 1 :] if (declared := _DECLARATION.match(text)) else text


def find_separator(
    text: str, recognised: Callable[[Rows], Rows], candidates: str = SEPARATORS
) -> str:
    """The one declared, or that reveals the most rows, or else that cuts most to one width.

    `recognised` picks out the rows that make sense to the caller, such as a header.
    """
    if declared := _DECLARATION.match(text):
        return declared[1]
    text = text[:_SAMPLE_CHARACTERS]

    def fit(separator: str) -> tuple[int, int, int, bool]:
        rows = _rows(text, separator)
        if known := recognised(rows):
            return len(known), len(known[0]), 0, False
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # In prose a space follows each comma, and in a table it seldom does.
        is_tight = separator == "\t" or text.count(separator) > text.count(f"{separator} ")
        is_table = is_tight or 2 * widths.total() > len(rows)
        return 0, 0, max(widths.values(), default=0) * is_table, is_tight

    fits = {separator: fit(separator) for separator in candidates}
    best = max(fits, key=fits.__getitem__)
    _, width, even_rows, _ = fits[best]
    return best if width > 1 or even_rows else NO_SEPARATOR


def _rows(text: str, separator: str) -> Rows:
    def read(text: str, strict: bool) -> list[list[str]]:
        lines = io.StringIO(text, newline="")
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))

    try:
        rows = read(text, strict=True)
    except csv.Error:  # a stray quotation mark must not swallow the lines after it
        rows = [row for line in text.splitlines() for row in read(line, strict=False)]
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
