"""Tables: rows whose gaps line up."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from topicalign.documents.pages.lines import NARROWEST_GUTTER, Line, Row, Rule, joined
from topicalign.documents.structure.wording import runs_on

Cell = list[Line]
Table = list[list[Cell]]
_Span = tuple[float, float]

# Distances are in ems.
_CELL_GAP = 1.0
_FARTHEST_ROW = 4.0
_NEXT_LINE = 1.45
_FIGURES = "0123456789%"


def split_tables(rows: Sequence[Row], rules: Sequence[Rule]) -> Iterator[tuple[list[Line], Table]]:
    """Running text and the table after it, in turn. Either may be empty."""
    rows = _with_justified_lines_joined(rows)
    lines: list[Line] = []
    start = 0
    while start < len(rows):
        end = _table_end(rows, start) if len(rows[start]) > 1 else start
        if end - start > 1:
            yield lines, _cells(rows[start:end], rules)
            lines, start = [], end
        else:
            lines.append(joined(rows[start]))
            start += 1
    yield lines, []


def _with_justified_lines_joined(rows: Sequence[Row]) -> Sequence[Row]:
    """In a narrow column, the spaces of a justified line grow as wide as a table's gaps."""
    edge = sorted([row[-1].right for row in rows])[len(rows) * 3 // 4]
    if sum([len(row) == 1 and abs(row[0].right - edge) < row[0].size / 2 for row in rows]) < 3:
        return rows

    def is_justified(row: Row) -> bool:
        words = [line.text for line in row if not line.hangs]
        gaps = [b.left - a.right for a, b in pairwise(row)]
        size = row[0].size
        is_even = abs(row[-1].right - edge) < size / 2 and max(gaps) - min(gaps) < size / 2
        are_words = sum(word[0].isdigit() for word in words) * 2 <= len(words)
        return is_even and are_words and " " not in "".join(words)

    return [[joined(row)] if len(row) > 1 and is_justified(row) else row for row in rows]


def _table_end(rows: Sequence[Row], start: int) -> int:
    """A table goes on while a gap of its first row stays open."""
    size = rows[start][0].size
    gaps = [
        (a.right, b.left) for a, b in pairwise(rows[start]) if b.left - a.right > _CELL_GAP * size
    ]
    end = start
    for index in range(start + 1, len(rows)):
        row = rows[index]
        drop = rows[index - 1][0].baseline - row[0].baseline
        gaps = [part for gap in gaps for part in _left_open(gap, row, NARROWEST_GUTTER * size)]
        if not gaps or drop > _FARTHEST_ROW * size:
            break
        is_close = end == index and drop < _NEXT_LINE * size
        if row[-1].left < gaps[0][1]:  # only the first column has text
            belongs = is_close and row[0].text[0].islower()
        else:
            belongs = is_close or len(row) > 1 or bool(_overlapped(row[0], rows[start][1:]))
        if belongs:
            end = index + 1
    return end


def _overlapped(line: Line, row: Row) -> Row:
    return [cell for cell in row if line.left < cell.right and cell.left < line.right]


def _left_open(gap: _Span, row: Row, least: float) -> Iterator[_Span]:
    low, high = gap
    for line in row:
        if line.left < high and line.right > low:
            if line.left - low >= least:
                yield low, line.left
            low = line.right
    if high - low >= least:
        yield low, high


def _cells(rows: Sequence[Row], rules: Sequence[Rule]) -> Table:
    starts, reached = [], float("-inf")
    fullest = max(rows, key=len)
    single = (line for row in rows for line in row if len(_overlapped(line, fullest)) < 2)
    for line in sorted(single, key=lambda line: line.left):
        if line.left - reached >= NARROWEST_GUTTER * line.size:
            starts.append(line.left)
        reached = max(reached, line.right)
    starts = starts or [fullest[0].left]  # all of its cells overlap, as on a damaged page
    # A rule between rows crosses where the last column starts. An underline starts there.
    heights = sorted(-x.height for x in rules if x.left < starts[-1] - 1 < x.right)
    bands = [bisect_right(heights, -row[0].baseline - row[0].size / 3) for row in rows]
    is_ruled = len(set(bands)) > 2
    table: Table = []
    for index, row in enumerate(rows):
        cells: list[Row] = [[] for _ in starts]
        for line in row:
            cells[max(0, bisect_right(starts, line.left) - 1)].append(line)
        lines = [joined(cell) if cell else None for cell in cells]
        if not table or bands[index] != bands[index - 1] or _opens_row(lines, table[-1], is_ruled):
            table.append([[] for _ in starts])
        for cell, found in zip(table[-1], lines, strict=True):
            cell += [found] if found else []
    return table


def _opens_row(lines: Sequence[Line | None], above: Sequence[Cell], is_ruled: bool) -> bool:
    pairs = [(cell[-1], line) for cell, line in zip(above, lines, strict=True) if cell and line]
    is_wrapped = any(runs_on(a.text, b.text) and " " in a.text for a, b in pairs)
    if sum(a.text[-1] in _FIGURES and b.text[-1] in _FIGURES for a, b in pairs) > is_wrapped:
        return True
    if is_ruled:
        return False
    lowest = min(cell[-1].baseline for cell in above if cell)
    if any(lowest - line.baseline > _NEXT_LINE * line.size for line in lines if line):
        return True
    return bool(lines[0] and above[0]) and not is_wrapped
