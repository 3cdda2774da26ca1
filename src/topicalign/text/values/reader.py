"""Finds every figure in a text, and leaves out the numbers that only label its parts."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal

from topicalign.text.values.conventions import Conventions
from topicalign.text.values.dates import find_dates
from topicalign.text.values.figure import KINDS, Figure, Kind, lowered, normal_form
from topicalign.text.values.neighbours import read_together
from topicalign.text.values.places import find_places
from topicalign.text.values.quantities import find_quantities
from topicalign.text.values.rates import with_rate

_REFERENCE = (
    r"(?:\b(?:(?:sub-?)?(?:section|clause|paragraph)|article|exhibit|schedule|annex|appendix"
    r"|attachment|chapter|part|item|page|rule|form|table|figure|sec\.|art\.|para\.)s?|[§¶])\s*"
    r"(?:\d[\d.]*(?:\s?\([\w -]{1,40}\))*"
    r"(?:\s*(?:[,&–-]|and/or|and|or|through|to|of)\s*){1,2})*\(?\Z"
)
_LOOK_BACK = 120
# A period with no number in it. "A month" is one after "within", but a rate after "$900".
_IMPLIED_PERIOD = re.compile(
    r"\b(?:(?:(?:within|for|least|than|of|after|giving|give|by|upon|on|is|be|lasts?|exceed)\s+"
    r"|(?=an?\s+\w+(?:['’]s\s+(?:\w+\s+){0,2}notice|\s+and\s+(?:a\s+half|\w+\s+(?:month|day)))))"
    r"(?P<one>(?:an?|another)\s+(?:(?:additional|further|full|calendar)\s+)?"
    r"(?P<unit>hour|day|week|fortnight|month|year))(?![\s-]+(?:to|by)[\s-]+(?P=unit)|-)"
    r"|(?P<rolling>(?P<each>week|month|year)[\s-]+(?:to|by)[\s-]+(?P=each))"
    r"|(?P<adjective>annual|yearly|monthly)(?=\s+(?:renewals?|terms?|periods?|tenancy|extensions?)\b)"
    r"|(?:renew|extend)\w*\s+(?:(?:automatically|thereafter|on|an?|itself|by(?:\s+\w+){1,2})\s+){0,4}"
    r"(?P<adverb>annual|yearly|monthly|(?:each|every)\s+(?:year|month))(?:ly)?)\b"
)


def find_figures(
    text: str,
    start: int = 0,
    end: int | None = None,
    *,
    conventions: Conventions | None = None,
    kinds: Collection[Kind] = KINDS,
    blanks: bool = False,
) -> list[Figure]:
    """The figures of `text[start:end]` in order, with spans into `text` that never overlap.

    With `blanks`, one such as "[***] days" is given too, with an empty normal form. A blank
    with no unit is a number.
    """
    end = len(text) if end is None else min(end, len(text))
    conventions = conventions or Conventions()
    figures = list(find_places(text, start, end)) if "place" in kinds else []
    dates = find_dates(text, start, end, conventions.day_first) if {*kinds} - {"place"} else []
    figures += dates
    if blanks or {*kinds} - {"place", "date"}:
        edges = [start, *(edge for figure in dates for edge in figure.span), end]
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            quantities = find_quantities(text, left, right, conventions)
            figures += (figure for figure in quantities if _is_figure(figure, text))
        figures += _implied_periods(text, start, end)
    kept: list[Figure] = []
    for figure in sorted(figures, key=lambda figure: (figure.span[0], -figure.span[1])):
        if not kept or kept[-1].span[1] <= figure.span[0]:
            kept.append(figure)
    kept = read_together(kept, text, end)
    edges = [start, *(edge for figure in kept for edge in figure.span), end]
    return [
        figure if figure.kind in ("date", "place") else with_rate(figure, text, left, end)
        for figure, left in zip(kept, edges[::2], strict=False)
        if (figure.kind in kinds if figure.normal else blanks)
    ]


def _is_figure(figure: Figure, text: str) -> bool:
    if figure.kind != "number" or figure.unit == "time" or not figure.normal:
        return True
    start, end = figure.span
    before, after = text[max(0, start - _LOOK_BACK) : start], text[end : end + _LOOK_BACK]
    if figure.unit == "ordinal":
        # A bare "third" is mostly a party.
        return not figure.text[-3].isalpha() or bool(
            re.match(r"(?i)\s+(?:(?:business\s+)?day|of\s+(?:the|each|every)\s+month)\b", after)
        )
    if figure.text.lower() == "one":
        return not _is_pronoun(before, after)
    if re.match(r"[A-Za-z]|-[A-Z]\b", after) or re.search(r"[A-Z]-\Z", before[-2:]):
        return False
    if re.search(_REFERENCE, before.lower()):
        return False
    return not _is_label(figure.text, before if start > _LOOK_BACK else f"\n{before}", after)


def _is_pronoun(before: str, after: str) -> bool:
    return bool(
        re.search(r"(?i)\b(?:no|any|the|this|that|each|new|which)\s+\Z", before)
        or not re.match(r"(?i)\s+(?!(?:of|or|another|who|that|which|is|party|hand)\b)\w", after)
    )


def _is_label(number: str, before: str, after: str) -> bool:
    """Whether it numbers a clause or an item of a list."""
    if not re.fullmatch(r"\d{1,3}(?:\.\d{1,3})?", number):
        return False
    if before.endswith("(") and after.startswith(")"):
        return True
    if re.search(r"[\n\r\f][ \t#*>]*\Z", before):
        return bool(re.match(r"[.)](?!\d)|\s+[A-Z(“\"]|[ \t]*\n\s*\n", after))
    if re.search(r"[.;:]\s+\Z", before):
        return bool(re.match(r"\.?\s+[A-Z(“\"]" if "." in number else r"\.[ \t]+[A-Z]|\)", after))
    return False


def _implied_periods(text: str, start: int, end: int) -> Iterator[Figure]:
    for found in _IMPLIED_PERIOD.finditer(lowered(text[start:end])):
        group = next(name for name in ("one", "rolling", "adjective", "adverb") if found[name])
        word = (found["unit"] or found["each"] or found[group]).split()[-1]
        unit = "year" if word == "annual" else word.removesuffix("ly")
        quantity, unit = (Decimal(2), "week") if unit == "fortnight" else (Decimal(1), unit)
        normal = normal_form("duration", quantity, unit)
        span = start + found.start(group), start + found.end()
        yield Figure("duration", text[slice(*span)], span, normal, quantity, unit)
