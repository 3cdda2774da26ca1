"""Dates with English names of months, or in digits."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import zip_longest

from topicalign.text.values.figure import Figure, folded
from topicalign.text.values.numerals import BLANK, ORDINAL, value_of_ordinal

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
# Forms are filled in on a line of underscores or dashes.
_GAP = r"(?:[\s_]|-{2,}){0,100}+"
# A PDF's raised letters come apart, as in "17t h".
_RAISED = r"(?:s ?t|n ?d|r ?d|t ?h)\b"
_DAY = rf"\d{{1,2}}(?!\d)(?:{_GAP}{_RAISED})?|{ORDINAL}"
_YEAR = r"(?:1[6-9]|2[01])\d\d(?![\d]|[.,]\d)"
_IN_DIGITS = (
    r"(?<![\w/.-])(?=\d)(?:(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
    r"|(?P<first>\d\d?)(?P<sign>[-/.]| / )(?P<second>\d\d?)(?P=sign)(?P<last>\d{4}|(?<!\.)\d\d))"
    r"(?![\d/]|[.-]\d)"
)
# Far quicker to search for than the dates in digits, which all have it.
_JOINED_DIGITS = re.compile(r"\d(?=\d?(?:[-/.]| / )\d)")
_MONTH_AND_YEAR = re.compile(
    r"(?<![\w/.-])(?<!No\. )(?<!/ )"
    r"(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)(?![\w/]|[.,-]\d)"
)
_UNTIL = (
    r",?\s*(?:[-–—]|(?:and\s+(?:end\w*\s+)?(?:on)?|to|until|till|through|thru)"
    r"(?:\s+and\s+including)?)\s*(?:the\s+)?"
)
_DAY_UNTIL = re.compile(
    rf"(?:\b(?:from|between|runs|on|is|the)\s+|:\s*)(?P<whole>(?P<day>\d\d?)(?:st|nd|rd|th)?){_UNTIL}\Z",
    re.I,
)
_LAST_DAY = re.compile(r"(?:\s?[-–]\s?|\s(?:to|through)\s)(\d\d?)(?:st|nd|rd|th)?(?=,? \d{4})")
_LOOK_BACK = 120
# As `strptime` reads a year of two digits.
_FIRST_SHORT_YEAR = 1969
_LEAP_YEAR = 2000


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    return tuple(
        re.compile(pattern, re.IGNORECASE)
        for pattern in (
            rf"(?=[jfmasond]){_MONTH}",
            rf"(?<![^\W_])(?<!\d[.,/])(?:(?P<day>{_DAY})(?:\s*\(\w{{1,14}}\))?|{BLANK}(?=\s*day))"
            rf"(?:{_GAP}day)?(?:{_GAP}of|[-/.])?{_GAP}\Z",
            rf"\.?{_GAP}(?:the\s)?(?P<day>{_DAY})(?![a-z]|[.,:]\d{{1,3}}\b)",
            rf"\.?(?:\s*(?:{BLANK}))?{_GAP}(?:[,/-]|of\b)?{_GAP}(?P<year>{_YEAR})|[-/](?P<short>\d\d)\b",
            _IN_DIGITS,
        )
    )


def find_dates(text: str, start: int, end: int, day_first: bool | None) -> list[Figure]:
    dates = list(_with_month_names(text, start, end))
    if _JOINED_DIGITS.search(text, start, end):
        dates += _in_digits(text, start, end, day_first)
        for found in _MONTH_AND_YEAR.finditer(text, start, end):
            normal = _iso(int(found["year"]), int(found["month"]), None)
            dates.append(Figure("date", found[0], found.span(), normal))
    dates.sort(key=lambda figure: figure.span)
    return list(_with_ranges(dates, text, start))


def _with_ranges(dates: list[Figure], text: str, start: int) -> Iterator[Figure]:
    """The start of "1 April to 30 June 2027" or "1-15 June 2027" borrows from its end."""
    for figure, following in zip_longest(dates, dates[1:]):
        left = figure.span[0]
        is_whole = len(figure.normal) == len("2026-03-01")
        if is_whole and (day := _DAY_UNTIL.search(text, max(start, left - 30), left)):
            normal = f"{figure.normal[:8]}{int(day['day']):02}"
            if figure.text[0].isdigit() and figure.normal[:8] + "00" < normal < figure.normal:
                yield Figure("date", day["whole"], day.span("whole"), normal)
        start = figure.span[1]
        is_open = following and figure.normal.startswith("--") and following.normal[0] != "-"
        if is_open and re.fullmatch(_UNTIL, text[start : following.span[0]], re.IGNORECASE):
            year = int(following.normal[:4]) - (figure.normal[2:] > following.normal[5:])
            normal = _iso(year, *map(int, figure.normal[2:].split("-")))
            figure = replace(figure, normal=normal or figure.normal)
        yield figure


def writes_day_first(text: str) -> bool | None:
    """By dates such as 25/03/2026 if there are any, else by those such as 25 March 2026."""
    orders = {
        int(found["first"]) > 12
        for digit in _JOINED_DIGITS.finditer(text)
        if (found := _patterns()[-1].match(text, digit.start()))
        if found["first"] and len(set(_readings(found))) == 1 and found["first"] != found["second"]
    }
    if orders:
        return orders.pop() if len(orders) == 1 else None
    # "The 1st day of March" is written on both sides of the Atlantic.
    spelt = Counter(
        figure.text[0].isdigit()
        for figure in _with_month_names(text, 0, len(text))
        if len(figure.normal) == len("2026-03-01") and "of" not in figure.text.lower()
    )
    return next(iter(spelt)) if len(spelt) == 1 else None


def _with_month_names(text: str, start: int, end: int) -> Iterator[Figure]:
    months, day_before, day_after, year_after, _ = _patterns()
    for month in months.finditer(text, start, end):
        left, right = month.span()
        if left < start:
            continue
        before = day_before.search(text, max(start, left - _LOOK_BACK), left)
        after = day_after.match(text, right, end)
        # In "Section 5 March 1, 2026" the day follows, and in "by 1 March 30 units" it does not.
        if after and before and not year_after.match(text, after.end(), end):
            after = None
        if after:
            day, right = after["day"], after.end()
        elif before:
            day, left = before["day"], before.start()
        else:
            day = None
        # "June 1-15, 2027" is read as its first and its last day.
        last = _LAST_DAY.match(text, right, end) if after else None
        if last and (year := year_after.match(text, last.end(), end)) and year["year"]:
            number = _MONTHS.index(folded(month[0])[:3]) + 1
            spans = (left, right), (last.start(1), year.end())
            for span, its_day in zip(spans, (day or "", last[1]), strict=True):
                if normal := _iso(int(year["year"]), number, value_of_ordinal(its_day)):
                    yield Figure("date", text[slice(*span)], span, normal)
            start = year.end()
            continue
        year = year_after.match(text, right, end)
        if year and (year["year"] or (day and not after)):
            right = year.end()
        elif day and month[0] not in ("may", "march", "mar"):
            year = None
        else:
            continue
        normal = _iso(
            _full_year(year["year"] or year["short"]) if year else None,
            _MONTHS.index(folded(month[0])[:3]) + 1,
            value_of_ordinal(day) if day else None,
        )
        if normal:
            start = right
            yield Figure("date", text[left:right], (left, right), normal)


def _in_digits(text: str, start: int, end: int, day_first: bool | None) -> Iterator[Figure]:
    for found in _patterns()[-1].finditer(text, start, end):
        if not (readings := list(dict.fromkeys(_readings(found)))):
            continue
        # Dates with points are written day first wherever they are usual.
        is_day_first = True if day_first is None and found["sign"] == "." else day_first
        rival = readings[1] if len(readings) > 1 and is_day_first is None else ""
        yield Figure("date", found[0], found.span(), readings[-bool(is_day_first)], rival=rival)


def _readings(found: re.Match[str]) -> list[str]:
    """The possible dates, month first and then day first."""
    if found["year"]:
        readings = [_iso(int(found["year"]), int(found["month"]), int(found["day"]))]
    else:
        year, first, second = _full_year(found["last"]), int(found["first"]), int(found["second"])
        readings = [_iso(year, first, second), _iso(year, second, first)]
    return [reading for reading in readings if "1600" <= reading < "2200"]


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100


def _iso(year: int | None, month: int, day: int | None) -> str:
    """2026-03-01, 2026-03 or --03-01. Empty for a day that no calendar has."""
    try:
        whole = date(_LEAP_YEAR if year is None else year, month, 1 if day is None else day)
    except ValueError:
        return ""
    if year is None:
        return f"--{whole:%m-%d}"
    return whole.isoformat()[: -3 if day is None else None]
