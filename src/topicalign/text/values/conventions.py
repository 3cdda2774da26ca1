"""What a document's own habits say about its ambiguous figures."""

import re
from dataclasses import dataclass

from topicalign.text.values.currencies import currency_named
from topicalign.text.values.dates import writes_day_first

# The currencies that are written with a bare "$" at home.
_DOLLAR_CODES = "USD CAD AUD NZD HKD SGD TWD MXN ARS CLP COP UYU JMD TTD BBD BSD BMD KYD FJD NAD"
_NAME_END = re.compile(
    rf"\$(?<=[A-Za-z.]\$)|ollar|OLLAR|Peso|peso|PESO|{'|'.join(_DOLLAR_CODES.split())}"
)
_WORDS = re.compile(r"[A-Za-z.$]+")
_DECLARED = re.compile(
    r"(?i)(?:\ball\b[^.;]{0,80}\b(?:in|to)"
    r"|(?:\$|dollars?)\W{0,3}(?:shall )?(?:means?|refers? to))\s(?:[\w.]+\s){0,3}\S*\Z"
)


@dataclass(frozen=True)
class Conventions:
    day_first: bool | None = None
    """Whether 03/04/2026 is in April. None if the document does not show it."""
    dollar: str = "USD"
    """The currency of a bare "$"."""
    yen: str = "JPY"
    """The currency of a bare "¥"."""


def conventions_of(text: str) -> Conventions:
    """Reads the whole text, so call it once a document."""
    is_yuan = "¥" in text and re.search(r"(?i)\b(?:rmb|cny|yuan|renminbi)\b", text)
    return Conventions(writes_day_first(text), _dollar(text), "CNY" if is_yuan else "JPY")


def _dollar(text: str) -> str:
    """The one that the text declares for all its sums, or else the only one that it names."""
    if "$" not in text and "ollar" not in text and "OLLAR" not in text:
        return "USD"
    named, declared = set(), set()
    for found in _NAME_END.finditer(text):
        rest = _WORDS.match(text, found.start())
        before = text[max(0, found.start() - 120) : rest.end() if rest else found.end()]
        words = _WORDS.findall(before[-40:])
        names = (currency_named(" ".join(words[-count:])) for count in (3, 2, 1))
        if code := next((name for name in names if name in _DOLLAR_CODES.split()), None):
            named.add(code)
            if _DECLARED.search(before):
                declared.add(code)
    return next((codes.pop() for codes in (declared, named) if len(codes) == 1), "USD")
