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
_PARTS = {
    "half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8,
    "tenth": 10, "twelfth": 12, "sixteenth": 16, "twentieth": 20, "hundredth": 100,
}  # fmt: skip
_SCALE = "(?:hundred|thousand|million|billion)"
_GAP = r"[\s\-‐‑–]{1,12}"
_PART = rf"(?P<above>an?|{_CARDINALS}){_GAP}(?P<below>{'|'.join(_PARTS)})s?\b"

# Patterns, to be compiled without regard to case.
ORDINAL = rf"(?:(?:twenty|thirty){_GAP})?(?:{'|'.join(_RANKS)})\b"
_A_SCALE = rf"a\s(?:{_SCALE}|dozen|lakh|crore|trillion)"
_WORDS = re.compile(
    rf"(?:(?:{_CARDINALS}|a\s{_SCALE})\b"
    rf"(?:(?:(?:(?<=hundred)|(?<=thousand)|(?<=illion))(?:,?{_GAP}and|,))?{_GAP}"
    rf"(?:{_CARDINALS}|{_SCALE})\b){{0,20}}|(?={_A_SCALE})a)",
    re.IGNORECASE,
)
# "A third party" and "each quarter" are no fractions.
_OF_ONE = rf"{_GAP}(?:of\s+)?(?:(?:an?|one|1)\b|{_SCALE}|per\s?cent)"
_FRACTION_IN_WORDS = re.compile(
    rf"{_PART}(?={_OF_ONE}|\s+of\b|\s*\(\s?[\d.]+\s?[/%]|(?<=half){_GAP}(?:year|month|day|hour)\b)"
    rf"|(?P<alone>half|quarter)(?={_OF_ONE}|(?<=half){_GAP}(?:year|hour)\b)",
    re.IGNORECASE,
)
_AND_PART = re.compile(rf"{_GAP}(?:and|&){_GAP}(?:{_PART}|(?P<digits>\d/\d\d?\b|[¼½¾]))", re.I)
_DECIMALS = re.compile(rf"{_GAP}point((?:{_GAP}(?:{_CARDINALS}|oh)\b){{1,6}})", re.IGNORECASE)
# Spaces part thousands, but in "$500 120 days later" they part two figures.
_SPACED = r"(?:[.,]\d{1,2})?(?![\d%]|[.,]\d|[ -](?:days?|months?)\b)"
DIGITS = (
    r"(?:\d{1,3}(?:- ?| ))?\d{1,2}/\d{1,3}(?![\d/])|\d{0,3} ?[¼½¾⅓⅔⅛⅜⅝⅞]"
    r"|\d{1,3}(?:[\u00a0\u202f\u2009\u2007]\d{3}){1,5}(?:[.,]\d{1,2})?(?!\d)"
    r"|\d{1,3}(?=(?: \d{3})* 0\d\d)(?: \d{3}){1,5}(?:[.,]\d{1,2})?(?!\d)"
    r"|\d++(?:[.,'’]\d++)*+|(?<![\w.)])\.\d++"
)
SPACED_DIGITS = rf"[1-9]\d{{0,2}}(?:\s\d{{3}}){{1,5}}{_SPACED}"
BLANK = (
    r"\[[\s*_.●•·…†+#x-]{0,40}\]|\[[^\[\]\n]{0,20}(?:redacted|omitted|confidential|insert)[^\[\]]{0,80}\]"
    r"|\*(?: ?\*){2,40}|_{2,}+|[●█]++|x{3,}\b"
)

# In lower-case text, ends with a character that may open one of the above.
OPENING = (
    r"[^a-z](?:(?<=[\[*_●█¼½¾⅓⅔⅛⅜⅝⅞])|(?<=\d)(?<!\d\d)|(?<=\.)(?=\d)"
    rf"|(?={_CARDINALS}|{'|'.join(_RANKS)}|{_A_SCALE}|(?:an?[\s-])?(?:half|quarter)"
    r"|an?\s(?:third|fifth|eighth|tenth)|xxx).)"
)

_MOST_DIGITS = 24
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[,.'’\s])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<part>\d+))?"
)
_FRACTION = re.compile(r"(?:(\d+)[ -]+)?(\d+)/(\d+)")


def value_of_digits(digits: str, *, point_groups: bool = False) -> Decimal | None:
    """None for what is no quantity, as 1.2.3. `point_groups` reads 1.450 as thousands."""
    if len(digits) > _MOST_DIGITS:
        return None
    if digits.isdecimal():
        return Decimal(digits)
    if not digits[-1].isdecimal():
        part = round(Decimal(unicodedata.numeric(digits[-1])), 4)
        return Decimal(digits[:-1].strip() or 0) + part
    if fraction := _FRACTION.fullmatch(digits):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return whole + round(Decimal(above) / below, 4) if above < below else None
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (point_groups or not re.fullmatch(r"\d+\.\d+", digits)):
        return Decimal(f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['part'] or 0}")
    return Decimal(digits.replace(",", ".")) if re.fullmatch(r"\d*[.,]\d+", digits) else None


def number_in_words(text: str, at: int, end: int) -> tuple[Decimal, int] | None:
    """The number that starts `at`, and its end: "two one-year" holds two numbers."""
    if part := _FRACTION_IN_WORDS.match(text, at, end):
        value = (
            Decimal(1) / _PARTS[folded(part["alone"])] if part["alone"] else _value_of_part(part)
        )
        return value, part.end()
    if not (words := _WORDS.match(text, at, end)):
        return None
    found = list(re.finditer(r"(?!and\b)\b\w+", words[0], re.IGNORECASE))
    names = ["one" if name == "a" else name for name in (folded(word[0]) for word in found)]
    for count in range(len(names), 0, -1):
        try:
            value = Decimal(text2num(" ".join(names[:count]), "en"))
        except ValueError:
            continue
        stop = at + found[count - 1].end()
        if decimals := _DECIMALS.match(text, stop, end):
            return value + _value_of_decimals(decimals[1]), decimals.end()
        if more := and_a_part(text, stop, end):
            # "A million and a half" adds half a million.
            is_scaled = names[count - 1].endswith("illion")
            size = text2num(f"one {names[count - 1]}", "en") if is_scaled else 1
            return value + more[0] * size, more[1]
        return value, stop
    return None


def and_a_part(text: str, at: int, end: int) -> tuple[Decimal, int] | None:
    """The value and the end of "and a half" or "and 3/4"."""
    if not (found := _AND_PART.match(text, at, end)) or re.match(
        r"(?i)[\s-]+part", text[found.end() :][:6]
    ):
        return None
    value = value_of_digits(found["digits"]) if found["digits"] else _value_of_part(found)
    return None if value is None else (value, found.end())


def _value_of_part(found: re.Match[str]) -> Decimal:
    above = folded(found["above"])
    count = 1 if above in ("a", "an") else text2num(above, "en")
    return round(Decimal(count) / _PARTS[folded(found["below"])], 4)


def _value_of_decimals(words: str) -> Decimal:
    """Of "two five" and of "twenty-five"."""
    numbers = [0 if w == "oh" else text2num(w, "en") for w in re.findall(r"\w+", folded(words))]
    if len(numbers) == 2 and numbers[0] >= 20:
        numbers = [sum(numbers)]
    return Decimal(f"0.{''.join(map(str, numbers))}")


def value_of_ordinal(ordinal: str) -> int:
    """Of "21st" or "twenty-first"."""
    if digits := re.match(r"\d+", ordinal):
        return int(digits[0])
    return sum(_TENS.get(word) or _RANKS[word] for word in re.findall(r"\w+", folded(ordinal)))
