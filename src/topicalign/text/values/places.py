"""Countries, and the states and provinces that have laws of their own."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from topicalign.text.values.figure import Figure

_WORD = re.compile(r"[^\W\d_]+|&")
_CAPITALISED = re.compile(r"\b[A-ZÅ][^\W\d_]*")
_JOINT = re.compile(r"[\s.,'’-]{0,12}")
_LEGAL = re.compile(r"(?i)\s+(?:\w+\s+)?(?:laws?|courts?)\b")
# "Kansas City" and "Baja California" are other places than those in their names.
_NAMED_AFTER = re.compile(r" (?:City|County|Street|Avenue|Road|Boulevard|Square|Island|River)\b")
_PART_OF_NAME = re.compile(
    r"\b(New|Baja|Inner|Outer|Upper|Lower|(?:North|South|East|West)(?:ern)?|British|French|Dutch"
    r"|American|Turkish)[ -]\Z"
)
_AMERICAN = re.compile(r"(?i)\bstate\b|county|district|atlanta|\bU\.?S\.?A?\b|united states")


@dataclass(frozen=True)
class Place:
    name: str
    country: str = ""


@dataclass(frozen=True)
class Gazetteer:
    by_words: dict[tuple[str, ...], Place]
    by_adjective: dict[tuple[str, ...], Place]
    openings: frozenset[tuple[str, ...]]
    by_code: dict[str, Place]


@cache
def gazetteer() -> Gazetteer:
    listed = tomllib.loads(files(__package__).joinpath("places.toml").read_text(encoding="utf-8"))
    names, adjectives = _countries(listed["usual_names"])
    for country, regions in listed["regions"].items():
        names |= {name: Place(name, country) for name in regions}
    names |= {other: names[name] for other, name in listed["other_names"].items()}
    adjectives |= {word: names[name] for word, name in listed["adjectives"].items()}
    by_words = {_words(name): place for name, place in names.items()}
    by_adjective = {_words(word): place for word, place in adjectives.items()}
    openings = (words[: n + 1] for words in by_words | by_adjective for n in range(len(words)))
    by_code = {code: names[name] for code, name in listed["codes"].items()}
    return Gazetteer(by_words, by_adjective, frozenset(openings), by_code)


def _countries(usual_names: dict[str, str]) -> tuple[dict[str, Place], dict[str, Place]]:
    """By their names in the Unicode CLDR, and by the adjectives in its names of their money."""
    from babel import Locale
    from babel.numbers import get_territory_currencies

    english, names, adjectives = Locale("en"), {}, {}
    for code, name in english.territories.items():
        money = get_territory_currencies(code)
        if not money or code in ("EU", "EZ", "EA", "IC"):
            continue
        place = Place(usual_names.get(code) or name.replace("&", "and").replace("St.", "Saint"))
        names[name] = names[place.name] = place
        if money[0].startswith(code) and (
            adjective := english.currencies.get(money[0], "").rpartition(" ")[0]
        ):
            adjectives[adjective] = place
    return names, adjectives


def place_named(name: str) -> Place | None:
    """As a person types it: in any case, as an adjective, or as a postal code."""
    known, words = gazetteer(), _words(name)
    return (
        known.by_words.get(words)
        or known.by_code.get("".join(words).upper())
        or known.by_adjective.get(words)
    )


def find_places(text: str, start: int, end: int) -> Iterator[Figure]:
    for first in _CAPITALISED.finditer(text, start, end):
        if first.start() < start or (first[0].casefold(),) not in gazetteer().openings:
            continue
        place, stop = _longest_name(text, first.start(), end)
        if place is None or (place.name != "New York" and _NAMED_AFTER.match(text, stop, end)):
            continue
        before, span = text[max(0, first.start() - 30) : first.start()], (first.start(), stop)
        figure = Figure("place", text[slice(*span)], span, place.name, unit=place.country)
        if part := _PART_OF_NAME.search(before):
            figure = replace(figure, flaw=f"“{part[1]}” stands before it")
        elif place.name == "Georgia" and not _AMERICAN.search(
            before + text[stop : min(end, stop + 20)]
        ):
            figure = replace(figure, rival="Republic of Georgia")
        start = stop
        yield figure


def _longest_name(text: str, start: int, end: int) -> tuple[Place | None, int]:
    known, position = gazetteer(), start
    words: tuple[str, ...] = ()
    best: tuple[Place | None, int] = None, start
    while (word := _WORD.match(text, position, end)) and (not words or words in known.openings):
        words += _words(word[0])
        # "English" is a place before "law", and a language elsewhere.
        is_legal = words in known.by_adjective and _LEGAL.match(text, word.end(), end)
        if place := known.by_words.get(words) or (known.by_adjective[words] if is_legal else None):
            best = place, word.end()
        joint = _JOINT.match(text, word.end(), end)
        position = joint.end() if joint else end
    return best


def _words(name: str) -> tuple[str, ...]:
    return tuple("and" if word == "&" else word for word in _WORD.findall(name.casefold()))
