"""The colours that styles name, and the ground that an element stands on."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Literal

from tinycss2.color4 import Color, parse_color
from turbohtml import Element
from turbohtml.cssom import ComputedStyle, StyleDeclaration

from topicalign.documents.formats.colours import BLACK, WHITE, Colour, from_hexadecimal

StyleOf = Callable[[Element], ComputedStyle]
Behind = Callable[[Element], Colour | None]

FAINT = r"0?\.0[0-4]\d*|0(?:\.0+)?|[0-4]%"  # of an opacity
CLEAR = re.compile(
    rf"transparent|none|\w+\((?:(?:[^,]*,){{3}}|.*/) ?(?:{FAINT}) ?\)|#(?:\w{{6}}0\w|\w{{3}}0)"
)
_TERM = re.compile(r"[\w#-]++(?:\([^()]*+\))?")
_UNKNOWN_GROUND = re.compile(r"url\(|gradient\(|var\(|color-mix\(")
_LONGEST_COLOUR = 60  # characters


def grounds_of(style_of: StyleOf, paper: Colour | None) -> Behind:
    """What is behind each element. None where that is not known, as on a picture."""
    known: dict[Element, Colour | None] = {}

    def behind(element: Element) -> Colour | None:
        colour, passed = paper, []
        for box in chain([element], element.ancestors):
            if not isinstance(box, Element):
                break
            passed.append(box)
            if box in known:
                colour = known[box]
                break
            if (own := _own_ground(box, style_of(box))) != "clear":
                colour = own
                break
        known.update(dict.fromkeys(passed, colour))
        return colour

    return behind


def _own_ground(box: Element, style: ComputedStyle) -> Colour | Literal["clear"] | None:
    own = StyleDeclaration.parse(box.attr("style") or "")
    ground = own["background"] if "background" in own else style["background-color"]
    ground = style["color"] if ground.lower() == "currentcolor" else ground.lower()
    is_picture = style["background-image"] != "none" or box.attr("background")
    if is_picture or _UNKNOWN_GROUND.search(ground):
        return None
    if any(_is_colour(term) and not CLEAR.fullmatch(term) for term in _TERM.findall(ground)):
        return ground_colour(ground)
    return None if style["position"] in ("absolute", "fixed") else "clear"


def _is_colour(term: str) -> bool:
    return "(" in term or term.startswith("#") or colour_of(term) is not None


@lru_cache(maxsize=1024)
def ground_colour(value: str) -> Colour | None:
    """The colour among the terms of a shorthand."""
    return next(filter(None, map(colour_of, _TERM.findall(value))), None)


@lru_cache(maxsize=1024)
def colour_of(value: str) -> Colour | None:
    """None for what is not opaque, or not plain red, green and blue."""
    value = value.strip().lower()
    if colour := BLACK if value == "canvastext" else from_hexadecimal(value.removeprefix("#")):
        return colour
    found = parse_color(value) if len(value) < _LONGEST_COLOUR else None
    if not isinstance(found, Color) or found.alpha < 1:
        return None
    if found.space not in ("srgb", "hsl", "hwb"):  # which the library cannot convert
        lightness, tint = found.coordinates[:2]
        whitest = 1 if found.space.startswith("ok") else 100
        return None if tint else {0: BLACK, whitest: WHITE}.get(lightness or 0)
    red, green, blue = (round(255 * min(max(0, x or 0), 1)) for x in found.to("srgb").coordinates)
    return red, green, blue
