"""Running headers, footers, page numbers and line numbers, known by their words and place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz, process

from topicalign.documents.pages.lines import Line, Row, Sheet, is_larger, text_of
from topicalign.documents.structure import furniture

_DEEPEST = 5  # rows of one header or footer
_MARGIN = 0.16  # of the page's height
_APART = 1.7  # ems from one baseline to the next
_FAR = 3.0  # ems between a page's number and the words beside it
_SAME_HEIGHT = 0.5  # ems
_SAME_HEIGHT_IN_SCANS = 2.5
_SAME_WORDS_IN_SCANS = 88  # per cent
_FOLIO = re.compile(r"[-–] ?(?:\d+|[ivx]+) ?[-–]|ii|iii|iv")
_ROMAN = re.compile(r"[-–( ]*[ivx]{1,5}[-–) ]*")
_FEWEST = {1: 5, 2: 4, 5: 3, 10: 3}  # numbers on a page, by the step between them
_WIDEST_SPACING = 2.8  # ems
_ALIGNED = 1.3  # ems
_MOST = 0.75
_WRAPPED = 0.15  # of the lines; the rows of a numbered table do not open in lower case


class _Place(NamedTuple):
    page: int
    row: int
    text: str
    height: float  # from the nearer edge, and negative from the top
    reach: float  # how far off another may be, and still count as level
    is_set_off: bool  # from the body, by space or by smaller type
    is_outermost: bool


def remove_margins(sheets: Sequence[Sheet], body_size: float) -> list[str]:
    """Return the headers and footers, without what counts the pages."""
    texts = [[text_of(row) for row in sheet.rows] for sheet in sheets]
    edges = [
        list(_edge(sheet, page, texts[page], side, body_size))
        for page, sheet in enumerate(sheets)
        for side in (1, -1)
    ]
    running = _repeated([place for edge in edges for place in edge], sheets)
    running |= _counting([edge[0] for edge in edges if edge], sheets)
    found = set()
    for edge in edges:
        for place in edge:
            if place in running or _names_its_page(place):
                found.add(place[:2])
            elif not place.is_set_off:
                break
    # A web page that is printed to PDF has its own page numbers anywhere on the sheets.
    everything = [(page, index) for page, rows in enumerate(texts) for index in range(len(rows))]
    left = [place for place in everything if place not in found]
    found.update(left[i] for i in furniture.page_label_lines([texts[p][i] for p, i in left]))
    found.update((p, i) for p, i in left if len(texts[p][i]) < 9 and _FOLIO.fullmatch(texts[p][i]))
    removed = []
    for page, sheet in enumerate(sheets):
        kept = [row for index, row in enumerate(sheet.rows) if (page, index) not in found]
        if kept or not any(map(furniture.is_sentence, texts[page])):
            sheet.rows = kept
            removed += [(page, text) for i, text in enumerate(texts[page]) if (page, i) in found]
    return furniture.without_counters(removed)


def _edge(
    sheet: Sheet, page: int, texts: Sequence[str], side: int, body_size: float
) -> Iterator[_Place]:
    """The rows that may be a header (`side` 1) or a footer (-1), from the edge inwards."""
    rows = sheet.rows
    indices = range(len(rows))[::side][: _DEEPEST + 1]
    heights = [rows[index][0].baseline - sheet.height * (side == 1) for index in indices]
    depth = within = 0
    for count, index in enumerate(indices[:_DEEPEST], 1):
        size = rows[index][0].size
        if count > 1 and abs(heights[count - 1]) > _MARGIN * sheet.height:
            break
        within = count
        gap = abs(heights[count] - heights[count - 1]) if count < len(heights) else sheet.height
        if gap > _APART * max(size, body_size) or is_larger(body_size, size):
            depth = count
    for count, index in enumerate(indices[:within]):
        reach = _SAME_HEIGHT_IN_SCANS if sheet.is_scanned else _SAME_HEIGHT
        yield _Place(
            page, index, texts[index], heights[count], reach * body_size, count < depth, count == 0
        )


def _repeated(places: Sequence[_Place], sheets: Sequence[Sheet]) -> set[_Place]:
    groups: dict[str, list[_Place]] = defaultdict(list)
    recent: list[str] = []
    for place in places:
        pattern = furniture.pattern_of(place.text)
        if sheets[place.page].is_scanned:
            like = process.extractOne(
                pattern,
                recent[-8 * _DEEPEST :],
                scorer=fuzz.ratio,
                score_cutoff=_SAME_WORDS_IN_SCANS,
            )
            recent.append(pattern := like[0] if like else pattern)
        groups[pattern].append(place)
    needed = furniture.pages_needed(sum(bool(sheet.rows) for sheet in sheets))
    found: set[_Place] = set()
    for group in groups.values():
        for level in _levels(group) if len(group) > 1 else ():
            lines = {place.page: place.text for place in level}
            set_off = [place for place in level if place.is_set_off]
            in_margin = sum(abs(x.height) < _MARGIN * sheets[x.page].height for x in set_off)
            is_in_margin = in_margin * 2 > len(level)
            may_run = len(set_off) * 2 >= len(level) or all(place.is_outermost for place in level)
            if may_run and furniture.is_running(lines, needed, is_in_margin=is_in_margin):
                found.update(level)
    return found


def _levels(places: Sequence[_Place]) -> Iterator[list[_Place]]:
    """The same words may chance to end two pages, but hardly at one height."""
    first, *rest = sorted(places, key=lambda place: place.height)
    level = [first]
    for place in rest:
        if place.height - level[-1].height > place.reach:
            yield sorted(level)
            level = []
        level.append(place)
    yield sorted(level)


def _counting(outermost: Sequence[_Place], sheets: Sequence[Sheet]) -> set[_Place]:
    """Headers whose words change with the chapter, beside a number that counts the pages."""
    groups: dict[int, list[_Place]] = defaultdict(list)
    for place in outermost:
        if (number := _outer_number(sheets[place.page].rows[place.row])) is not None:
            groups[number - place.page].append(place)
    levels = (level for group in groups.values() for level in _levels(group))
    return {x for level in levels if len(level) > 1 for x in level if x.is_set_off}


def _outer_number(row: Row) -> int | None:
    for number, beside in ((row[0], row[1:2]), (row[-1], row[-2:-1])):
        is_far = all(
            max(x.left - number.right, number.left - x.right) > _FAR * x.size for x in beside
        )
        if is_far and len(number.text) < 5 and number.text.isdecimal():
            return int(number.text)
    return None


def _names_its_page(place: _Place) -> bool:
    """Such as "NDA V1 Page 1 of 4" or "- 3 -", which need not be seen twice."""
    if furniture.is_page_label(place.text, place.page + 1):
        return place.is_set_off or " " not in place.text
    return place.is_set_off and place.height > 0 and _ROMAN.fullmatch(place.text) is not None


def remove_line_numbers(sheets: Sequence[Sheet]) -> None:
    """Those that count the lines of a pleading, a bill or a draft, down a margin."""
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
