"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from topicalign.documents.document import Span
from topicalign.documents.structure.labels import sure_label
from topicalign.documents.structure.wording import ends_with_stop

COUNTER = "\0"  # stands for a number that is known to count pages
COUNTS_PAGES = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)  # a Word field

_DIGITS = re.compile(r"\d{1,9}")
_PAGE_WORD = r"\b(?:page|seite|p[áa]gina)\s"
_PAGE_LABEL = re.compile(rf"{_PAGE_WORD}(\d{{1,5}})", re.IGNORECASE)
_PAGE_NUMBER = re.compile(
    rf"[-–—\[(\s]*+(?:{_PAGE_WORD})?(\d{{1,4}})(?:\s?(?:/|of|von|de|sur)\s?\d{{1,4}})?[-–—\])\s]*+",
    re.IGNORECASE,
)
_COUNTER = re.compile(
    rf"(?:{_PAGE_WORD}[\d\0]{{1,4}}\b|(?:{_PAGE_WORD})?\0)(?:\s?(?:/|of|von|de|sur)\s?[\d\0]{{1,4}})?",
    re.IGNORECASE,
)
_ONLY_A_NUMBER = re.compile(r"[\[ ]*(?:\d{1,4}(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,5})?[\] ]*")
# Patterns that open with plain letters are searched for several times as fast as any other.
_PAGE_HINTS = [re.compile(rf"{word} [0-9]") for word in ("age", "AGE", "Seite", "gina")]
_INLINE_PAGE = re.compile(r"age (?P<counter>(?P<number>[0-9]{1,5})(?P<total> of [0-9]+)?)")
_NAME_BEFORE = re.compile(r"(?:[A-Z][\w&]*+ ){0,4}[A-Z][\w&]*+(?:,| [-–—|]) [Pp]age $")
_ANY_NAME_BEFORE = re.compile(r"(?:[A-Z\d][\w&.-]*+,?(?<!\.) |[-–—|] ){0,6}[Pp]age $")
# What filings and signed copies print on a page, whatever its subject.
_STAMP = re.compile(
    r"\bpage \d|\d of \d+$|^source:|©|https?:|www\.|/s/|^(?:execution|conformed) (?:copy|version)"
    r"|confidential treatment (?:has been )?request|intentionally (?:left )?blank",
    re.IGNORECASE,
)

_LONGEST = 120
_EDGE = 2  # lines at the top and at the foot of a page
_LEAST_SHARE = 0.4  # of the pages; left and right pages may differ
_SURE_COUNT = 5  # pages, for a header that changes with the chapter
_SHORTEST_PAGE = 500  # characters between bare numbers that count pages


def page_label_lines(lines: Sequence[str]) -> set[int]:
    """The lines that count pages, such as "Oakfield, page 3" or "- 3 -". Lines come stripped."""
    groups: dict[str, list[tuple[int, int]]] = defaultdict(list)
    short = [index for index, line in enumerate(lines) if 0 < len(line) <= _LONGEST]
    text = "\n".join([lines[index] for index in short])
    has_words = len(lines) > _EDGE and any(hint.search(text) for hint in _PAGE_HINTS)
    longest = _LONGEST if has_words else len("- 100 / 100 -")
    for index in [index for index in short if len(lines[index]) <= longest]:
        line = lines[index]
        if not _DIGITS.search(line):  # far cheaper than what follows
            continue
        match = _PAGE_NUMBER.fullmatch(line) or (has_words and _PAGE_LABEL.search(line))
        if match and not is_sentence(line):
            groups[pattern_of(line)].append((index, int(match[1])))
    found: set[int] = set()
    for pattern, group in groups.items():
        steps = [(b - a, m - n) for (a, n), (b, m) in pairwise(group)]
        counting = sum(gap > 1 and step in (1, 2) for gap, step in steps) * 2 > len(steps)
        spread = sum(map(len, lines[group[0][0] : group[-1][0]])) if counting else 0
        if counting and (pattern != "#" or spread > _SHORTEST_PAGE * max(2, len(steps))):
            found.update(index for index, _ in group)
    return found


def inline_footers(text: str) -> list[Span]:
    """Footers like "Oakfield Lettings, page 3" in text that has lost its line breaks."""
    pages = list(_INLINE_PAGE.finditer(text))
    # Prose hardly says "Page 1 of 4", so that needs no name, and need be seen only twice.
    totalled = [page for page in pages if page["total"] and text[page.start() - 1] == "P"]
    is_plain = len(totalled) > 1
    before = _ANY_NAME_BEFORE if is_plain else _NAME_BEFORE
    found = []
    for page in totalled if is_plain else pages:
        start, end = page.span("counter")
        if name := before.search(text, max(0, start - _LONGEST), start):
            found.append((name[0].split(), int(page["number"]), (start, end)))
    if len(found) < 3 - is_plain or any(b[1] - a[1] != 1 for a, b in pairwise(found)):
        return []
    shared = 0
    for words in zip(*(reversed(name) for name, _, _ in found), strict=False):
        if len(set(words)) > 1:
            break
        shared += len(words[0]) + 1
    is_named = is_plain or shared > len("page ")
    return [(start - shared, end) for _, _, (start, end) in found] if is_named else []


