"""Numbers in digits or in English words, and blanks where a number was left out."""

import re
import unicodedata
from decimal import Decimal

from text_to_num import text2num

from topicalign.text.values.figure import folded

_CARDINALS = (
    "zero|one|two|three|(?:four|six|seven|nine)(?:teen)?|five|eight(?:een|y)?|ten|eleven|twelve"
    "|thirt(?:een|y)|fift(?:een|y)|twenty|forty|sixty|seventy|ninety"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_RANKS = {word: rank for rank, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_TENS = {"twenty": 20, "thirty": 30}
_SCALE = "(?:hundred|thousand|million|billion)"
_GAP = r"[\s\-‐‑–]{1,12}"
_HALF = rf"{_GAP}and{_GAP}(?:a|one){_GAP}half\b"

# Patterns, to be compiled without regard to case.
ORDINAL = rf"(?:(?:twenty|thirty){_GAP})?(?:{'|'.join(_RANKS)})\b"
WORDS = (
    rf"(?:{_CARDINALS}|a\s{_SCALE})\b"
    rf"(?:(?:(?:(?<=hundred)|(?<=thousand)|(?<=illion))(?:,?{_GAP}and|,))?{_GAP}"
    rf"(?:{_CARDINALS}|{_SCALE})\b){{0,20}}(?:{_HALF})?"
)
DIGITS = (
    r"(?:\d{1,3}[ -])?\d{1,2}/\d{1,2}(?![\d/])|\d{0,3} ?[¼½¾]"
    r"|\d{1,3}(?:[\u00a0\u202f\u2009]\d{3}){1,5}(?:[.,]\d{1,2})?(?!\d)"
    r"|\d{1,3}(?: \d{3}){1,5}(?:,\d\d)?(?= ?(?:€|eur))"
    r"|\d++(?:[.,'’]\d++)*+|(?<![\w.)])\.\d++"
)
BLANK = (
    r"\[[\s*_.●•·…†+#x-]{0,40}\]|\[[^\[\]\n]{0,20}(?:redacted|omitted|confidential|insert)[^\[\]]{0,80}\]"
    r"|\*(?: ?\*){2,40}|_{2,}+|[●█]++|x{3,}\b"
)

# In lower-case text, ends with a character that may open one of the above.
OPENING = (
    r"[^a-z](?:(?<=[\[*_●█¼½¾])|(?<=\d)(?<!\d\d)|(?<=\.)(?=\d)"
    rf"|(?={_CARDINALS}|{'|'.join(_RANKS)}|a\s{_SCALE}|xxx).)"
)

_MOST_DIGITS = 24
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[,.'’\s])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<part>\d+))?"
)
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d+)/(\d+)")


def value_of_digits(digits: str, *, point_groups: bool = False) -> Decimal | None:
    """None for what is no quantity, as 1.2.3. `point_groups` reads 1.450 as thousands."""
    if len(digits) > _MOST_DIGITS:
        return None
    if digits.isdecimal():
        return Decimal(digits)
    if digits[-1] in "¼½¾":
        return Decimal(digits[:-1].strip() or 0) + Decimal(unicodedata.numeric(digits[-1]))
    if fraction := _FRACTION.fullmatch(digits):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return whole + round(Decimal(above) / below, 4) if above < below else None
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (point_groups or not re.fullmatch(r"\d+\.\d+", digits)):
        return Decimal(f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['part'] or 0}")
    return Decimal(digits.replace(",", ".")) if re.fullmatch(r"\d*[.,]\d+", digits) else None


def leading_number(words: str) -> tuple[Decimal, int]:
    """The number that `WORDS` start with, and its length: "two one-year" holds two numbers."""
    half = re.search(f"{_HALF}$", words, re.IGNORECASE)
    found = list(re.finditer(r"(?!and\b)\b\w+", words[: half.start()] if half else words, re.I))
    names = ["one" if name == "a" else name for name in (folded(word[0]) for word in found)]
    for count in range(len(names), 0, -1):
        try:
            value = Decimal(text2num(" ".join(names[:count]), "en"))
        except ValueError:
            continue
        if half and count == len(names):
            return value + Decimal("0.5"), len(words)
        return value, found[count - 1].end()
    raise ValueError(f"{words!r} starts with no number")


def value_of_ordinal(ordinal: str) -> int:
    """Of "21st" or "twenty-first"."""
    if digits := re.match(r"\d+", ordinal):
        return int(digits[0])
    return sum(_TENS.get(word) or _RANKS[word] for word in re.findall(r"\w+", folded(ordinal)))
