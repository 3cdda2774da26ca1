"""What a rate is counted by: the "month" of "$900 a month" and of "a monthly rent of $900"."""

import re
from dataclasses import replace

from topicalign.text.values.figure import Figure, folded

PERIODS = (
    "minute", "hour", "day", "business day", "night", "week", "fortnight", "half month", "month",
    "2 months", "quarter", "half year", "year",
)  # fmt: skip
_OTHER_NAMES = {
    "hr": "hour", "h": "hour", "diem": "day", "wk": "week", "mo": "month", "mth": "month",
    "mensem": "month", "qtr": "quarter", "yr": "year", "annum": "year",
    "working day": "business day",
    "hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week", "pw": "week",
    "biweekly": "fortnight", "fortnightly": "fortnight", "2 weeks": "fortnight",
    "semimonthly": "half month", "monthly": "month", "pcm": "month", "pm": "month",
    "bimonthly": "2 months", "quarterly": "quarter", "3 months": "quarter",
    "semiannual": "half year", "semiannually": "half year", "halfyearly": "half year",
    "biannual": "half year", "biannually": "half year", "6 months": "half year", "yearly": "year",
    "annual": "year", "annually": "year", "annualized": "year", "annualised": "year", "pa": "year",
    "apr": "year", "12 months": "year", "psf": "square foot",
}  # fmt: skip
_COUNTS = {"two": "2", "other": "2", "three": "3", "four": "4", "six": "6", "twelve": "12"}
_PERIOD = (
    r"(?:(?:calendar|contract|lease|fiscal|full|financial|licen[cs]e)\s+)?"
    r"(?P<period>(?:business|working)\s+day|minute|hour|hr|day|diem|night|week|wk|fortnight|month"
    r"|mensem|mo|mth|quarter|qtr|year|yr|annum|(?<=/)h)\b"
)
_ADVERB = (
    r"(?:(?:bi|semi|half)[- ]?)?(?:hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly"
    r"|annual(?:ly|i[sz]ed)?)\b"
)
_AREA = (
    r"(?:(?:rentable|usable|gross|net|leasable)\s+)?"
    r"(?:(?P<feet>(?:square|sq\.?)\s*(?:foot|feet|ft)|r?sf|ft[2²])"
    r"|(?:square|sq\.?)\s*(?:met(?:re|er)s?|m)|m[2²])(?!\w)"
)
_STOP = (
    r"(?:per|an?|the|each|every|of|for|in|on|at|to|by|from|and|or|as|if|with|within|during|that|which"
    r"|is|are|was|be|shall|will|may|must|plus|up|after|before|until|upon|under|over|payable|due|paid"
    r"|sold|this|such|cent|when|but|unless|thereafter|\w+ly)\b"
)
_THING = rf"(?!{_STOP})[a-z][a-z-]*+(?:[ ](?!{_STOP}|\w+(?:ed|ing)\b)[a-z][a-z-]*+)?"
_AFTER = re.compile(
    r"\)?(?:\s*\([^()\d]{1,40}\))?(?:\s+(?:gross|net|interest|rent|in\s+rent|(?:plus|\+)\s+(?:vat|gst|tax)))?"
    rf"(?:(?:\s*/\s*|,?[\s-]+(?:per|an?|(?:for\s+|in\s+)?(?:each|every)|in\s+any(?:\s+one)?)[\s-]+)"
    rf"(?:{_PERIOD}|(?P<area>{_AREA})"
    rf"|(?P<count>\d\d?|{'|'.join(_COUNTS)})[\s-]+(?:\(\d+\)\s+)?(?P<several>day|week|month|year)s?\b)"
    rf"|(?:\s*/\s*|,?\s+(?:per|for\s+(?:each|every))\s+(?:(?:1|one)\s+)?)(?P<thing>(?:\d[\d,]*\s+)?{_THING})"
    r"|\s+(?:an?|each|(?:for\s+)?any\s+one)\s+(?P<usual>head|person|user|seat|share|unit|mile|ton(?:ne)?|visit|page"
    r"|piece|acre|occurrence|claim|accident|event|incident)\b"
    rf"|\s*(?P<adverb>{_ADVERB}|(?:p\.?a|p\.?c\.?m|p[./]?[wm]|psf|apr)\b))",
    re.IGNORECASE,
)
# "Payable monthly" tells the period only if nothing else does: an annual fee may be paid so.
_PAID = re.compile(
    rf",?\s+(?:(?:is|shall\s+be|to\s+be)\s+)?(?:payable|paid|due|billed|charged|invoiced)\s+"
    rf"(?:(?P<adverb>{_ADVERB})(?!\s+instal)|(?:on\s+(?:\w+\s+){{1,5}}of\s+)?(?:each|every|per)\s+{_PERIOD})",
    re.IGNORECASE,
)
_BEFORE = re.compile(
    rf"\b(?:(?P<adverb>{_ADVERB})|(?:per|each|every)\s+{_PERIOD})"
    r"(?:[\s,:|=]+(?!(?:and|or|plus|with|but|basis|deposit|late|penalty)\b)[a-z()\"“”'’-]++){0,8}?[\s:|=(]*\Z",
    re.IGNORECASE,
)
_LOOK_BACK = 90


def with_rate(figure: Figure, text: str, start: int, end: int) -> Figure:
    """The figure with its `per`. `start` and `end` keep out the words of its neighbours."""
    things: list[str] = []
    periods: list[str] = []
    left = right = figure.span[1]
    while len(things) < 3 and (found := _AFTER.match(text, right, end)):
        name = _name(found)
        is_period = name in PERIODS or found["several"]
        if is_period and periods:
            break
        (periods if is_period else things).append(name)
        right = found.end()
    if not periods and figure.kind in ("amount", "percent"):
        before = _BEFORE.search(text, max(start, figure.span[0] - _LOOK_BACK), figure.span[0])
        # A "monthly fee of 5%" is paid each month, but it does not add up as interest does.
        if before and (figure.kind == "amount" or re.search(r"(?i)\brate|interest", before[0])):
            periods.append(_name(before))
            left, right = before.start(), right if things else figure.span[0]
        elif paid := figure.kind == "amount" and _PAID.match(text, right, end):
            periods.append(_name(paid))
            right = paid.end()
    if not (parts := things + periods):
        return figure
    return replace(figure, per=" a ".join(parts), per_span=(left, right))


def rate_named(wording: str) -> str:
    """The rate in a phrase such as "Monthly rent" or "Price per seat"."""
    lead = re.search(r"(?i)\s+per\s|\s*/|\Z", wording)
    at = lead.start() if lead else 0
    return with_rate(Figure("amount", "", (at, at), ""), wording, 0, len(wording)).per


def split_rate(per: str) -> tuple[str, str]:
    """ "square foot a year" as its thing and its period. Either may be empty."""
    thing, _, last = per.rpartition(" a ")
    is_period = last in PERIODS or re.fullmatch(r"\d+ (?:day|week|month|year)s", last)
    return (thing, last) if is_period else (per, "")


def _name(found: re.Match[str]) -> str:
    parts = {key: " ".join(folded(words).split()) for key, words in found.groupdict("").items()}
    if parts.get("area"):
        return "square foot" if parts["feet"] else "square metre"
    if parts.get("several"):
        name = f"{_COUNTS.get(parts['count'], parts['count'])} {parts['several']}s"
    else:
        name = parts["period"] or re.sub(r"\W", "", parts["adverb"])
    return _OTHER_NAMES.get(name, name) or parts["thing"] or parts["usual"]