def running_lines(pages: Sequence[Sequence[str]]) -> set[tuple[int, int]]:
    """The page and line of each header and footer. Pages hold their lines that are not blank."""
    groups: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for page, index in _edges(pages):
        groups[pattern_of(pages[page][index])].append((page, index))
    short = ("".join(line.split()) for page in pages for line in page if len(line) <= _LONGEST)
    everywhere = Counter(_DIGITS.sub("#", " ".join(short)).split(" "))  # their patterns, at once
    needed = pages_needed(sum(map(bool, pages)))
    found: set[tuple[int, int]] = set()
    for pattern, places in groups.items():
        lines = {page: pages[page][index] for page, index in places}
        line = next(iter(lines.values()))
        once_a_page = everywhere[pattern] <= 1.2 * len(lines)
        if once_a_page and is_running(lines, needed):
            found.update(places)
        elif _PAGE_NUMBER.fullmatch(line):
            found.update((p, i) for p, i in places if _numbers(pages[p][i])[0] == p + 1)
    # A page that holds nothing else has no margin for them to be in.
    counts = Counter(page for page, _ in found)
    return {(p, i) for p, i in found if counts[p] < len(pages[p]) or not is_sentence(pages[p][i])}


def without_counters(lines: Sequence[tuple[int, str]]) -> list[str]:
    """Headers and footers, each given with its page, without the numbers that count pages."""
    offsets = Counter(
        (pattern_of(line), place, number - page)
        for page, line in lines
        for place, number in enumerate(_numbers(line))
    )
    leads = Counter(number - page for page, line in lines for number in set(_outer_numbers(line)))

    def bare(page: int, line: str) -> str:
        pattern, places = pattern_of(line), count()

        def kept(number: re.Match[str]) -> str:
            offset = int(number[0]) - page
            is_outer = number.start() == 0 or number.end() == len(line)
            counts = offsets[pattern, next(places), offset] > 1 or (is_outer and leads[offset] > 2)
            return COUNTER if counts else number[0]

        return without_page_label(_DIGITS.sub(kept, line))

    return [bare(page, line) for page, line in lines]


def _outer_numbers(line: str) -> list[int]:
    return [int(x[0]) for x in _DIGITS.finditer(line) if x.start() == 0 or x.end() == len(line)]


def without_page_label(line: str) -> str:
    """Without such as "Page 3 of 9"."""
    line = " ".join(_COUNTER.sub(" ", line).split()).strip("-–—|•·,() ")
    return "" if _ONLY_A_NUMBER.fullmatch(line) else line


def pages_needed(page_count: int) -> float:
    """On how many pages a line must stand to be a header or a footer."""
    return max(2, min(_SURE_COUNT, page_count * _LEAST_SHARE))


def is_running(lines: dict[int, str], needed: float, *, is_in_margin: bool = False) -> bool:
    """Whether lines of one pattern, by page, are a header or a footer and not repeated text."""
    line = next(iter(lines.values()))
    if is_sentence(line) and not is_in_margin:
        return len(lines) > needed and len(set(lines.values())) == 1
    enough = len(lines) >= (2 if _PAGE_LABEL.search(line) else needed)
    is_heading = _is_numbered(line) and not (is_in_margin and len(set(lines.values())) == 1)
    return enough and _numbers_follow_pages(lines) and not is_heading


def is_page_label(line: str, number: int) -> bool:
    """Whether a line says that its page has this number."""
    match = _PAGE_NUMBER.fullmatch(line) or _PAGE_LABEL.search(line)
    return match is not None and int(match[1]) == number and not is_sentence(line)


def _edges(pages: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    for page, lines in enumerate(pages):
        indices = range(len(lines))
        for index in sorted({*indices[:_EDGE], *indices[-_EDGE:]}):
            if len(lines[index]) <= _LONGEST:
                yield page, index


def _numbers_follow_pages(lines: dict[int, str]) -> bool:
    """Whether, from page to page, each number mostly stays the same or counts the pages."""
    steps = [
        all(b - a in (0, later - page) for a, b in zip(*map(_numbers, pair), strict=False))
        for (page, later), pair in zip(pairwise(lines), pairwise(lines.values()), strict=True)
    ]
    return sum(steps) * 2 > len(steps)


def _is_numbered(line: str) -> bool:
    """A page may well open with "Section 3" because it is the third."""
    return sure_label(line) is not None and not _PAGE_NUMBER.fullmatch(line)


def is_stamp(line: str) -> bool:
    return _STAMP.search(line) is not None


def is_sentence(line: str) -> bool:
    return ends_with_stop(line) and sum(word.islower() for word in line.split()) > 2


def _numbers(line: str) -> list[int]:
    return [int(digits) for digits in _DIGITS.findall(line)]


def pattern_of(line: str) -> str:
    """What stays the same in a running line from page to page."""
    return _DIGITS.sub("#", "".join(line.split()))
