"""A value as a person types it into a rule or a correction."""

import re
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches

from topicalign.errors import TopicAlignError
from topicalign.text.values.conventions import Conventions
from topicalign.text.values.figure import Figure, Kind, normal_form
from topicalign.text.values.neighbours import read_together
from topicalign.text.values.places import gazetteer, place_named
from topicalign.text.values.quantities import find_quantities
from topicalign.text.values.rates import with_rate
from topicalign.text.values.reader import find_figures

MAX_CHARACTERS = 500

_EXAMPLES = {
    "duration": 'a duration, such as "30 days" or "1 year"',
    "date": 'a date, such as "2026-03-01" or "1 March 2026"',
    "amount": 'an amount, such as "USD 1,450"',
    "percent": 'a percentage, such as "5%"',
    "number": 'a number, such as "12"',
    "place": 'a country, state or province, such as "New York"',
}
_AROUND_PLACE = (
    r"(?i)\b(?:the|(?:state|commonwealth|province|republic|kingdom|laws?|courts?)(?: of)?)\b"
)
_HARMLESS = re.compile(
    r"(?i)['’]s?|[.,;:()\"“”]|/-|[<>]=|[≤≥]|\b(?:at (?:least|most)|up to|or (?:less|more)"
    r"|not? (?:less|more|later|earlier) than|on|by|the|of|in|prior|advance"
    r"|written|notice|period|term|only|total"
    r"|max(?:imum)?|min(?:imum)?|net|within|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|\bT?00:00:00"
)
_UNITS = {
    "d": "days", "w": "weeks", "wk": "weeks", "m": "months", "mo": "months", "mth": "months",
    "y": "years", "h": "hours", "min": "minutes", "bd": "business days",
}  # fmt: skip


def parse_figure(
    typed: str, kind: Kind, conventions: Conventions | None = None, *, whole: bool = False
) -> Figure:
    """The one value in `typed`, which may be a normal form. Raises if it has none, or several.

    An amount may lack its currency, and a percentage its sign. The span is all of `typed`.
    Words that are not understood, or a point that may part thousands, make the figure doubtful.
    With `whole` they are an error.
    """
    typed = typed.strip()
    found = _candidates(typed, kind, conventions) if len(typed) <= MAX_CHARACTERS else []
    if not found:
        raise TopicAlignError(f"{typed[:80]!r} is not {_EXAMPLES[kind]}.{_hint(typed, kind)}")
    if len({figure.key for figure in found}) > 1:
        raise TopicAlignError(f"{typed!r} holds several values. Give {_EXAMPLES[kind]}.")
    if found[0].rival and (whole or kind == "date"):
        raise TopicAlignError(
            f"{typed!r} could be {found[0].normal} or {found[0].rival}. Write one of the two."
        )
    if (flaw := found[0].flaw or _left_over(typed, found[0])) and whole:
        raise TopicAlignError(f"{typed!r} cannot be read whole: {flaw}. Give {_EXAMPLES[kind]}.")
    if kind == "percent" and re.fullmatch(r"0?[.,]\d+", typed):
        raise TopicAlignError(f"{typed!r} could be a fraction or a percentage. Write it with %.")
    return replace(found[0], text=typed, span=(0, len(typed)), flaw=flaw)


def _left_over(typed: str, figure: Figure) -> str:
    """Words that change what a value means, as "above base rate" does, must not be dropped."""
    if figure.span == (0, 0):
        return ""
    text = _spelt_out(typed) if figure.kind == "duration" else typed
    before, after = text[: figure.extent[0]], text[figure.extent[1] :]
    if figure.kind == "number" and re.fullmatch(r"(?: [^\W\d_]+){1,2}", after):
        after = ""  # what it counts
    if figure.kind == "duration":
        after = re.split(r"\b(?:after|before|from|of|prior to)\b", after)[0]  # what it runs from
    rest = _HARMLESS.sub("", f"{before} {after}").split()
    return f"“{' '.join(rest)}” is not understood" if rest else ""


def _without_currency(typed: str) -> Figure | None:
    """A short scale, as in "2.5m", is read only beside a currency."""
    text = f"${typed}"
    found = find_figures(text) if re.match(r"[\d.,]+ ?[A-Za-z]", typed) else []
    if len(found) != 1 or found[0].extent != (0, len(text)) or found[0].doubtful:
        return None
    if found[0].unit != "USD" or re.search(r"(?i)us|dollar|cent", found[0].text):
        return None
    return replace(_as("amount", found[0]), unit="", span=(0, 0))


def _candidates(typed: str, kind: Kind, conventions: Conventions | None) -> list[Figure]:
    if kind == "place":
        return _places(typed)
    if re.match(r"[-−]\s?\D?\d", typed):
        return []
    if kind == "date":
        if partial := re.fullmatch(r"(?:\d{4}|-)-(?:0[1-9]|1[0-2])(?:(?<=--..)-[0-3]\d)?", typed):
            return [Figure("date", typed, (0, 0), partial[0])]
        return find_figures(typed, conventions=conventions, kinds=["date"])
    text = _spelt_out(typed) if kind == "duration" else typed
    found = list(find_quantities(text, 0, len(text), conventions or Conventions()))
    found = [f for f in read_together(found, text, len(text)) if f.quantity is not None]
    if kind == "amount" and (unnamed := _without_currency(text)):
        return [unnamed]
    found = [with_rate(figure, text, 0, len(text)) for figure in found]
    if kind == "percent" and re.fullmatch(r"\d+\.\d{3}", text):
        return _candidates(f"{text}%", kind, conventions)
    if kind in ("amount", "percent") and len(found) == 1 and found[0].extent == (0, len(text)):
        found = [_as(kind, figure) if figure.kind == "number" else figure for figure in found]
    if kind == "number" and any(text[f.span[1] :][:1].isalpha() for f in found):
        return []
    return found if any(figure.kind == kind for figure in found) else []


def _places(typed: str) -> list[Figure]:
    """Nothing unless each part is a place, lest a misspelt one be dropped unseen."""
    parts = [typed] if place_named(typed) else typed.split(",")
    named = [place_named(part) or place_named(re.sub(_AROUND_PLACE, "", part)) for part in parts]
    if len(places := [place for place in named if place]) < len(named):
        return []
    countries = {place.country for place in places}
    return [
        Figure("place", typed, (0, 0), place.name, unit=place.country)
        for place in places
        if place.name not in countries
    ]


def _as(kind: Kind, number: Figure) -> Figure:
    normal = normal_form(kind, number.quantity or Decimal(), "")
    return replace(number, kind=kind, normal=normal)


def _spelt_out(duration: str) -> str:
    """ "P30D", "6 mo" and "a year" as a contract would write them."""
    short = re.fullmatch(r"(?i)(pt?)?([\d.]+)\s*([a-z]+?)s?\.?", duration)
    if short and (unit := _UNITS.get(short[3].lower())):
        is_minutes = (short[1] or "").lower() == "pt" and unit == "months"
        return f"{short[2]} {'minutes' if is_minutes else unit}"
    return re.sub(r"(?i)^an?\s(?!hundred)", "1 ", duration)


def _hint(typed: str, kind: Kind) -> str:
    if kind != "place":
        return ""
    names = sorted({place.name for place in gazetteer().by_words.values()})
    close = get_close_matches(typed[:80].title(), names, n=1, cutoff=0.8)
    return f" Did you mean {close[0]!r}?" if close else ""
