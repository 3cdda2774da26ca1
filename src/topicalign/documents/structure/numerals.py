"""The ways in which a list writes its count."""

from string import ascii_lowercase

_ROMAN = (
    ("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50),
    ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1),
)  # fmt: skip
CARDINALS = (
    "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Eleven",
    "Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen", "Eighteen", "Nineteen",
    "Twenty",
)  # fmt: skip
_ORDINALS = (
    "First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth",
    "Eleventh", "Twelfth", *(f"{word}th" for word in CARDINALS[12:19]), "Twentieth",
)  # fmt: skip
_HAN = ("", *"一二三四五六七八九")
_LARGEST_IN_LETTERS = 3999


def numeral(first: str, count: int) -> str:
    """`count` in the series that begins with `first`, such as "a", "I" or "01"; else in digits."""
    if first == "01":
        return f"{count:02}"
    if first == "1" or not 1 <= count <= _LARGEST_IN_LETTERS:
        return str(count)
    if first in ("a", "A", "i", "I"):
        letters = _letters(count) if first in "aA" else _roman(count)
        return letters.upper() if first.isupper() else letters
    if first in ("One", "First") and count <= len(CARDINALS):
        return (CARDINALS if first == "One" else _ORDINALS)[count - 1]
    tens, ones = divmod(count, 10)
    if first in ("1st", "First"):
        endings = {} if tens % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}
        return f"{count}{endings.get(ones, 'th')}"
    if first == "一" and tens < 10:
        return (_HAN[tens] if tens > 1 else "") + ("十" if tens else "") + _HAN[ones]
    return str(count)


def _letters(count: int) -> str:
    """As lawyers count: "aa" and "bb" follow "z"."""
    rounds, place = divmod(count - 1, len(ascii_lowercase))
    return ascii_lowercase[place] * (rounds + 1)


def _roman(count: int) -> str:
    number = ""
    for letters, value in _ROMAN:
        times, count = divmod(count, value)
        number += letters * times
    return number
