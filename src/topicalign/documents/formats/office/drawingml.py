"""The colours and fills of a slide, by ECMA-376's DrawingML, through its theme."""

import colorsys
import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from topicalign.documents.formats.archives import Element, local_name
from topicalign.documents.formats.colours import BLACK, WHITE, from_hexadecimal
from topicalign.documents.formats.office.scenery import ANY_PAINT, NOT_KNOWN, Box, Paint, Tint, flat

FILLS = [f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp")]
_COLOURS = [f"{{*}}{kind}Clr" for kind in ("srgb", "scheme", "sys", "prst", "scrgb", "hsl")]
_NAMED = {"white": WHITE, "black": BLACK, "window": WHITE, "windowText": BLACK}
_NUMBER = re.compile(r"(-?\d{1,15}(?:\.\d+)?)(%?)")
_WHOLE = 100_000  # of a percentage
_FIRST_BACKGROUND = 1001  # in the numbering of a theme's fills
_GAMMA = 2.2


def number(element: Element | None, name: str, default: float = 0.0) -> float:
    """A percentage is in thousandths, unless it has its sign."""
    found = _NUMBER.fullmatch("" if element is None else element.get(name, ""))
    return float(found[1]) * (1000 if found[2] else 1) if found else default


def first(elements: Iterable[Element | None], *tags: str) -> Element | None:
    """The first child of these kinds that any has: how a property is inherited."""
    for element in elements:
        if element is not None:
            for child in element.iterchildren(*tags):
                return child
    return None


class Palette(NamedTuple):
    theme: Element
    roles: Mapping[str, str]  # the theme's colour for each of "bg1", "tx1" and so on
    picture: Callable[[Element, Box], Paint]  # from what refers to it, and its crop

    def tint(self, holder: Element | None, placeholder: Tint = NOT_KNOWN) -> Tint:
        """Of the colour that is the holder's child."""
        if (colour := first([holder], *_COLOURS)) is None:
            return NOT_KNOWN
        if str(colour.tag).endswith("schemeClr"):
            role = colour.get("val", "")
            tint = placeholder if role == "phClr" else self.of_role(role)
        else:
            tint = _stated(colour)
        for change in colour.iterchildren("*"):
            tint = _changed(tint, local_name(change), number(change, "val") / _WHOLE)
        return tint

    def of_role(self, role: str) -> Tint:
        role = self.roles.get(role, role)
        own = first([self.theme], "{*}clrScheme")
        return (
            _stated(first([first([own], f"{{*}}{role}")], *_COLOURS))
            if role.isalnum()
            else NOT_KNOWN
        )

    def paint(self, fill: Element | None, placeholder: Tint = NOT_KNOWN) -> Paint | None:
        """`fill` may refer to one of the theme's."""
        kind = "noFill" if fill is None else local_name(fill)
        if fill is None or kind == "noFill":
            return None
        if kind == "solidFill":
            return flat(self.tint(fill, placeholder))
        if kind in ("gradFill", "pattFill"):
            stops = fill.iter("{*}gs", "{*}fgClr", "{*}bgClr")
            return flat(*[self.tint(stop, placeholder) for stop in stops] or [NOT_KNOWN])
        if kind in ("fillRef", "bgRef"):
            index = int(number(fill, "idx"))
            is_background = index >= _FIRST_BACKGROUND
            listed = self.theme.findall(f"*/{{*}}{'bgFill' if is_background else 'fill'}StyleLst/*")
            index -= _FIRST_BACKGROUND if is_background else 1
            return self.paint(listed[index], self.tint(fill)) if 0 <= index < len(listed) else None
        blip, crop = first([fill], "{*}blip"), first([fill], "{*}srcRect")
        is_plain = blip is not None and all(str(x.tag).endswith("extLst") for x in blip)
        if blip is None or not is_plain or first([fill], "{*}tile") is not None:
            return ANY_PAINT  # recoloured, faded or tiled
        left, top, right, bottom = (number(crop, side) / _WHOLE for side in "ltrb")
        return self.picture(blip, (left, top, right, bottom))


def _stated(colour: Element | None) -> Tint:
    if colour is None:
        return NOT_KNOWN
    value = colour.get("lastClr") or colour.get("val", "")
    found = _NAMED.get(value) or from_hexadecimal(value)
    return (*found, 255) if found else NOT_KNOWN


def _changed(tint: Tint, change: str, amount: float) -> Tint:
    *colour, opacity = tint
    if change.startswith("alpha"):
        return (*tint[:3], amount * (opacity if change == "alphaMod" else 255))
    if math.isnan(colour[0]):
        return tint
    parts = [part / 255 for part in colour]
    hue, light, strength = colorsys.rgb_to_hls(*parts)
    if change in ("lumMod", "lumOff"):
        light = light * amount if change == "lumMod" else light + amount
        parts = list(colorsys.hls_to_rgb(hue, min(1, max(0, light)), strength))
    elif change == "satMod":
        parts = list(colorsys.hls_to_rgb(hue, light, min(1, max(0, strength * amount))))
    elif change in ("tint", "shade") and 0 <= amount <= 1:  # mixed with white, or with black
        added = (1 - amount) * (change == "tint")
        parts = [(max(0, part) ** _GAMMA * amount + added) ** (1 / _GAMMA) for part in parts]
    else:
        return (*NOT_KNOWN[:3], opacity)
    red, green, blue = (255 * part for part in parts)
    return red, green, blue, opacity
