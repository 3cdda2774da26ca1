"""What stands beside a figure: the rest of it, a unit that it shares, or something unknown."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from topicalign.text.values.figure import EXACT_UNITS, Figure, normal_form
from topicalign.text.values.numerals import and_a_part
from topicalign.text.values.scales import scale_at

_AND = re.compile(r",?\s+(?:and\s+|plus\s+)?", re.IGNORECASE)
_OWN_PERIOD = re.compile(r"['’]|\s+(?:prior|written|notice|before|after|advance)", re.IGNORECASE)
_RANGE = re.compile(
    r"\s*[-–—‐/]\s*|\s+(?:to|or|through|up\s+to)\s+|-\s+(?:to|or)\s+"
    r"|,?\s+(?:(?:and|but|or)\s+not?|nor)\s+(?:more|less|fewer|later)\s+than\s+|(?P<and>\s+and\s+)",
    re.IGNORECASE,
)
_TOUCHING = re.compile(r"[ \u00a0]?[.,'’]?[ \u00a0]?|\s+(?:point|and)\s+", re.IGNORECASE)
_IN_THOUSANDS = re.compile(
    r"\s*\(?\s*(?:(?:amounts?\s+|figures\s+)?in\s+(?:thousand|million|billion|lakh|crore)|[$€£]?\s?['’]?000)",
    re.IGNORECASE,
)
_UNKNOWN_CODE = re.compile(
    r" (?!VAT|GST|HST|PST|NNN|OTE|FOB|CIF|EXW|DDP|PCM|PSF|PA\b|PW\b)"
    r"[A-Z]{1,4}\b(?= [a-z]|[.,;]\s|\.?\Z)"
)
_PLAIN_WORD = re.compile(r"(?i)per|an|each|for|in|on|to|and|or|of|plus|is|as|at|by|shall|will")
_COUNTED = re.compile(
    r"(?i)[\s)-]*(?:\w+\s+){0,2}(?:terms?|periods?|renewals?|extensions?|options?)\b"
)
_PART_BEFORE = re.compile(r"(?i)(?:\bpoint|\b(?:hundred|thousand)ths?\s+of|\d[.,])[ ]?\Z")
_MINUS = re.compile(r"(?:[a-z:=] |\()[-−–]\Z|(?i:\bnegative) \Z|−\Z")


def read_together(figures: Sequence[Figure], text: str, end: int) -> list[Figure]:
    """`figures` are in order. Those that are parts of one are joined."""
    joined: list[Figure] = []
    for figure in figures:
        figure = _with_part(figure, text, end)
        if joined and (whole := _as_one(joined[-1], figure, text, end)):
            joined[-1] = whole
        elif joined:
            joined[-1:] = _sharing(joined[-1], figure, text)
        else:
            joined.append(figure)
    sides = zip([None, *joined], joined, [*joined[1:], None], strict=False)
    return [
        replace(figure, flaw=flaw) if (flaw := _flaw(before, figure, after, text, end)) else figure
        for before, figure, after in sides
    ]


def _resized(figure: Figure, quantity: Decimal, unit: str, text: str, stop: int) -> Figure:
    span, normal = (figure.span[0], stop), normal_form(figure.kind, quantity, unit)
    return replace(
        figure, text=text[slice(*span)], span=span, normal=normal, quantity=quantity, unit=unit
    )


def _with_part(figure: Figure, text: str, end: int) -> Figure:
    """Join "a year and a half"."""
    more = figure.kind == "duration" and and_a_part(text, figure.span[1], end)
    if not more or figure.quantity is None:
        return figure
    return _resized(figure, figure.quantity + more[0], figure.unit, text, more[1])


def _as_one(first: Figure, second: Figure, text: str, end: int) -> Figure | None:
    """Join "two years and six months"."""
    if not (first.kind == second.kind == "duration" and first.quantity and second.quantity):
        return None
    if not _AND.fullmatch(text, first.span[1], second.span[0]) or first.rival or second.rival:
        return None
    (base, large), (second_base, small) = EXACT_UNITS[first.unit], EXACT_UNITS[second.unit]
    # "It renews for one year and three months' notice ends it" holds two periods.
    is_notice = re.search(r"(?i)\b(?:on|upon|giv\w+|least|than)\s+\Z", text[: first.span[0]][-12:])
    if _OWN_PERIOD.match(text, second.span[1], end) and not is_notice:
        return None
    if base == second_base and second.quantity * small < large:
        quantity = first.quantity * large / small + second.quantity
        return _resized(first, quantity, second.unit, text, second.span[1])
    if (base, second_base) == ("month", "minute"):
        whole = _resized(first, first.quantity, first.unit, text, second.span[1])
        return replace(whole, flaw="months and days have no exact sum")
    return None


def _sharing(first: Figure, second: Figure, text: str) -> list[Figure]:
    """The ends of "30 to 90 days" and of "$1-2 million" share the unit and the scale."""
    joint = _RANGE.fullmatch(text, first.span[1], second.span[0])
    if not joint or first.quantity is None or second.quantity is None:
        return [first, second]
    if joint["and"] and not text[: first.span[0]][-12:].lower().rstrip().endswith("between"):
        return [first, second]
    if first.kind == "amount" and (second.kind, second.unit) == ("number", ""):
        second = _like(second, first, second.quantity)
    elif (first.kind, first.unit) == ("number", "") and second.kind != "number":
        first = _like(first, second, first.quantity)
    digits = re.search(r"\d[\d.,]*", second.text)
    scale = digits and scale_at(second.text, digits.end(), len(second.text))
    low, high = first.quantity or 0, second.quantity or 0
    if scale and first.kind == second.kind and low < min(1000, scale.size) <= high:
        first = _like(first, first, Decimal(low * scale.size))
    return [first, second]


def _like(figure: Figure, model: Figure, quantity: Decimal) -> Figure:
    normal = normal_form(model.kind, quantity, model.unit)
    return replace(
        figure, kind=model.kind, unit=model.unit, quantity=quantity, normal=normal, rival=""
    )


def _flaw(before: Figure | None, figure: Figure, after: Figure | None, text: str, end: int) -> str:
    if figure.quantity is None or figure.unit in ("ordinal", "time"):
        return ""
    start, stop = figure.span
    lead, rest = text[max(0, start - 24) : start], text[stop : min(end, stop + 60)]
    is_open = figure.kind in ("amount", "number") and not figure.text.endswith(")")
    if (
        before
        and _is_loose(before, text[before.span[1] : start], figure)
        and not _COUNTED.match(rest)
    ):
        return f"“{before.text}” stands before it"
    if is_open and after and _is_loose(after, text[stop : after.span[0]], figure):
        return f"“{after.text}” stands after it"
    if (
        figure.text[-1].isdigit()
        and re.match(r"[^\W_]|[.,'’]\d|[*^]\d", rest)
        and not re.match(r"(?i)p[aw]\b|p\.?c?m\b|psf|p\.a|per\b", rest)
    ):
        return "it runs into other characters"
    if _PART_BEFORE.search(lead) and figure.text[0].isalnum() and not lead.endswith((". ", ", ")):
        return "it is the end of a longer number"
    if _MINUS.search(lead):
        return "a minus sign stands before it"
    if figure.kind == "amount" and (scale_at(text, stop, end) or _IN_THOUSANDS.match(rest)):
        return "a scale stands after it"
    if figure.kind == "amount" and not lead.isupper() and (code := _UNKNOWN_CODE.match(rest)):
        return f"“{code[0].strip()}” stands after it"
    # Nobody writes a price as $1.5, unless a scale follows.
    word = re.match(r"\s*([^\W\d_]{2,})", rest) if figure.kind == "amount" else None
    is_short = re.search(r"(?<![\d.,])[1-9]\d?[.,]\d\Z", figure.text)
    if word and (
        re.search(r"illi(?:on|ard)", word[1]) or (is_short and not _PLAIN_WORD.fullmatch(word[1]))
    ):
        return f"“{word[1]}” stands after it"
    return ""


def _is_loose(number: Figure, gap: str, figure: Figure) -> bool:
    """Whether a number with no unit touches the figure, and so may be a part of it."""
    if (
        (number.kind, number.unit) != ("number", "")
        or not number.normal
        or not _TOUCHING.fullmatch(gap)
    ):
        return False
    if number.span < figure.span and figure.kind == "amount" and not figure.text[0].isalnum():
        return False  # "two $50 fees"
    if "and" in gap.lower():
        return bool(number.span < figure.span and (figure.quantity or 0) < 1)
    later = max(number, figure, key=lambda each: each.span)
    return gap not in (", ", ". ") or bool(
        re.match(r"\d{3}(?!\d)" if "," in gap else r"\d\d\b", later.text)
    )
