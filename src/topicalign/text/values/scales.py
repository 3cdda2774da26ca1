"""The words and letters that multiply a number: "million", "bn", "lakh", "Mio."."""

import re
from dataclasses import dataclass
from functools import cache

from topicalign.text.values.figure import folded

_WORDS = {"dozen": 12, "hundred": 100, "lakh": 10**5, "lac": 10**5, "crore": 10**7}
# These count only beside a currency: "5 m" is a length.
_SHORT = {
    "k": 3, "thou": 3, "grand": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mill": 6, "mln": 6, "cr": 7,
    "b": 9, "bn": 9, "bil": 9, "bln": 9, "t": 12, "tn": 12, "trn": 12,
}  # fmt: skip
# English comes last, and so prevails: a German "Billion" is a thousand of ours.
_LANGUAGES = ("de", "fr", "es", "it", "nl", "en")
_NEXT_WORD = re.compile(r"(?:\s{0,4}|[-‐‑]\s?)([^\W\d_]+)(?![\w²'’]|&\w|\.[a-zA-Z]\b|/[a-z]\b)")


@dataclass(frozen=True)
class Scale:
    size: int
    end: int
    needs_currency: bool
    rival: int | None = None


@cache
def _sizes() -> dict[str, int]:
    """From the Unicode CLDR's compact forms of numbers, such as "0 Millionen"."""
    from babel import Locale

    sizes = dict(_WORDS)
    for language in _LANGUAGES:
        for by_count in Locale(language).compact_decimal_formats.values():
            for size, form in (item for forms in by_count.values() for item in forms.items()):
                if found := re.fullmatch(r"0\s([^\W\d_]{3,})\W*", form.pattern):
                    sizes[folded(found[1])] = int(size)
    return sizes


def scale_at(text: str, at: int, end: int) -> Scale | None:
    if not (found := _NEXT_WORD.match(text, at, end)):
        return None
    word = folded(found[1])
    if word in _SHORT:
        # "Mil" is a thousand in Spanish and Portuguese.
        return Scale(10 ** _SHORT[word], found.end(), True, 10**3 if word == "mil" else None)
    size = _sizes().get(word) or _sizes().get(word.removesuffix("s"))
    return Scale(size, found.end(), needs_currency=False) if size else None
