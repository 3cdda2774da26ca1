"""The currency that stands before or after a number. Codes and names are the Unicode CLDR's."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache

from topicalign.text.values.figure import folded

UNKNOWN = "?"
"""In place of a code, for a mark such as "Z$" or "pesos" that does not say which currency."""
SHARED_SIGNS = ("$", "¥")
"""In place of a code, for the signs whose currency the rest of the document settles."""

# What people write beside the CLDR's English forms.
_ALSO = {
    "AED": "Dhs", "AUD": "Aus$, $A, Aus, Australian", "BRL": "reais", "CHF": "SFr", "CZK": "Kč",
    "CAD": "C$, Cdn$, Can$, $C, Cdn, Canadian", "CNY": "RMB, renminbi, 元", "IDR": "Rp",
    "GBP": "pounds, sterling, pounds sterling, stg", "ILS": "NIS, Israeli shekels", "JPY": "円",
    "INR": "Rs, rupees", "KRW": "won, Korean won", "MXN": "Mex$", "MYR": "RM", "NGN": "₦",
    "PLN": "zł", "RUB": "₽, rubles, roubles", "SGD": "S$", "THB": "฿", "TRY": "₺", "UAH": "₴",
    "TWD": "NTD, Taiwan dollars", "USD": "US, United States dollars, American dollars",
    "$": "$, dollars", "¥": "¥", UNKNOWN: "kr",
}  # fmt: skip
# Codes and names that are also plain words.
_WORD_CODES = {
    "all", "bam", "bob", "cop", "cup", "gel", "mad", "mop", "pen", "ron", "sos", "top", "try",
}  # fmt: skip
_WORD_NAMES = {"gold", "mark", "real", "sol", "sole", "som", "dram", "kip", "colón", "boliviano"}
_ADJECTIVES = {"us", "aus", "australian", "canadian"}
_SIGN = r"[$£-¥֏৳฿₠-⃀元円]"
_BEFORE = re.compile(
    rf"(?:(?<![^\W\d_])(?P<letters>[^\W\d_]{{1,5}}\.?|U\.S\.?)(?P<gap> ?))?"
    rf"(?:(?P<sign>{_SIGN})(?P<later> ?[A-Z][A-Za-z.]{{0,3}})?)?\s{{0,4}}\Z"
)
_LONGEST_BEFORE = 14
_WORD_AFTER = re.compile(rf"\s{{0,4}}(?:[^\W\d_]+(?:\.[^\W\d_]\b\.?)*\$?|{_SIGN}|&)")
_MOST_WORDS = 4
_MOST_LETTERS = 6
_FIRST_YEAR = date(1999, 1, 1)  # so that the currencies which the euro replaced are known


@dataclass(frozen=True)
class Mark:
    """`scale` is the 1,000 of "TEUR" or "kUSD"."""

    code: str
    start: int
    end: int
    scale: int = 1


@dataclass(frozen=True)
class _Names:
    codes: dict[str, str]
    """By `_key`."""
    of_country: dict[str, str]


@cache
def _names() -> _Names:
    from babel import Locale
    from babel.numbers import get_currency_name, get_territory_currencies

    english, codes, by_noun, of_country = Locale("en"), {}, defaultdict(set), {}
    for country in map(str, english.territories):
        if current := get_territory_currencies(country):
            of_country[country] = current[0]
        for code in get_territory_currencies(country, _FIRST_YEAR, date.max):
            codes[code.lower()] = code
            for count in (1, 2):
                name = get_currency_name(code, count, english)
                codes[_key(name)] = code
                if code in current:
                    by_noun[_key(name.split()[-1])].add(code)
    for noun in by_noun.keys() - _WORD_NAMES:
        codes.setdefault(noun, min(by_noun[noun]) if len(by_noun[noun]) == 1 else UNKNOWN)
    codes |= {_key(s): code for code, s in english.currency_symbols.items() if not s.isalpha()}
    codes |= {_key(name): code for code, names in _ALSO.items() for name in names.split(", ")}
    return _Names(codes, of_country)


def _key(written: str) -> str:
    words = folded(written).replace(".", "").split()
    return "".join(word.removesuffix("s") if len(word) > 3 else word for word in words)


def currency_named(written: str) -> str | None:
    """The ISO 4217 code, one of `SHARED_SIGNS`, `UNKNOWN`, or None for what is no currency."""
    names, key = _names(), _key(written)
    if key in _WORD_CODES and not written.isupper():
        return None
    if key in names.codes:
        return names.codes[key]
    if not re.search(_SIGN, key):
        return None
    # A sign with a code or a country: "USD $", "CL$", "$US".
    if len(letters := re.sub(_SIGN, "", key)) > _MOST_LETTERS:
        return None
    return names.codes.get(letters) or names.of_country.get(letters.upper()) or UNKNOWN


def mark_before(text: str, start: int, at: int) -> Mark | None:
    """The currency that ends where a number starts, `at`."""
    found = _BEFORE.search(text, max(start, at - _LONGEST_BEFORE), at)
    if not found or not (found["letters"] or found["sign"]):
        return None
    letters = found["letters"] or ""
    if not found["sign"]:
        if letters == "R" and not found["gap"] and re.match(r"\d+[ ,]\d{3}", text[at : at + 8]):
            return Mark("ZAR", found.start(), at)
        if (
            not found["gap"]
            and letters.isalpha()
            and re.match(r"\d\b(?![.,]\d)", text[at : at + 3])
        ):
            return None  # a name, such as SHP2
        is_short = len(letters) <= 4 or letters.lower() == "euros"
        is_word = _key(letters) in (*_ADJECTIVES, "won", "rand") or letters.endswith(".")
        is_word &= _key(letters) not in ("rs", "rp", "kr", "sfr", "dhs")
        return (
            _mark(text, found.start(), found.end("letters")) if is_short and not is_word else None
        )
    # In "of $5" and "IS $5" the letters are a word of their own.
    is_apart = found["gap"] or (letters.endswith(".") and letters != "U.S.") or letters.islower()
    is_own = letters and (
        not is_apart or (len(letters) > 1 and _mark(text, *found.span("letters")))
    )
    left = found.start() if is_own else found.start("sign")
    return Mark(currency_named(text[left:at]) or UNKNOWN, left, at)


def mark_after(text: str, at: int, end: int, *, has_sign: bool) -> Mark | None:
    """The longest name that starts `at`. After a bare sign, "Canadian" is enough."""
    best, stop = None, at
    for _ in range(_MOST_WORDS):
        if not (word := _WORD_AFTER.match(text, stop, end)):
            break
        if stop > at and re.search(_SIGN, text[at : word.end()]):
            break
        stop = word.end()
        best = _mark(text, at, stop) or best
    if best is None:
        return None
    key, following = _key(text[at : best.end]), text[best.end : min(end, best.end + 12)]
    if key in _ADJECTIVES and (not has_sign or text[at : best.end].islower()):
        return None
    # In "5 $10 coupons" and "12 EUR 500" the mark is the next number's.
    return (
        None if len(key) <= 3 and re.match(r"\d" if key.isalpha() else r" ?\d", following) else best
    )


def _mark(text: str, start: int, end: int) -> Mark | None:
    written = text[start:end].strip()
    if _key(written) in _WORD_CODES:
        around = text[max(0, start - 12) : start] + " " + text[end : end + 12]
        if re.search(r"\b[A-Z]{2,}\b", around):
            return None
    if code := currency_named(written):
        return Mark(code, start, end)
    if re.fullmatch(r"[kKTmM](?:[A-Z]{3}|€)", written) and (code := currency_named(written[1:])):
        return Mark(code, start, end, 10**6 if written[0] in "mM" else 10**3)
    return None


@cache
def groups_with_points(code: str) -> bool:
    """Whether 1.450 is over a thousand where the currency is at home."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return code == "EUR" or get_decimal_symbol(Locale.parse(f"und_{code[:2]}")) == ","
    except (UnknownLocaleError, ValueError):
        return False


def has_thousandths(code: str) -> bool:
    from babel.numbers import get_currency_precision

    return get_currency_precision(code) == 3
