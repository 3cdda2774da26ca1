"""Boxes and pictures that styles lay over a page's words.

No page is laid out. Words are known to be covered only by a box that fills their whole parent.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice, takewhile
from typing import NamedTuple

from turbohtml import Element, Text
from turbohtml.cssom import ComputedStyle, StyleDeclaration

from topicalign.documents.formats.colours import Unseen
from topicalign.documents.formats.geometry import LETTER_HEIGHT, WORD_WIDTH, may_cover, points
from topicalign.documents.formats.html.paint import StyleOf, ground_colour
from topicalign.documents.formats.html.placement import shift_of, stacked_items, without_shift
from topicalign.documents.formats.html.sheets import Rule, selected
from topicalign.documents.formats.html.styles import normalised
from topicalign.documents.structure.wording import has_words

_SELECTOR = re.compile(r"(?:[^,(\[]++|\((?:[^()]++|\([^()]*+\))*+\)|\[[^\]]*+\])++")
_PSEUDO_ELEMENT = re.compile(r"::?(before|after)\s*$")
# With one of these, a box may be see-through, elsewhere, or there only for a moment.
_UNCERTAIN = re.compile(
    r"(?<!text-)(?:opacity: ?(?!1(?:00%)?(?![\d%]))(?! )"
    r"|display: ?none|visibility: ?hidden|z-index: ?-"
    r"|transform|translate|scale|transition|animation|mix-blend|clip(?::|-path)|mask|filter)"
)
# With one of these, an element holds its floating boxes as if it were positioned.
_HOLDS = re.compile(
    r"(?<![\w-])(?:(?:transform|filter|perspective): ?+(?!none)|will-change: ?transform"
    r"|contain:[\w ]*?(?:layout|paint|content|strict))"
)
_BACKWARDS = re.compile(r"(?:top|left|margin): ?-")
_SIDES = ("top", "right", "bottom", "left")
_CASCADED = (
    *_SIDES, "position", "width", "height", "background-color", "background-image", "opacity",
    "visibility", "z-index", "margin-top", "margin-left", "max-width", "max-height",
)  # fmt: skip
_FARTHEST = 500  # texts on each side of a box, in the order of the page, that it may lie on

_Rank = tuple[float, int]  # the order of painting: by `z-index`, and then by place in the page


class _Box(NamedTuple):
    element: Element
    pseudo: str  # "before", "after", or nothing for the element itself


class _Words(NamedTuple):
    text: Text
    rank: _Rank
    top: float | None  # of words that are out of the flow


class _Cover(NamedTuple):
    box: _Box
    rank: _Rank

    def is_over(self, words: _Words) -> bool:
        element, pseudo = self.box
        return words.rank < self.rank and bool(pseudo or element not in words.text.ancestors)


class _Layers(NamedTuple):
    words: list[_Words]  # of a frame, in the order of the page
    places: dict[Element, int]  # how many of them come before each element

    def near(self, cover: _Cover) -> list[_Words]:
        return self.words[max(cover.rank[1] - _FARTHEST, 0) : cover.rank[1] + _FARTHEST]


def covered_words(
    body: Element,
    rules: Sequence[Rule],
    own: Mapping[str, list[Element]],
    style_of: StyleOf,
    unseen: Unseen,
) -> list[Text]:
    """Those that are surely covered. If others may be, `unseen` is told."""
    layers = cache(partial(_layers, style_of=style_of))
    topmost: dict[tuple[Element, bool], _Cover] = {}  # of those that fill a frame
    stacked = stacked_items(body, rules, own, style_of)
    floating = _floating(body, rules, own, style_of, stacked)
    holders = _holders(body, rules, own) if floating else set()
    for box, css in floating.items():
        style = _declarations(css)
        is_picture = box.element.tag == "img" or "url(" in style.get("background-image", "")
        is_opaque = ground_colour(style.get("background-color", "")) is not None
        is_drawn = style.get("content", "none") != "none" if box.pseudo else True
        is_painted = is_drawn and (is_opaque or is_picture)
        if not is_painted or (frame := _frame(box, style_of, holders)) is None:
            continue
        position = style.get("position")
        is_filling = (
            _fills(style, "left", "right", "width")
            and _fills(style, "top", "bottom", "height")
            and not shift_of(css)
        )
        if position not in ("absolute", "fixed"):
            if not box.pseudo and _is_blank(box, style):
                unseen.has_cover |= _is_drawn_back(box.element, style, style_of)
            if not box.pseudo and box.element in stacked:
                items = stacked[box.element]
                unseen.has_cover = unseen.has_cover or _is_over_its_cell(box, style, items, layers)
        elif is_filling:
            frame = body if position == "fixed" else frame
            # One over the whole page may be there only until its scripts have run.
            key = frame, is_opaque and not frame.matches("body, main, :has(h1, main)")
            cover = _cover(box, style, layers(frame))
            topmost[key] = max(topmost.get(key, cover), cover, key=lambda x: x.rank)
        elif position == "fixed":  # a bar or a banner hides nothing: the page scrolls under it
            if _is_blank(box, style) and _is_a_patch(style):
                unseen.has_cover = unseen.has_cover or _is_over_a_line(box, style, layers(body))
        elif (_is_blank(box, style) or _is_a_patch(style)) and _may_lie_on_words(
            style, style_of(frame)
        ):
            unseen.has_cover = unseen.has_cover or _is_over_a_line(box, style, layers(frame))
    covered = []
    for (frame, is_sure), cover in topmost.items():
        words = [x.text for x in layers(frame).words if cover.is_over(x)]
        covered += [text for text in words if is_sure and unseen.hides(text.data, False)]
        unseen.has_cover |= bool(words) and not is_sure
    return covered


def _floating(
    body: Element,
    rules: Sequence[Rule],
    own: Mapping[str, list[Element]],
    style_of: StyleOf,
    stacked: Iterable[Element],
) -> dict[_Box, str]:
    """The painted boxes that some style may move over others, and their declarations."""
    found = [box for selectors, css in rules if _may_float(css) for box in _boxes(body, selectors)]
    found += [_Box(x, "") for css, elements in own.items() if _may_float(css) for x in elements]
    found += [_Box(x, "") for x in stacked]
    declared = {
        box: "" if box.pseudo else _cascaded(box.element, style_of(box.element))
        for box in found
        if not box.element.matches("nav *, button *, a img")
    }
    declared = {box: css for box, css in declared.items() if box.pseudo or _is_painted(box, css)}
    for selectors, css in rules if declared else ():
        is_pseudo = ":before" in selectors or ":after" in selectors
        if is_pseudo or _UNCERTAIN.search(css) or "inset" in css:
            for box in declared.keys() & _boxes(body, selectors):
                declared[box] += f";{css}"
    return {box: css for box, css in declared.items() if _is_painted(box, css)}


def _may_float(css: str) -> bool:
    is_moved = ("relative" in css and _BACKWARDS.search(css)) or (
        "translate" in css and shift_of(css)
    )
    return "absolute" in css or "fixed" in css or bool(is_moved)


def _is_over_its_cell(
    box: _Box, style: Mapping[str, str], items: set[Element], layers: Callable[[Element], _Layers]
) -> bool:
    if not isinstance(grid := box.element.parent, Element):
        return False
    cover = _cover(box, style, layers(grid))
    if style.get("position", "static") == "static" and "z-index" not in style:
        cover = cover._replace(rank=(-math.inf, cover.rank[1]))
    under = filter(cover.is_over, layers(grid).near(cover))
    return any(outer in items for words in under for outer in words.text.ancestors)


def _cascaded(element: Element, style: ComputedStyle) -> str:
    sizes = (f"{x}:{size}px" for x in ("width", "height") if (size := element.attr(x)))
    values = (
        f"{x}:{style[x]}" for x in _CASCADED if style[x] not in ("auto", "transparent", "none")
    )
    return normalised(";".join([*sizes, *values, element.attr("style") or ""]))


def _is_painted(box: _Box, css: str) -> bool:
    is_painted = "background" in css or box.element.tag == "img"
    return is_painted and not _UNCERTAIN.search(without_shift(css))


def _boxes(body: Element, selectors: str) -> Iterator[_Box]:
    for selector in _SELECTOR.findall(selectors):
        pseudo = _PSEUDO_ELEMENT.search(selector)
        for element in selected(body, selector[: pseudo.start()] if pseudo else selector):
            yield _Box(element, pseudo[1] if pseudo else "")


def _declarations(css: str) -> dict[str, str]:
    """The last of each property, with the shorthands that the cascade lacks written out."""
    parsed = StyleDeclaration.parse(re.sub(r"background ?:", "background-color:", css))
    style = {name: parsed[name] for name in parsed}
    if "url(" in style.get("background-color", ""):
        style["background-image"] = style["background-color"]
    if inset := style.get("inset", "").split():
        offsets = [*inset, inset[1]] if len(inset) == 3 else inset * 4
        style = dict(zip(_SIDES, offsets, strict=False)) | style
    for side, shift in shift_of(css).items():
        if (offset := points(style.get(side, "0"))) is not None:
            style[side] = f"{offset + shift:f}pt"
    return style


def _holders(
    body: Element, rules: Sequence[Rule], own: Mapping[str, list[Element]]
) -> set[Element]:
    found = {x for selector, css in rules if _HOLDS.search(css) for x in selected(body, selector)}
    return found.union(*(elements for css, elements in own.items() if _HOLDS.search(css)))


def _frame(box: _Box, style_of: StyleOf, holders: set[Element]) -> Element | None:
    """The element that its offsets count from. None if either is not shown."""
    frame = None
    for outer in (box.element, *box.element.ancestors):
        if isinstance(outer, Element):
            style = style_of(outer)
            if style["display"] == "none" or outer.matches("[hidden]"):
                return None
            is_around = bool(box.pseudo) or outer != box.element
            if (
                frame is None
                and is_around
                and (style["position"] != "static" or outer.tag == "body" or outer in holders)
            ):
                frame = outer
    return frame


def _fills(style: Mapping[str, str], start: str, end: str, size: str) -> bool:
    if style.get(f"max-{size}", "none") not in ("none", "100%"):
        return False
    before, after = (points(style.get(side, "")) for side in (start, end))
    if style.get(size, "auto") == "auto":
        return before is not None and after is not None and max(before, after) <= 0
    return style[size] == "100%" and (before == 0 or (before is None and after == 0))


def _is_blank(box: _Box, style: Mapping[str, str]) -> bool:
    """One with words of its own is, as a rule, a badge, a tip or a menu."""
    return not has_words(style["content"] if box.pseudo else box.element.text)


def _is_a_patch(style: Mapping[str, str]) -> bool:
    """A strip of a set size at a set place, away from the corner that badges and bars keep to."""
    left, top, width, height = (
        points(style.get(x, "")) for x in ("left", "top", "width", "height")
    )
    if left is None or top is None or width is None or height is None:
        return False
    return (
        min(left, top) >= 0
        and max(left, top) > 0
        and width >= 2 * height
        and may_cover(width, height)
    )


def _may_lie_on_words(style: Mapping[str, str], frame: ComputedStyle) -> bool:
    """Whether it is as large as a word, within its frame, and not in room that is left for it."""
    for sides, size, least in (
        (("left", "right"), "width", WORD_WIDTH),
        (("top", "bottom"), "height", LETTER_HEIGHT),
    ):
        length = points(style.get(size, ""))
        is_stretched = style.get(size, "").endswith("%") or (
            size not in style and all(side in style for side in sides)
        )
        if not (is_stretched or (length or 0) >= least):
            return False
        for side in sides:
            offset, room = points(style.get(side, "")), frame[f"padding-{side}"]
            if style.get(side) == "100%" or (room.endswith("%") and points(room) != 0):
                return False
            if offset is not None and length and offset + length / 2 <= (points(room) or 0):
                return False
    return True


def _is_drawn_back(box: Element, style: Mapping[str, str], style_of: StyleOf) -> bool:
    """Whether a box in the flow is as large as a word, and moved onto the words before it."""
    before = next((x for x in islice(box.previous_siblings, _FARTHEST) if x.text.strip()), None)
    if before is None:
        return False
    width, height = points(style.get("width", "")), points(style.get("height", "")) or 0
    up, left = (
        -sum(points(style.get(name, "")) or 0 for name in (side, f"margin-{side}"))
        for side in ("top", "left")
    )
    if isinstance(before, Element):
        up -= sum(points(style_of(before)[x]) or 0 for x in ("padding-bottom", "margin-bottom"))
    return may_cover(width, height) and (up >= LETTER_HEIGHT or left >= WORD_WIDTH)


def _layers(frame: Element, style_of: StyleOf) -> _Layers:
    layers = _Layers([], {frame: 0})
    for node in frame.descendants:
        if isinstance(node, Element):
            layers.places[node] = len(layers.words)
        elif isinstance(node, Text) and _is_text_of_the_page(node):
            layers.words.append(_placed(node, len(layers.words), frame, style_of))
    return layers


def _is_text_of_the_page(text: Text) -> bool:
    owner = text.parent if has_words(text.data) else None
    return owner is not None and not owner.closest("script, style, nav, button, [hidden]")


def _placed(text: Text, place: int, frame: Element, style_of: StyleOf) -> _Words:
    """The outermost element that is positioned decides."""
    for outer in reversed(list(takewhile(lambda x: x != frame, text.ancestors))):
        style = style_of(outer) if isinstance(outer, Element) else None
        if style and (style["position"] != "static" or style["z-index"] != "auto"):
            top = points(style["top"])
            top = None if style["position"] != "absolute" else math.inf if top is None else top
            return _Words(text, (_level(style["z-index"]), place), top)
    return _Words(text, (-math.inf, place), None)


def _cover(box: _Box, style: Mapping[str, str], layers: _Layers) -> _Cover:
    own = sum(map(has_words, box.element.strings)) if box.pseudo == "after" else 0
    return _Cover(box, (_level(style.get("z-index", "")), layers.places[box.element] + own))


def _is_over_a_line(box: _Box, style: Mapping[str, str], layers: _Layers) -> bool:
    """Words in the flow may be at any height."""
    cover = _cover(box, style, layers)
    top, height = (points(style.get(name, "")) or 0 for name in ("top", "height"))
    return any(
        (x.top is None or 0 <= x.top + LETTER_HEIGHT - top <= height) and cover.is_over(x)
        for x in layers.near(cover)
    )


def _level(z_index: str) -> int:
    return int(z_index) if re.fullmatch(r"-?\d{1,10}", z_index) else 0
