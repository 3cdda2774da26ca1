"""Reading order: a page is cut, again and again, along the gutters between columns of prose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from topicalign.documents.pages.lines import (
    NARROWEST_GUTTER,
    Line,
    Row,
    Rule,
    is_larger,
    is_right_to_left,
)

# Distances are in ems.
_NARROWEST_COLUMN = 7.0
_SET_OFF = 2.8  # between baselines
_NEW_PARAGRAPH = 1.6
_MOST_GUTTERS = 24  # that are tried in one part of a page
_LONGEST_OPENING = 8  # rows
_MOST_CUTS = 32  # one inside the other
_FEWEST_ROWS = 2  # of a table, after its first
_WIDER_GAP = 1.2
_LIKE_WIDTH = 0.62
_WRAPPED = 0.2  # of a column's lines


def in_reading_order(rows: list[Row], rules: Sequence[Rule], depth: int = 0) -> Iterator[list[Row]]:
    """The page's parts, none of which has columns. A part may hold tables."""
    found = _best_gutter(rows, rules) if len(rows) > 2 and depth < _MOST_CUTS else None
    if found is None:
        if rows:
            yield rows
        return
    start, end, gutter = found
    left, right = _sides(rows[start:end], gutter)
    if is_right_to_left(" ".join(row[0].text for row in right)):
        left, right = right, left
    for part in (rows[:start], left, right, rows[end:]):
        yield from in_reading_order(part, rules, depth + 1)


def _best_gutter(rows: Sequence[Row], rules: Sequence[Rule]) -> tuple[int, int, float] | None:
    """The longest stretch of rows that has columns, and where its right column starts."""
    margin = min([row[0].left for row in rows])
    starts = Counter(
        int(line.left)
        for row in rows
        for line in row
        if line.left - margin > _NARROWEST_COLUMN * line.size and _has_words(line)
    )
    # From where each line starts to where a gutter might, with the index of its row.
    spans = [
        (line.left, line.right + NARROWEST_GUTTER * line.size - 2, index)
        for index, row in enumerate(rows if starts else ())
        for line in row
    ]
    bands = [
        (start, end, gutter - 1.0)
        for gutter, _ in starts.most_common(_MOST_GUTTERS)
        for start, end in _clear_stretches(rows, spans, gutter - 1.0)
    ]
    for start, end, gutter in sorted(bands, key=lambda band: (band[0] - band[1], band[2])):
        if _are_columns(rows[start:end], gutter, rules):
            return start, end, gutter
    return None


def _clear_stretches(
    rows: Sequence[Row], spans: Sequence[tuple[float, float, int]], gutter: float
) -> list[tuple[int, int]]:
    """The stretches of rows with no text just left of `gutter`."""
    crossed = [index for left, right, index in spans if left < gutter < right]
    between = pairwise([-1, *crossed, len(rows)])
    return [_trimmed(rows, above + 1, end, gutter) for above, end in between if end - above > 3]


def _trimmed(rows: Sequence[Row], start: int, end: int, gutter: float) -> tuple[int, int]:
    """Without a header or footer, and without the short lines that open what follows."""
    if start == 0 and _gap(rows[0], rows[1]) > max(_SET_OFF, 1.3 * _gap(rows[1], rows[2])):
        start = 1
    if end == len(rows):
        is_footer = _gap(rows[-2], rows[-1]) > max(_SET_OFF, 1.3 * _gap(rows[-3], rows[-2]))
        return start, end - is_footer
    if _gap(rows[end - 1], rows[end]) > 2 * _SET_OFF:
        return start, end
    tail = end
    while tail > start + 1 and not any(x.left > gutter and _has_words(x) for x in rows[tail - 1]):
        tail -= 1
    # Columns that end above other text are balanced, so the left one is hardly the longer.
    openings = (i for i in range(max(tail, end - _LONGEST_OPENING), end) if _is_set_off(rows, i))
    return start, next(openings, end)


def _is_set_off(rows: Sequence[Row], index: int) -> bool:
    """As a heading is: farther from the row above than from the one below, or in larger type."""
    above, row, below = rows[index - 1 : index + 2]
    is_apart = _gap(above, row) > max(_NEW_PARAGRAPH, _gap(row, below))
    return is_apart or is_larger(row[0].size, above[0].size)


def _gap(row: Row, below: Row) -> float:
    return (row[0].baseline - below[0].baseline) / max(row[0].size, below[0].size)


def _sides(rows: Sequence[Row], gutter: float) -> tuple[list[Row], list[Row]]:
    left = ([line for line in row if line.left < gutter] for row in rows)
    right = ([line for line in row if line.left >= gutter] for row in rows)
    return [row for row in left if row], [row for row in right if row]


def _are_columns(rows: Sequence[Row], gutter: float, rules: Sequence[Rule]) -> bool:
    """Whether sentences run down both sides, and no rules tie the sides together as a table."""
    left, right = _sides(rows, gutter)
    if len(left) < 3 or not right or right[0][0].baseline < left[-1][0].baseline:
        return False
    top, bottom = rows[0][0].baseline, rows[-1][0].baseline
    reach = NARROWEST_GUTTER * rows[0][0].size / 2
    across = {
        round(x.height / 4)
        for x in rules
        if x.left < gutter - reach < x.right and bottom < x.height < top
    }
    if _are_cells(left, right):
        return False
    left_wraps, right_wraps = _wraps([row[-1] for row in left]), _wraps([row[0] for row in right])
    if len(across) > 1 + len(rows) / 20 or len(left_wraps) < max(2, _WRAPPED * len(left)):
        return False
    if len(right_wraps) < max(1, _WRAPPED * len(right)):
        # The text may end just after it has reached the next column.
        return (
            len(right) * 4 < len(left) and right[-1][0].baseline > left[len(left) // 4][0].baseline
        )
    widths = [max(x.right - x.left for x in side) for side in (left_wraps, right_wraps)]
    if min(widths) > _LIKE_WIDTH * max(widths):
        return True
    # Titles beside their paragraphs leave holes between them, and a sidebar has none.
    narrow = left if widths[0] < widths[1] else right
    gaps = [_gap(*pair) for pair in pairwise(narrow)]
    return len(gaps) > 3 and sum(gaps) < 1.35 * median(gaps) * len(gaps)


def _are_cells(left: Sequence[Row], right: Sequence[Row]) -> bool:
    """Whether paragraphs always start level, and the shorter of two leaves a hole under it."""
    left_starts, right_starts = _paragraph_starts(left), _paragraph_starts(right)
    if len(left_starts) < _FEWEST_ROWS or left_starts.keys() != right_starts.keys():
        return False
    return any(abs(gap - right_starts[height]) > 1 for height, gap in left_starts.items())


def _paragraph_starts(rows: Sequence[Row]) -> dict[int, float]:
    """The gap above each but the first, by its height on the page."""
    gaps = {round(below[0].baseline): _gap(row, below) for row, below in pairwise(rows)}
    least = min(gaps.values(), default=0)
    return {height: gap for height, gap in gaps.items() if gap > _WIDER_GAP * least}


def _wraps(lines: Sequence[Line]) -> list[Line]:
    """The lines that look like the middle of a sentence."""
    return [
        line
        for line in lines
        if _has_words(line)
        and (
            (line.text[0].isalpha() and not line.text[0].isupper()) or _is_long_capitals(line.text)
        )
    ]


def _is_long_capitals(text: str) -> bool:
    return text.isupper() and text.count(" ") > 3


def _has_words(line: Line) -> bool:
    return line.right - line.left > 5 * line.size
