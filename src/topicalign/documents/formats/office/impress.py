"""What lies under and over the words of OpenDocument slides."""

import math
import re
from collections.abc import Iterator
from functools import partial

from topicalign.documents.formats.archives import Archive, Element, local_name
from topicalign.documents.formats.colours import WHITE, from_hexadecimal
from topicalign.documents.formats.geometry import points
from topicalign.documents.formats.office.scenery import (
    ANY_PAINT,
    NOT_KNOWN,
    Backdrop,
    Box,
    Paint,
    Scene,
    Shape,
    Tint,
    flat,
    picture,
)
from topicalign.documents.formats.office.shown import attributes
from topicalign.documents.limits import DEEPEST_NESTING

_SHAPES = [
    f"{{*}}{name}"
    for name in ("frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "caption")
]
_ANIMATION = "{urn:oasis:names:tc:opendocument:xmlns:animation:1.0}*"
_RECTANGLES = ("rectangle", "round-rectangle", "ooxml-rect", "ooxml-roundRect")
_PERCENTAGE = re.compile(r"(\d{1,3}(?:\.\d+)?)%")


class Slides:
    """`common` has the masters and the named styles."""

    def __init__(self, archive: Archive, content: Element, common: Element) -> None:
        self._archive, self._content = archive, content
        kinds = ("style", "master-page", "page-layout", "gradient", "fill-image")
        named = (x for part in (common, content) for x in part.iter(*[f"{{*}}{k}" for k in kinds]))
        self._named = {(local_name(x), attributes(x).get("name")): x for x in named}
        self._pictures: dict[str, Paint] = {}
        self._looks: dict[str | None, dict[str, str]] = {}
        self._animated = {attributes(x).get("targetElement", "") for x in content.iter(_ANIMATION)}

    def backdrops(self) -> Iterator[tuple[Element, Backdrop, bool]]:
        """Each shape that has words, and whether it is a master's."""
        for page in self._content.iterfind("{*}body/{*}presentation/{*}page"):
            master = self._named.get(
                ("master-page", attributes(page).get("master-page-name")), page
            )
            look = self._look(master) | self._look(page)
            if look.get("visibility") == "hidden":
                continue
            is_drawn = master is not page and look.get("background-objects-visible") != "false"
            under = [x for x in master.iter(*_SHAPES) if is_drawn and "class" not in attributes(x)]
            drawn = [
                x
                for x in (*under, *page.iter(*_SHAPES))
                if attributes(x).get("display") not in ("none", "printer")
            ]
            layout = self._named.get(
                ("page-layout", attributes(master).get("page-layout-name")), page
            )
            size = attributes(next(layout.iter("{*}page-layout-properties"), page))
            width, height = (_points(size.get(f"page-{x}"), math.inf) for x in ("width", "height"))
            paper = self._paint(look) or self._paint(self._look(master))
            shapes = [
                Shape((0, 0, width, height), paper or flat((*WHITE, 255))),
                *map(self._shape, drawn),
            ]
            scene, inherited = Scene(shapes), set(under)
            for index, item in enumerate(drawn, 1):
                if shapes[index].has_words:
                    yield item, scene.backdrop(index), item in inherited

    def _look(self, item: Element) -> dict[str, str]:
        name = own = attributes(item).get("style-name")
        if own not in self._looks:
            look: dict[str, str] = {}
            for _ in range(DEEPEST_NESTING):
                if (style := self._named.get(("style", name))) is None:
                    break
                for part in style.iterchildren(
                    "{*}graphic-properties", "{*}drawing-page-properties"
                ):
                    look = attributes(part) | look
                name = attributes(style).get("parent-style-name")
            self._looks[own] = look
        return self._looks[own]

    def _shape(self, item: Element) -> Shape:
        own, look = attributes(item), self._look(item)
        left, top, width, height = (_points(own.get(x)) for x in ("x", "y", "width", "height"))
        box: Box | None = left, top, left + width, top + height
        if math.isnan(left + top + width + height) or "transform" in own:
            box = None
        outline = attributes(next(item.iterchildren("{*}enhanced-geometry"), item)).get("type", "")
        is_exact = local_name(item) in ("frame", "rect") or outline in _RECTANGLES
        is_filled = local_name(item) != "frame" or "fill-color" in look  # unless it says otherwise
        paint = self._paint({"fill": "solid" if is_filled else "none"} | look)
        if item.find("{*}object") is not None or item.find("{*}table") is not None:
            paint = ANY_PAINT
        elif (image := item.find("{*}image")) is not None:
            is_plain = look.get("image-opacity", "100%") == "100%" and not re.search(
                "[1-9]", look.get("clip", "")
            )
            paint = self._picture(image) if is_plain else ANY_PAINT
        has_words = any(text.strip() for x in item.iter("{*}p", "{*}h") for text in x.itertext())
        return Shape(box, paint, is_exact and own.get("id") not in self._animated, has_words)

    def _paint(self, look: dict[str, str]) -> Paint | None:
        share = _PERCENTAGE.fullmatch(look.get("opacity", ""))
        kind, opacity = look.get("fill", "none"), 255 * (float(share[1]) / 100 if share else 1)
        if kind == "none":
            return None
        if kind == "solid" and not look.get("opacity-name"):
            return flat(_tint(look.get("fill-color", ""), opacity))
        gradient = self._named.get(("gradient", look.get("fill-gradient-name")))
        if kind == "gradient" and gradient is not None and not look.get("opacity-name"):
            ends = (attributes(gradient).get(f"{end}-color", "") for end in ("start", "end"))
            return flat(*(_tint(colour, opacity) for colour in ends))
        image = self._named.get(("fill-image", look.get("fill-image-name")))
        is_plain = kind == "bitmap" and look.get("repeat") == "stretch" and opacity == 255
        return self._picture(image) if is_plain and image is not None else ANY_PAINT

    def _picture(self, image: Element) -> Paint:
        name = attributes(image).get("href", "")
        return self._pictures.setdefault(name, picture(partial(self._archive.read, name)))


def _points(length: str | None, default: float = math.nan) -> float:
    return default if (found := points(length or "")) is None else found


def _tint(colour: str, opacity: float) -> Tint:
    red, green, blue = from_hexadecimal(colour[1:]) or NOT_KNOWN[:3]
    return red, green, blue, opacity
