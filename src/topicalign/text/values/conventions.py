"""What a document's own habits say about its ambiguous figures."""

import re
from dataclasses import dataclass

from topicalign.text.values.currencies import NAMED_DOLLAR, currency_code
from topicalign.text.values.dates import writes_day_first


@dataclass(frozen=True)
class Conventions:
    day_first: bool | None = None
    """Whether 03/04/2026 is in April. None if the document does not show it."""
    dollar: str = "USD"
    """The currency of a bare "$"."""


def conventions_of(text: str) -> Conventions:
    """Reads the whole text, so call it once a document."""
    return Conventions(writes_day_first(text), _dollar(text))


def _dollar(text: str) -> str:
    if "$" not in text and "ollar" not in text:
        return "USD"
    named = {
        currency_code(found) for found in re.findall(f"(?=[uchans]){NAMED_DOLLAR}", text, re.I)
    }
    return named.pop() if len(named) == 1 else "USD"
