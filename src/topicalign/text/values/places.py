"""Countries, and the states and provinces that have laws of their own."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from topicalign.text.values.figure import Figure

_WORD = re.compile(r"[^\W\d_]+|&")
_CAPITALISED = re.compile(r"\b[A-ZÅ][^\W\d_]*")
_JOINT = re.compile(r"[\s.,'’-]{0,12}")


@dataclass(frozen=True)
class Place:
    name: str
    country: str = ""


@dataclass(frozen=True)
class Gazetteer:
    by_words: dict[tuple[str, ...], Place]
    openings: frozenset[tuple[str, ...]]
    by_code: dict[str, Place]
    by_adjective: dict[str, Place]


@cache
def gazetteer() -> Gazetteer:
    listed = tomllib.loads(files(__package__).joinpath("places.toml").read_text(encoding="utf-8"))
    places = {name: Place(name) for name in listed["countries"]}
    for country, regions in listed["regions"].items():
        places |= {name: Place(name, country) for name in regions}
    names = places | {other: places[name] for other, name in listed["other_names"].items()}
    by_words = {_words(name): place for name, place in names.items()}
    return Gazetteer(
        by_words,
        frozenset(words[: n + 1] for words in by_words for n in range(len(words))),
        {code: places[name] for code, name in listed["codes"].items()},
        {word.casefold(): places[name] for word, name in listed["adjectives"].items()},
    )


def place_named(name: str) -> Place | None:
    """As a person types it: in any case, as an adjective, or as a postal code."""
    known, words = gazetteer(), _words(name)
    return (
        known.by_words.get(words)
        or known.by_code.get("".join(words).upper())
        or known.by_adjective.get(" ".join(words))
    )


def find_places(text: str, start: int, end: int) -> Iterator[Figure]:
    known = gazetteer()
    for first in _CAPITALISED.finditer(text, start, end):
        word, place, stop = first[0].casefold(), None, first.end()
        if first.start() < start:
            continue
        if (word,) in known.openings:
            place, stop = _longest_name(text, first.start(), end)
        # "English" is a place before "law", and a language elsewhere.
        if not place and word in known.by_adjective:
            is_legal = re.compile(r"(?i)\s+(?:\w+\s+)?(?:laws?|courts?)\b").match(text, stop, end)
            place = known.by_adjective[word] if is_legal else None
        if place:
            start, span = stop, (first.start(), stop)
            yield Figure("place", text[slice(*span)], span, place.name, unit=place.country)


def _longest_name(text: str, start: int, end: int) -> tuple[Place | None, int]:
    words: tuple[str, ...] = ()
    position = start
    best: tuple[Place | None, int] = None, start
    while (word := _WORD.match(text, position, end)) and (
        not words or words in gazetteer().openings
    ):
        words += _words(word[0])
        if place := gazetteer().by_words.get(words):
            best = place, word.end()
        elif len(words) == 1:
            best = None, word.end()
        joint = _JOINT.match(text, word.end(), end)
        position = joint.end() if joint else end
    return best


def _words(name: str) -> tuple[str, ...]:
    return tuple("and" if word == "&" else word for word in _WORD.findall(name.casefold()))
