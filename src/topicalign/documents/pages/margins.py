"""Running headers, footers and page numbers, known by their words and by their place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from topicalign.documents.pages.lines import Row, Sheet, is_larger, text_of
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
