"""The words and letters that multiply a number: "million", "bn", "lakh", "Mio."."""

import re
from dataclasses import dataclass

from topicalign.text.values.figure import folded

# The powers of 1,000 are the Unicode CLDR's, in six languages, which are slow to load for so few
# words. English prevails: a German "Billion" is a thousand of ours.
_WORDS = {
    12: "dozen",
    100: "hundred",
    10**3: "thousand tausend mille millier mila duizend",
    10**5: "lakh lac",
    10**6: "million millionen mio millón millones milione milioni miljoen",
    10**7: "crore",
    10**9: "billion milliarde milliarden mrd milliard miliardo miliardi mld miljard",
    10**12: "trillion billionen bio billón billones biljoen",
}
_SIZES = {word: size for size, words in _WORDS.items() for word in words.split()}
# These count only beside a currency: "5 m" is a length.
_SHORT = {
    "k": 3, "thou": 3, "grand": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mill": 6, "mln": 6, "cr": 7,
    "b": 9, "bn": 9, "bil": 9, "bln": 9, "t": 12, "tn": 12, "trn": 12,
}  # fmt: skip
_NEXT_WORD = re.compile(r"(?:\s{0,4}|[-‐‑]\s?)([^\W\d_]+)(?![\w²'’]|&\w|\.[a-zA-Z]\b|/[a-z]\b)")


@dataclass(frozen=True)
class Scale:
    size: int
    end: int
    needs_currency: bool
    rival: int | None = None


def scale_at(text: str, at: int, end: int) -> Scale | None:
    if not (found := _NEXT_WORD.match(text, at, end)):
        return None
    word = folded(found[1])
    if word in _SHORT:
        # "Mil" is a thousand in Spanish and Portuguese.
        return Scale(10 ** _SHORT[word], found.end(), True, 10**3 if word == "mil" else None)
    size = _SIZES.get(word) or _SIZES.get(word.removesuffix("s"))
    return Scale(size, found.end(), needs_currency=False) if size else None
