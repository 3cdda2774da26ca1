"""What a page's value box takes.

A page cannot run our reader of values, so it takes only the plain forms that the reader is sure
of, and shows an example for any other. The patterns mean the same to Python and to JavaScript.
"""

from typing import Any

from topicalign.text.values.places import gazetteer

_NUMBER = r"(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}|[1-9][0-9]{0,11})(?:\.[0-9]{1,2})?"
_CODE = "(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|ZAR|BRL|MXN|AED)"
_RATE = "(?: (?:a|per) (?:day|week|month|quarter|year)| (?:an|per) hour)?"
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY, _YEAR = "(?:[1-9]|[12][0-9]|3[01])", "(?:19|20)[0-9]{2}"
_PATTERNS = {
    "duration": (
        r"[1-9][0-9]{0,2}(?:\.5)? (?:minute|hour|day|business day|week|month|year)s?",
        "60 days",
    ),
    "date": (
        f"{_YEAR}-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12][0-9]|3[01]))?"
        f"|(?:{_DAY} )?{_MONTH} {_YEAR}|{_MONTH} {_DAY}, {_YEAR}",
        "1 March 2026",
    ),
    "amount": (
        f"(?:(?:[$€£¥₹]|{_CODE} ){_NUMBER}|{_NUMBER} {_CODE}){_RATE}|{_NUMBER}",
        "USD 1,450 a month",
    ),
    "percent": (f"{_NUMBER} ?%{_RATE}", "5%"),
    "number": (_NUMBER, "12"),
}


def value_box(kind: str) -> dict[str, Any]:
    """Its `example`, and a `pattern` or a list of `choices`. With neither, it takes any text."""
    if kind == "place":
        names = {place.name for place in gazetteer().by_words.values()}
        return {"example": "New York", "choices": sorted(names)}
    if kind == "yes/no":
        return {"example": "yes or no", "choices": ["yes", "no"]}
    pattern, example = _PATTERNS.get(kind, (None, "the document's own words"))
    return {"example": example, "pattern": pattern}
