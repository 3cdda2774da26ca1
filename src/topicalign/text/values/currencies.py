"""The signs, codes and English names of currencies."""

import re

from topicalign.text.values.figure import folded

_CODES = (
    "USD EUR GBP CHF JPY CNY CAD AUD NZD HKD SGD TWD INR KRW SEK NOK DKK PLN CZK HUF ILS ZAR BRL "
    "MXN AED SAR RUB THB MYR IDR NGN"
)
_SIGNS = {
    "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₪": "ILS", "₽": "RUB",
    "rmb": "CNY", "nis": "ILS", "rs": "INR", "euro": "EUR", "pound": "GBP", "sterling": "GBP",
    "poundssterling": "GBP", "yen": "JPY", "yuan": "CNY", "renminbi": "CNY", "rupee": "INR",
    "swissfranc": "CHF", "shekel": "ILS", "r$": "BRL",
}  # fmt: skip
_DOLLARS = {
    "us": "USD", "unitedstates": "USD", "c": "CAD", "ca": "CAD", "cdn": "CAD", "can": "CAD",
    "canadian": "CAD", "a": "AUD", "au": "AUD", "australian": "AUD", "nz": "NZD",
    "newzealand": "NZD", "hk": "HKD", "hongkong": "HKD", "s": "SGD", "sg": "SGD",
    "singapore": "SGD", "nt": "TWD",
}  # fmt: skip

# Patterns, to be compiled without regard to case.
_CODE = rf"(?:{'|'.join(_CODES.split())}|RMB|NIS)(?![a-z])"
_DOLLAR_SIGN = r"(?:u\.?s\.? ?|(?-i:[CAS]|CA|CDN|Cdn|CAN|AU|NZ|HK|SG|NT))\$"
_DOLLAR_LAND = (
    r"(?:u\.?s\.?|united\s+states|canadian|australian|new\s+zealand|hong\s+kong|singapore)"
)
NAMED_DOLLAR = rf"\b(?:{_DOLLAR_SIGN}|{_DOLLAR_LAND}\s+dollars?\b|(?:USD|[CA][AU]D|NZD|HKD|SGD)\b)"
BEFORE = rf"\b{_CODE}(?: ?[$€£¥])?|\b{_DOLLAR_SIGN}|\bR\$|\bRs\b\.?|\beuros?\b|[$€£¥₹₩₪₽]"
AFTER = (
    rf"{_CODE}|(?:{_DOLLAR_LAND}\s+)?dollars?\b|[$€£](?! ?\d)"
    r"|(?:euros?|pounds\s+sterling|pounds?|sterling|yen|yuan|renminbi|rupees?|shekels?"
    r"|swiss\s+francs?)\b"
)


def currency_code(written: str) -> str:
    """The ISO 4217 code, or "$" for a dollar of no named country."""
    name = re.sub(r"[\s.]", "", folded(written))
    if name[:3].upper() in _CODES.split():
        return name[:3].upper()
    if known := _SIGNS.get(name) or _SIGNS.get(name.removesuffix("s")) or _SIGNS.get(name[:3]):
        return known
    return _DOLLARS.get(re.sub(r"\$|dollars?", "", name), "$")
