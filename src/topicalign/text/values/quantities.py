"""Numbers with their units: durations, amounts, percentages and bare numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from topicalign.text.values import currencies
from topicalign.text.values.figure import Figure, Kind, folded, lowered, plain
from topicalign.text.values.numerals import (
    BLANK,
    DIGITS,
    OPENING,
    ORDINAL,
    WORDS,
    leading_number,
    value_of_digits,
    value_of_ordinal,
)

# Wide enough for the blanked-out footer of a page that ends inside a figure.
_GAP = r"[\s\-‐‑–~]{0,200}+"
_NUMBER = (
    rf"(?:(?P<currency>{currencies.BEFORE})\s{{0,4}}|(?<![a-z\d]))"
    rf"(?:(?P<time>\d\d?(?:[:.]\d\d)?\s?[ap]\.?m\b\.?|\d\d?:\d\d\b)"
    rf"|(?P<ordinal>\d{{1,3}}(?:st|nd|rd|th)\b|{ORDINAL})"
    rf"|\[?(?P<digits>{DIGITS})\]?|(?P<words>{WORDS})|(?P<blank>{BLANK}))"
)
_CURRENCY_BEFORE = rf"(?:{currencies.BEFORE})\s{{0,4}}\Z"
_LONGEST_CURRENCY = 10
_SCALE = r"\s{0,2}(?:thousand|million|billion)\b|(?P<short>k|mm?|bn?)\b"
_SCALES = {"t": 10**3, "k": 10**3, "m": 10**6, "b": 10**9}
_UNIT = (
    rf"{_GAP}(?:(?P<percent>%|per\s?cent(?:um)?\b)"
    rf"|(?:and\s+(?P<cents>\d\d|no|xx)/100(?:ths)?\s+)?(?P<currency>{currencies.AFTER})"
    r"|(?:(?:(?P<business>business|working|banking|trading)|calendar|consecutive|full|additional"
    rf"|successive|further|more|clear|contract|whole|lease|fiscal|subsequent){_GAP}){{0,3}}"
    r"(?P<time>minute|hour|day|week|fortnight|month|year|hr|yr)s?\b"
    r"|(?P<anniversary>anniversary))"
)
_ISO_DURATIONS = {
    "minute": "PT{}M", "hour": "PT{}H", "day": "P{}D", "week": "P{}W", "month": "P{}M",
    "year": "P{}Y",
}  # fmt: skip
_SHORT_UNITS = {"hr": "hour", "yr": "year"}
_LOOK_BACK = 40


@dataclass(frozen=True)
class _Reading:
    start: int
    end: int
    quantity: Decimal | None
    kind: Kind = "number"
    unit: str = ""
    in_words: bool = False
    rival: Decimal | None = None


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def find_quantities(text: str, start: int, end: int, dollar: str) -> Iterator[Figure]:
    # Trying every form at every character would take three times as long.
    offset = start
    for opening in re.compile(OPENING).finditer(" " + lowered(text[start:end])):
        if (at := offset + opening.end() - 2) < start:
            continue
        sign = _pattern(_CURRENCY_BEFORE).search(text, max(start, at - _LONGEST_CURRENCY), at)
        if not (found := _pattern(_NUMBER).match(text, sign.start() if sign else at, end)):
            continue
        reading, start = _read(found, end), found.end()
        if reading is None:
            continue
        reading = _with_months(_with_echo(reading, text, end), text, end)
        start = reading.end
        if reading.unit == "$":
            reading = replace(reading, unit=dollar)
        yield _figure(reading, text)


def normal_form(kind: Kind, quantity: Decimal, unit: str) -> str:
    if kind == "duration":
        if unit == "year" and quantity % 1 and not quantity * 12 % 1:
            quantity, unit = quantity * 12, "month"
        return _ISO_DURATIONS[unit.removeprefix("business ")].format(plain(quantity))
    if kind == "amount":
        return f"{unit} {plain(quantity) if quantity * 100 % 1 else f'{quantity:.2f}'}".lstrip()
    if unit == "time":
        return "{:02}:{:02}".format(*divmod(int(quantity), 60))
    return plain(quantity) + "%" * (kind == "percent")


def _figure(reading: _Reading, text: str) -> Figure:
    normal, rival = (
        "" if quantity is None else normal_form(reading.kind, quantity, reading.unit)
        for quantity in (reading.quantity, reading.rival)
    )
    span = reading.start, reading.end
    return Figure(
        reading.kind, text[slice(*span)], span, normal, reading.quantity, reading.unit, rival
    )


def _read(found: re.Match[str], end: int) -> _Reading | None:
    """One number, with its scale and its unit."""
    text, (start, stop) = found.string, found.span()
    if found["time"]:
        return _Reading(start, stop, _minutes(found["time"]), unit="time")
    quantity = None
    if found["ordinal"]:
        rank = Decimal(value_of_ordinal(found["ordinal"]))
        reading = _Reading(start, stop, rank, unit="ordinal", in_words=found[0].isalpha())
        return _with_unit(reading, text, end)
    if found["words"]:
        quantity, length = leading_number(found["words"])
        stop = found.start("words") + length
    elif found["digits"]:
        if (quantity := value_of_digits(found["digits"])) is None:
            return None
        if text[stop - 1] != "]" or "[" not in found[0]:
            start, stop = start if found["currency"] else found.start("digits"), found.end("digits")
        scale = _pattern(_SCALE).match(text, stop, end)
        if scale and (found["currency"] or not scale["short"]):
            quantity, stop = quantity * _SCALES[folded(scale[0].strip()[0])], scale.end()
    reading = _Reading(start, stop, quantity, in_words=bool(found["words"]))
    if found["currency"]:
        reading = replace(reading, kind="amount", unit=currencies.currency_code(found["currency"]))
    reading = _with_unit(reading, text, end)
    if reading.unit == "EUR" and found["digits"] and quantity == value_of_digits(found["digits"]):
        # No price has three decimals where the euro is written with points between thousands.
        return replace(reading, quantity=value_of_digits(found["digits"], point_groups=True))
    return reading


def _minutes(time: str) -> Decimal:
    hour, minute, *_ = *map(int, re.findall(r"\d+", time)), 0
    if half := re.search("[ap]", time.lower()):
        hour = hour % 12 + 12 * (half[0] == "p")
    return Decimal(60 * hour + minute)


def _with_unit(reading: _Reading, text: str, end: int) -> _Reading:
    found = _pattern(_UNIT).match(text, reading.end, end)
    if not found or (reading.unit == "ordinal") != bool(found["anniversary"]):
        return reading
    longer = replace(reading, end=found.end())
    if found["anniversary"]:
        return replace(longer, kind="duration", unit="year")
    if found["currency"]:
        before = text[max(0, reading.start - _LOOK_BACK) : reading.start]
        if found["currency"].lower() in ("pound", "pounds") and re.search(r"(?i)weigh\D*$", before):
            return reading
        if reading.quantity is not None and (found["cents"] or "").isdigit():
            longer = replace(longer, quantity=reading.quantity + Decimal(found["cents"]) / 100)
        code = currencies.currency_code(found["currency"])
        return replace(
            longer, kind="amount", unit=reading.unit if code == "$" and reading.unit else code
        )
    if reading.kind != "number":
        return reading
    if found["percent"]:
        return replace(longer, kind="percent")
    unit = _SHORT_UNITS.get(folded(found["time"]), folded(found["time"]))
    if unit == "fortnight":
        return replace(
            longer, kind="duration", unit="week", quantity=reading.quantity and reading.quantity * 2
        )
    is_business = found["business"] and unit in ("day", "hour")
    return replace(longer, kind="duration", unit=f"business {unit}" if is_business else unit)


def _with_echo(reading: _Reading, text: str, end: int) -> _Reading:
    """Join "sixty (60) days" and "Ten Dollars ($10)". Where the two differ, words prevail."""
    found = _pattern(rf"{_GAP}\(\s?(?=(?:{_NUMBER}))").match(text, reading.end, end)
    inner = found and _pattern(_NUMBER).match(text, found.end(), end)
    echo = _read(inner, end) if inner else None
    closing = echo and _pattern(r"\s?\)").match(text, echo.end, end)
    if not echo or not closing:
        return reading
    if echo.in_words == reading.in_words and echo.quantity != reading.quantity:
        return reading
    if (
        reading.unit
        and echo.unit
        and reading.unit != echo.unit
        and "$" not in (reading.unit, echo.unit)
    ):
        return reading
    words, digits = (echo, reading) if echo.in_words else (reading, echo)
    named = max(reading, echo, key=lambda r: (r.kind != "number", r.unit not in ("", "$")))
    rival = digits.quantity if digits.quantity != words.quantity else None
    joined = _Reading(
        reading.start, closing.end(), words.quantity, named.kind, named.unit, rival=rival
    )
    return _with_unit(joined, text, end) if joined.kind == "number" else joined


def _with_months(reading: _Reading, text: str, end: int) -> _Reading:
    """Join "two years and six months"."""
    if reading.unit != "year" or reading.quantity is None:
        return reading
    joint = _pattern(r",?\s+(?:and\s+)?").match(text, reading.end, end)
    found = joint and _pattern(_NUMBER).match(text, joint.end(), end)
    months = _read(found, end) if found else None
    months = months and _with_echo(months, text, end)
    if not months or months.unit != "month" or months.quantity is None or months.quantity >= 12:
        return reading
    if _pattern(r"['’]|\s+(?:prior|written|notice|before)").match(text, months.end, end):
        return reading
    quantity = reading.quantity * 12 + months.quantity
    return _Reading(reading.start, months.end, quantity, "duration", "month")
