"""The numbers that count the lines of a pleading, a bill or a draft, down a margin."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from topicalign.documents.pages.lines import Line, Row, Sheet

_FEWEST = {1: 5, 2: 4, 5: 3, 10: 3}  # numbers on a page, by the step between them
_WIDEST_SPACING = 2.8  # ems
_ALIGNED = 1.3  # ems
_MOST = 0.75
_WRAPPED = 0.15  # of the lines; the rows of a numbered table do not open in lower case


def remove_line_numbers(sheets: Sequence[Sheet]) -> None:
    for side in (0, -1):
        columns = [_outer_numbers(sheet.rows, side) for sheet in sheets]
        counting = [
            bool(column) and _counts_lines(column, sheet.rows)
            for column, sheet in zip(columns, sheets, strict=True)
        ]
        # A last page may be too short to tell by itself.
        places = {round(c[0].right) for c, sure in zip(columns, counting, strict=True) if sure}
        for sheet, column, sure in zip(sheets, columns, counting, strict=True):
            is_in_place = column and any(abs(column[0].right - x) < column[0].size for x in places)
            if sure or (is_in_place and sum(counting) * 2 >= len(sheets)):
                numbers = set(map(id, column))
                rows = ([x for x in row if id(x) not in numbers] for row in sheet.rows)
                sheet.rows = [row for row in rows if row]


def _outer_numbers(rows: Sequence[Row], side: int) -> list[Line]:
    """The numbers that stand one above the other, outside nearly all of the text."""
    numbers = [row[side] for row in rows if len(row[side].text) < 6 and row[side].text.isdecimal()]
    if not numbers:
        return []
    middle = sorted(numbers, key=lambda number: number.right)[len(numbers) // 2]
    column = [x for x in numbers if abs(x.right - middle.right) < _ALIGNED * x.size]
    words = [x for row in rows for x in row if not x.text.isdecimal()]
    outside = sum(x.right > middle.left if side else x.left < middle.right for x in words)
    return column if outside <= 2 + len(words) / 10 else []


def _counts_lines(column: Sequence[Line], rows: Sequence[Row]) -> bool:
    steps = [int(b.text) - int(a.text) for a, b in pairwise(column)]
    step = sorted(steps)[len(steps) // 2] if steps else 0
    if step not in _FEWEST or len(column) < _FEWEST[step] or steps.count(step) < _MOST * len(steps):
        return False
    numbers, size = set(map(id, column)), max(column[0].size, median(r[-1].size for r in rows))
    within = [
        row for row in rows if column[-1].baseline - 2 < row[0].baseline < column[0].baseline + 2
    ]
    texts = [next((x.text for x in row if id(x) not in numbers), "") for row in within]
    if sum(not text or text[0].islower() for text in texts) < _WRAPPED * len(texts):
        return False
    if len(within) * 2 < step * (len(column) - 1):  # a table that counts in fives
        return False
    gaps = [(a.baseline - b.baseline) / step / size for a, b in pairwise(column)]
    # Pleading paper is evenly ruled whatever is typed on it. Word numbers each line that it sets.
    is_ruled = median(gaps) < _WIDEST_SPACING and max(gaps) < 1.15 * min(gaps)
    has_bare_numbers = step > 1 or "" in texts
    return (is_ruled and has_bare_numbers) or len(within) * _MOST <= step * len(column)
