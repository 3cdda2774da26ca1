"""Numbers with their units: durations, amounts, percentages and bare numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from topicalign.text.values import currencies, numerals
from topicalign.text.values.conventions import Conventions
from topicalign.text.values.currencies import SHARED_SIGNS, UNKNOWN, Mark
from topicalign.text.values.figure import Figure, Kind, folded, lowered, normal_form
from topicalign.text.values.numerals import BLANK, DIGITS, ORDINAL, value_of_digits
from topicalign.text.values.scales import scale_at

# Wide enough for the blanked-out footer of a page that ends inside a figure.
_GAP = r"[\s\-‐‑–~]{0,200}+"
_OPENING = re.compile(numerals.OPENING)
_NUMBER = re.compile(
    r"(?P<time>\d\d?(?:[:.]\d\d)?\s?[ap]\.?m\b\.?|\d\d?:\d\d\b)"
    rf"|(?P<ordinal>\d{{1,3}}(?:st|nd|rd|th)\b|{ORDINAL})|\[?(?P<digits>{DIGITS})\]?|(?P<blank>{BLANK})",
    re.IGNORECASE,
)
_SPACED = re.compile(numerals.SPACED_DIGITS)
_UNIT = re.compile(
    rf"{_GAP}(?:(?P<percent>[%％]|per[\s-]?cent(?:um|age\s+points?)?\b|pct\b)"
    r"|(?P<basis>basis\s+points?|bps?)\b|(?P<mille>‰|per\s?mille\b)"
    r"|(?P<small>cents?\b|¢|pence\b|(?<=\d)(?-i:p)\b(?![./]\w))"
    r"|(?:(?:(?P<business>business|working|work|banking|trading|week(?=day))|calendar|consecutive|full"
    r"|additional|successive|further|more|clear|contract|whole|lease|fiscal|subsequent|natural"
    rf"|renewal|extension|complete){_GAP}){{0,3}}"
    r"(?P<time>minute|hour|day|week|fortnight|month|year|decade|hr|yr|wk|mth|mo(?=s)"
    r"|(?:(?<=calendar )|(?<=fiscal ))quarter|quarter(?=s?['’]))(?:s\b|\(s\)|\b)"
    r"|(?:(?:year|annual)\s+)?(?P<anniversary>anniversary))",
    re.IGNORECASE,
)
_WITHOUT_WEEKENDS = re.compile(
    r",?\s*(\()?(?:excluding|exclusive\s+of|not\s+(?:counting|including)|other\s+than|except(?:ing)?)"
    r"\s+(?:any\s+|a\s+)?(?:saturday|weekend)(?(1)[^()]{0,100}\)|s?)",
    re.IGNORECASE,
)
_CENTS = re.compile(r"\s+and\s+(\d\d|no|xx)/100(?:ths)?", re.IGNORECASE)
_SCANNED_ONE = re.compile(r"\s*\([Il]\)")
_LATER_MARK = re.compile(r"\s*(\()?(?:(?:payable\s+)?in\s+)?|\s*", re.IGNORECASE)
_OTHER_UNITS = {
    "hr": (1, "hour"), "yr": (1, "year"), "wk": (1, "week"), "mth": (1, "month"),
    "mo": (1, "month"), "fortnight": (2, "week"), "quarter": (3, "month"), "decade": (10, "year"),
}  # fmt: skip
_LOOK_BACK = 40


@dataclass(frozen=True)
class _Draft:
    """A figure as far as it has been read."""

    start: int
    end: int
    quantity: Decimal | None
    kind: Kind = "number"
    unit: str = ""
    in_words: bool = False
    rival: Decimal | None = None

    def times(self, size: Decimal | int, end: int) -> "_Draft":
        quantity, rival = (q if q is None else q * size for q in (self.quantity, self.rival))
        return replace(self, end=end, quantity=quantity, rival=rival)


def find_quantities(text: str, start: int, end: int, conventions: Conventions) -> Iterator[Figure]:
    # Trying every form at every character would take three times as long.
    offset = start
    for opening in _OPENING.finditer(" " + lowered(text[start:end])):
        if (at := offset + opening.end() - 2) < start:
            continue
        if draft := _read(text, start, at, end):
            draft = _with_echo(_as_part(_with_echo(draft, text, end), text, end), text, end)
            start = draft.end
            yield _figure(draft, text, conventions)
        elif unreadable := _NUMBER.match(text, at, end):
            start = unreadable.end()


def _figure(draft: _Draft, text: str, conventions: Conventions) -> Figure:
    unit = {"$": conventions.dollar, "¥": conventions.yen, UNKNOWN: ""}.get(draft.unit, draft.unit)
    normal, rival = (
        "" if quantity is None else normal_form(draft.kind, quantity, unit)
        for quantity in (draft.quantity, draft.rival)
    )
    flaw = "its currency is not clear" if draft.unit == UNKNOWN else ""
    span = draft.start, draft.end
    return Figure(draft.kind, text[slice(*span)], span, normal, draft.quantity, unit, rival, flaw)


def _read(text: str, start: int, at: int, end: int) -> _Draft | None:
    """The number `at`, with its scale and its unit. Its currency may reach back to `start`."""
    mark = currencies.mark_before(text, start, at)
    if not mark and at and text[at - 1].isalnum() and text[at - 1].isascii():
        return None
    if in_words := numerals.number_in_words(text, at, end):
        draft = _Draft(at, in_words[1], in_words[0], in_words=True)
        return _completed(draft, mark, text, end)
    if not (found := _NUMBER.match(text, at, end)):
        return None
    if found["time"] and not mark:
        return _Draft(at, found.end(), _minutes(found["time"]), unit="time")
    if found["ordinal"]:
        rank = Decimal(numerals.value_of_ordinal(found["ordinal"]))
        draft = _Draft(at, found.end(), rank, unit="ordinal", in_words=found[0].isalpha())
        return _with_unit(draft, text, end)
    if found["blank"]:
        return _completed(_Draft(at, found.end(), None), mark, text, end)
    return _in_digits(found, mark, end)


def _in_digits(found: re.Match[str], mark: Mark | None, end: int) -> _Draft | None:
    text = found.string
    if spaced := _SPACED.match(text, found.start(), end):
        draft = _Draft(*spaced.span(), value_of_digits(re.sub(r"\s", " ", spaced[0])))
        if (draft := _completed(draft, mark, text, end)).kind == "amount":
            return draft
    if found["time"]:  # "$40 pm" is a month's
        found = re.compile(r"(?P<digits>\d+(?:\.\d+)?)").match(text, found.start()) or found
    digits = found["digits"]
    if (quantity := value_of_digits(digits)) is None:
        return None
    is_bracketed = found[0].startswith("[") and found[0].endswith("]")
    draft = _Draft(*found.span(0 if is_bracketed else "digits"), quantity)
    if more := digits.isdecimal() and numerals.and_a_part(text, draft.end, end):
        draft = replace(draft, end=more[1], quantity=quantity + more[0])
    draft = _completed(draft, mark, text, end)
    if draft.quantity == quantity and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return _with_mark_settled(draft, digits)
    return draft


def _with_mark_settled(draft: _Draft, digits: str) -> _Draft:
    """Three digits after one point or comma may be thousands or decimals."""
    small = Decimal(digits.replace(",", "."))
    large = small * 1000
    if "," in digits:
        return replace(draft, quantity=small, rival=large) if draft.kind == "percent" else draft
    if draft.kind == "percent":
        return draft
    if draft.kind == "amount" and currencies.has_thousandths(draft.unit):
        return replace(draft, rival=large)
    is_code = draft.kind == "amount" and draft.unit.isalpha()
    if digits.endswith("000") or (is_code and currencies.groups_with_points(draft.unit)):
        return replace(draft, quantity=large)
    is_round = digits.endswith("0") and draft.kind == "amount"
    return replace(draft, quantity=large, rival=small) if is_round else replace(draft, rival=large)


def _minutes(time: str) -> Decimal:
    hour, minute, *_ = *map(int, re.findall(r"\d+", time)), 0
    if half := re.search("[ap]", time.lower()):
        hour = hour % 12 + 12 * (half[0] == "p")
    return Decimal(60 * hour + minute)


def _completed(number: _Draft, mark: Mark | None, text: str, end: int) -> _Draft:
    """With the currency before it, and the scales and the unit after it."""
    if mark and mark.code not in SHARED_SIGNS and text[mark.start].isalpha():
        # In "EUR 30 days after" the code ends another phrase.
        mark = mark if _with_unit(number, text, end).kind in ("number", "amount") else None
    draft = number
    if mark:
        draft = replace(draft.times(mark.scale, draft.end), start=mark.start)
        draft = replace(draft, kind="amount", unit=mark.code)
    while draft.quantity and (scale := scale_at(text, draft.end, end)):
        scaled = draft.times(scale.size, scale.end)
        if scale.rival:
            scaled = replace(scaled, rival=draft.quantity * scale.rival)
        if scale.needs_currency:
            is_first = draft.end == number.end
            return (
                scaled
                if is_first and (scaled := _with_unit(scaled, text, end)).kind == "amount"
                else _with_unit(draft, text, end)
            )
        draft = scaled
        if draft.end - number.end > _LOOK_BACK:
            break
    return _with_unit(draft, text, end)


def _with_unit(draft: _Draft, text: str, end: int) -> _Draft:
    found = _UNIT.match(text, draft.end, end)
    if found and found["anniversary"] and draft.kind == "number":
        return replace(draft, end=found.end(), kind="duration", unit="year")
    if draft.unit == "ordinal":
        return draft
    if not found or draft.kind != "number":
        return _with_currency(draft, text, end)
    if found["percent"] or found["basis"] or found["mille"]:
        share = Decimal("0.01" if found["basis"] else "0.1" if found["mille"] else 1)
        return replace(draft.times(share, found.end()), kind="percent")
    if found["small"]:
        unit = "GBP" if found["small"][0] in "pP" else "$"
        return replace(draft.times(Decimal("0.01"), found.end()), kind="amount", unit=unit)
    size, unit = _OTHER_UNITS.get(folded(found["time"]), (1, folded(found["time"])))
    weekends = _WITHOUT_WEEKENDS.match(text, found.end(), end) if unit == "day" else None
    if (found["business"] or weekends) and unit in ("day", "hour"):
        unit = f"business {unit}"
    stop = weekends.end() if weekends and weekends[1] else found.end()
    return replace(draft.times(size, stop), kind="duration", unit=unit)


def _with_currency(draft: _Draft, text: str, end: int) -> _Draft:
    cents = _CENTS.match(text, draft.end, end)
    lead = _LATER_MARK.match(text, draft.end, end) if draft.unit in SHARED_SIGNS else None
    at = cents.end() if cents else lead.end() if lead else draft.end
    mark = currencies.mark_after(text, at, end, has_sign=draft.kind == "amount")
    if not mark:
        return draft
    stop, code = mark.end, mark.code
    if lead and lead[1]:
        if not text.startswith(")", stop, end):
            return draft
        stop += 1
    before = text[max(0, draft.start - _LOOK_BACK) : draft.start]
    if "pound" in text[at:stop].lower() and re.search(r"(?i)weigh\D*$", before):
        return draft
    if draft.unit not in ("", UNKNOWN, *SHARED_SIGNS):
        # The first mark stands if the second only repeats it loosely, as in "MXN 500 pesos".
        code = draft.unit if code in (draft.unit, UNKNOWN, *SHARED_SIGNS) else UNKNOWN
    draft = replace(draft.times(mark.scale, stop), kind="amount", unit=code)
    if cents and cents[1].isdigit() and draft.quantity is not None:
        return replace(draft, quantity=draft.quantity + Decimal(cents[1]) / 100)
    return _with_cents(draft, text, end)


def _with_cents(draft: _Draft, text: str, end: int) -> _Draft:
    """Join "Four Dollars and Ten Cents"."""
    joint = re.compile(r"(?i)\s+and\s+(?=[\w -]{1,14}\s(?:cents?|pence)\b)").match(
        text, draft.end, end
    )
    cents = joint and _read(text, joint.end(), joint.end(), end)
    if not cents or draft.quantity is None or cents.kind != "amount" or (cents.quantity or 0) >= 1:
        return draft
    return replace(draft, end=cents.end, quantity=draft.quantity + (cents.quantity or 0))


def _read_from(text: str, start: int, end: int) -> _Draft | None:
    """The figure that starts exactly there, perhaps with its currency."""
    for opening in _OPENING.finditer(" " + lowered(text[start : min(end, start + _LOOK_BACK)])):
        draft = _read(text, start, start + opening.end() - 2, end)
        return draft if draft and draft.start == start else None
    return None


def _as_part(part: _Draft, text: str, end: int) -> _Draft:
    """Join "one half of one percent" and "half a million dollars"."""
    is_fraction = part.in_words or re.search(r"[/¼½¾⅓⅔⅛]", text[part.start : part.end])
    if not is_fraction or part.kind != "number" or not part.quantity or part.quantity >= 1:
        return part
    if not (joint := re.compile(r"(?i)(?:\s+of)?(?:[\s-]+(an?)\b|\s+)").match(text, part.end, end)):
        return part
    if joint[1]:
        whole: _Draft | None = _completed(_Draft(0, joint.end(), Decimal(1)), None, text, end)
    else:
        whole = _read_from(text, joint.end(), end)
    if not whole or whole.end == joint.end() or whole.unit in ("ordinal", "time"):
        return part
    # In "one half of one percent (1%)" the digits repeat only the last words.
    if not (echoed := _with_echo(whole, text, end)).rival:
        whole = echoed
    return replace(whole.times(part.quantity, whole.end), start=part.start, in_words=part.in_words)


def _with_echo(draft: _Draft, text: str, end: int) -> _Draft:
    """Join "sixty (60) days" and "Ten Dollars ($10)". Where the two differ, words prevail."""
    if (
        draft.quantity == 1
        and draft.kind == "number"
        and (one := _SCANNED_ONE.match(text, draft.end, end))
    ):
        return _with_unit(replace(draft, end=one.end()), text, end)
    found = re.compile(rf"{_GAP}\(\s?").match(text, draft.end, end)
    echo = found and _read_from(text, found.end(), end)
    echo = echo and (_as_part(echo, text, end) if "/" in text[echo.start : echo.end] else echo)
    closing = echo and re.compile(r"(?i)(?:\s+only|/-)?\s?\)").match(text, echo.end, end)
    if not echo or not closing:
        return draft
    if echo.kind == "percent" and draft.kind == "number" and 0 < (draft.quantity or 0) < 1:
        return replace(echo, start=draft.start, end=closing.end())  # "one third (33%)"
    is_same = draft.quantity == echo.quantity or draft.quantity in (echo.rival or -1,)
    if echo.in_words == draft.in_words and not is_same:
        return draft
    if len({draft.unit, echo.unit} - {"", UNKNOWN, *SHARED_SIGNS}) > 1:
        return draft
    words, digits = (echo, draft) if echo.in_words else (draft, echo)
    named = max(
        draft, echo, key=lambda d: (d.kind != "number", d.unit.isalpha(), d.unit == UNKNOWN)
    )
    rival = None if words.quantity in (digits.quantity, digits.rival or -1) else digits.quantity
    joined = _Draft(draft.start, closing.end(), words.quantity, named.kind, named.unit, True, rival)
    if (
        joined.kind == "percent"
        and (again := _UNIT.match(text, joined.end, end))
        and again["percent"]
    ):
        return replace(joined, end=again.end())  # "fifteen (15%) percent"
    return _completed(joined, None, text, end) if joined.kind in ("number", "amount") else joined
