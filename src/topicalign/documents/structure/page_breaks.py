"""What page ends leave in a text that has no pages, such as an SEC filing: numbers and footers.

A line that recurs is a footer if it is seen to interrupt a sentence, or precedes most wide gaps.
A number is a page's if it counts on from another that lies about a page away.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate, chain, pairwise

from topicalign.documents.document import Span
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.wording import breaks_off_before, resumes

PAGE_TAG = re.compile(r"<PAGE>\s*+\d{0,4}", re.IGNORECASE)  # EDGAR's form feed

_DIGITS = re.compile(r"\d+")
# Such as "7", "- 7 -", "A-7", "1-14" or "Page 7 of 9".
_NUMBER = (
    r"(?P<prefix>(?i:page) |[-–] ?|[A-Z\d]{1,3} ?- ?)?(?P<count>\d{1,3})(?: ?[-–]| of \d{1,3})?"
)
_NUMBER_LINE = re.compile(_NUMBER)
_ROMAN_LINE = re.compile(r"(?:- ?)?[ivx]{1,5}(?: ?-)?")
_NUMBER_AT_END = re.compile(rf"(?<=\s){_NUMBER}(?=\s*+$)")
_WIDE_GAP_LINES = 3
_WIDE_GAP = re.compile("\n" * (_WIDE_GAP_LINES + 1) + "++")

_LONGEST_FOOTER = 500  # characters; a notice of confidential treatment is a paragraph long
_LONGEST_COUNTING_LINE = 60  # a longer footer has its page number at one end
_LONGEST_NUMBER = 20
_MOST_LINES = 8  # between the two halves of a sentence
_FEWEST_PAGES = 3
_SHORTEST_PAGE = 300  # characters
_LONGEST_PAGE = 15_000


def page_end_lines(lines: Sequence[str], known: Collection[int] = ()) -> set[int]:
    """The page numbers, headers and footers among stripped lines, beside those `known` to be."""
    filled = [index for index, line in enumerate(lines) if line and index not in known]
    # From here on, a line is known by its place among those that are filled.
    gaps = [(at, b - a - 1) for at, (a, b) in enumerate(pairwise(filled), 1) if b > a + 1]
    texts = [lines[index] for index in filled]
    cuts = [at for at, _ in gaps if resumes(texts[at])]
    wide = {at for at, blank in gaps if blank >= _WIDE_GAP_LINES}
    if not cuts and len(wide) < _FEWEST_PAGES:
        return set()
    places = list(accumulate(map(len, texts), initial=0))
    apart = sorted({0, len(texts) - 1, *(at - side for at, _ in gaps for side in (0, 1))})
    short = (at for at in apart if len(texts[at]) <= _LONGEST_NUMBER)
    numbers = {at: match for at in short if (match := _NUMBER_LINE.fullmatch(texts[at]))}
    counted = _counting({places[at]: match for at, match in numbers.items()})
    found = {at for at in numbers if places[at] in counted}
    groups = _recurring(texts, [at for at in apart if at not in numbers], places)
    inside = _interrupting(texts, cuts, {*numbers, *chain(*groups)})
    for group in groups:
        ends_pages = all(at + 1 in wide or at + 1 == len(texts) for at in group)
        is_running = ends_pages and len(group) * 2 > len(wide)
        if find_label(texts[group[0]], 0, len(texts[group[0]])):  # it may also be a heading
            found.update(inside.intersection(group))
        elif is_running or not inside.isdisjoint(group):
            found.update(group)
    return {filled[at] for at in found}


def is_page_number(line: str) -> bool:
    return bool(_NUMBER_LINE.fullmatch(line) or _ROMAN_LINE.fullmatch(line))


def _interrupting(texts: Sequence[str], cuts: Sequence[int], suspects: set[int]) -> set[int]:
    """Those of the suspects that stand between the two halves of a sentence."""
    found: set[int] = set()
    for cut in cuts:
        above = cut - 1
        while above in suspects and above > max(0, cut - _MOST_LINES):
            above -= 1
        if above < cut - 1 and breaks_off_before(texts[above], texts[cut]):
            found.update(range(above + 1, cut))
    return found


def trailing_page_numbers(text: str) -> list[Span]:
    """Page numbers that end a page's last line, in a text that has a line for each page."""
    ends = [gap.start() for gap in _WIDE_GAP.finditer(text)]
    numbers = {
        match.start(): match
        for end in ends
        if (match := _NUMBER_AT_END.search(text, max(0, end - _LONGEST_NUMBER), end))
    }
    counted = _counting(numbers)
    own_line = (text.rfind("\n", 0, start) + 1 for start in counted)
    return [
        numbers[start].span()
        for start, line in zip(counted, own_line, strict=True)
        if text[line:start].strip()
    ]


def _counting(numbers: dict[int, re.Match[str]]) -> set[int]:
    """The positions of the numbers that count pages."""
    runs: list[list[int]] = []
    latest: dict[tuple[str | None, int], list[int]] = {}
    for place, number in numbers.items():
        prefix, count = number["prefix"], int(number["count"])
        run = latest.get((prefix, count - 1))
        if not (run and _SHORTEST_PAGE < place - run[-1] < _LONGEST_PAGE):
            runs.append(run := [])
        else:
            del latest[prefix, count - 1]
        run.append(place)
        latest[prefix, count] = run
    return {place for run in runs if len(run) >= _FEWEST_PAGES for place in run}


def _recurring(
    texts: Sequence[str], candidates: Sequence[int], places: Sequence[int]
) -> list[list[int]]:
    """Groups of lines that differ only in their numbers, and come at most once a page."""
    groups: dict[str, list[int]] = defaultdict(list)
    for at in candidates:
        text = texts[at]
        if len(text) <= _LONGEST_FOOTER and not text[0].islower() and text[-1] != ":":
            inner = _DIGITS.sub("", text) if len(text) <= _LONGEST_COUNTING_LINE else text
            groups[inner.strip("0123456789 ")].append(at)
    return [
        group
        for wording, group in groups.items()
        if len(group) >= _FEWEST_PAGES
        and places[group[-1]] - places[group[0]] > _SHORTEST_PAGE * (len(group) - 1)
        and sum(map(str.isalpha, wording)) > 1
    ]
