"""What a page's own style sheets and style attributes hide, strike out or raise."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain

from tinycss2.color4 import Color, parse_color
from turbohtml import Document, Element, Text
from turbohtml.cssom import ComputedStyle, StyleDeclaration, StyleSheet, computed_style

from topicalign.documents.formats.colours import (
    BLACK,
    WHITE,
    Colour,
    Unseen,
    are_alike,
    from_hexadecimal,
    shows_on,
)
from topicalign.documents.formats.html.sheets import Sheets
from topicalign.documents.formats.html.styles import look_of

_StyleOf = Callable[[Element], ComputedStyle]

_NOTHING = r"(?:0|0?\.0++)(?:p[xt]|r?em|%)?"
_TINY = re.compile(rf"{_NOTHING}|(?:1|0?\.\d+)p[xt]")
_FAR_OFF = re.compile(r"-(?:\d{4,}|999)(?:px|r?em)")
# A search is fast only if its pattern opens with a plain character.
_MAY_HIDE = re.compile(
    rf":(?:(?<=display:) ?none|(?<=visibility:) ?(?:hidden|collapse)| ?{_FAR_OFF.pattern}"
    rf"|(?:(?<=opacity:)|(?<=height:)|(?<=width:)) ?{_NOTHING}(?![\w.%])"
    rf"|(?<=font-size:) ?(?:{_TINY.pattern})(?![\w.%]))"
)
# The cascade does not know these properties, so a rule that has one is taken at its word.
_CLIPPED = re.compile(
    r":(?:(?<=clip:) ?rect\((?:[01](?:px)?[, ]*){4}\)"
    r"|(?<=clip-path:) ?(?:inset\((?:50|100)%\)|circle\(0\w*\))"
    r"|(?<=content-visibility:) ?hidden|(?<=font:) ?0(?:px)?[/ ]"
    r"|(?<=transform:) ?scale[xy]?\(0(?:, ?0)?\)(?!.*(?:transition|animation)))"
)
_NOT_DISPLAYED = re.compile(r"display: ?none(?!.*display)", re.IGNORECASE)
_MARKS = re.compile(r"line-through|vertical-align: ?super")
_MOVES = re.compile(r"transition|animation|transform")
_INK = re.compile(r"color(?<![\w-]color): ?([^;!]++)")
_GROUND = re.compile(r"background(?:-color)?: ?([^;!]++)")
# These mean the same in the common frameworks, unless another class shows it on a wide screen.
_HIDING_CLASSES = {"hidden", "hide", "is-hidden", "d-none", "invisible"}
_SHOWN_AGAIN = re.compile(
    r"\b(?:sm|md|lg|\d?x+l)[:-](?:block|flex|inline|grid|table|contents|visible)"
)
_LONGEST_COLOUR = 60  # characters
_NAME = re.compile(r"[.#]([\w-]+)")  # of a class, or an id
_CLEAR = re.compile(r"transparent|none|rgba\(.*[,/] ?0(?:\.0+)? ?\)|#(?:\w{6}00|\w{3}0)")


def apply_styles(page: Document, body: Element, sheets: Sheets, unseen: Unseen) -> None:
    """Turn styles into tags and `hidden`, and take out invisible words."""
    rules = _rules_in_use(page, sheets.css)
    css = "".join(f"{selector}{{{style}}}" for selector, style in rules)
    body.insert_before(Element("style", None, [Text(css)]))  # where the cascade looks
    grounds = set()
    for element in page.select("[bgcolor], font[color]"):
        if element.tag == "font" and (colour := element.attr("color")):
            element.attrs["style"] = f"color:{colour};{element.attr('style') or ''}"
        grounds.add(element.attr("bgcolor") or "")
    styled: dict[str, list[Element]] = defaultdict(list)
    for element in page.select("[style]"):
        styled[element.attr("style") or ""].append(element)
    styles = {style.lower() for style in styled} | {style for _, style in rules}
    grounds.update(ground for style in styles for ground in _GROUND.findall(style))
    suspect = _suspect_styles(styles, {WHITE, *filter(None, map(_colour, grounds))})
    doubted, hidden, marked = [], [], []
    for style, elements in styled.items():
        if (look := look_of(style)).is_struck or look.is_raised:
            marked += [(element, look) for element in elements]
        if _NOT_DISPLAYED.search(style):  # which no style sheet overrules, as a rule
            hidden += elements
        elif style.lower() in suspect:
            doubted += [(element, style.lower()) for element in elements]
    for selector, style in rules:
        if style in suspect:
            doubted += [(element, style) for element in _selected(body, selector)]
        if mark := _MARKS.search(style):
            marked += [(element, look_of(mark[0])) for element in _selected(body, selector)]
    invisible: dict[Element, list[Text]] = {}
    style_of = cache(computed_style)
    try:
        for element, style in filter(_may_matter, doubted):
            if _is_hidden(style_of(element), style):
                hidden.append(element)
            elif element not in invisible:
                owners = (x for x in (element, *element.select("*")) if x not in invisible)
                invisible |= {x: _invisible_texts(x, style_of, sheets, unseen) for x in owners}
    except (ValueError, RecursionError):  # selectors that are too costly to match
        sheets.missing = sheets.missing or "within the page"
    if sheets.missing:
        hidden += _hidden_by_convention(body, [selector for selector, _ in rules])
    for element, look in marked:
        if look.is_struck and element.tag not in ("html", "body"):
            element.tag = "s"
        elif element.tag in ("span", "font", "a"):
            element.tag = "sup"
    for element in hidden:
        element.attrs["hidden"] = ""
    for text in chain(*invisible.values()):
        text.replace_with(Text(" "))


def _may_matter(doubt: tuple[Element, str]) -> bool:
    element, _ = doubt
    has_text = element.text.strip() or element.tag == "input" or element.select_one("input")
    return bool(has_text) and not element.closest("nav")


def _rules_in_use(page: Document, css: str) -> list[tuple[str, str]]:
    """Most of a site's rules are for classes that a page lacks, and would slow the cascade."""
    if not (rules := StyleSheet(css).rules):
        return []
    named = {f"{x.attr('class')} {x.attr('id')}" for x in page.select("[class], [id]")}
    names = {"", *" ".join(named).lower().split()}

    def is_used(selectors: str) -> bool:
        if "(" in selectors or "[" in selectors or "\\" in selectors:
            return True
        return any(names.issuperset(_NAME.findall(x)) for x in selectors.lower().split(","))

    return [(x.selector_text, x.style.text.lower()) for x in rules if is_used(x.selector_text)]


def _hidden_by_convention(body: Element, selectors: list[str]) -> Iterator[Element]:
    """For sheets that are not at hand. The page's own rules for a class come first."""
    own = set(_NAME.findall(" ".join(selectors)))
    if names := sorted(_HIDING_CLASSES - own):
        for element in body.select(", ".join(f".{name}" for name in names)):
            if not (_SHOWN_AGAIN.search(element.attr("class") or "") or element.attr("style")):
                yield element


def _selected(body: Element, selector: str) -> list[Element]:
    try:
        return body.select(selector)
    except (ValueError, RecursionError):  # a browser too passes over what it does not know
        return []


def _suspect_styles(styles: set[str], grounds: set[Colour]) -> set[str]:
    """The declarations that may hide something. Asking the cascade about all would be slow."""

    def may_conceal(style: str) -> bool:
        if any(_colour(ground) == BLACK for ground in _GROUND.findall(style)):
            return True
        return any(
            _CLEAR.fullmatch(ink.strip())
            or ((colour := _colour(ink)) and any(are_alike(colour, ground) for ground in grounds))
            for ink in _INK.findall(style)
        )

    return {
        style
        for style in styles
        if _MAY_HIDE.search(style) or _CLIPPED.search(style) or may_conceal(style)
    }


def _is_hidden(style: ComputedStyle, rule: str) -> bool:
    def is_nothing(*names: str) -> bool:
        return any(re.fullmatch(_NOTHING, style[name]) for name in names)

    offsets = ["text-indent", "margin-left", *["left", "top"] * (style["position"] != "static")]
    return (
        style["display"].lower() == "none"
        or bool(_CLIPPED.search(rule))
        or any(_FAR_OFF.fullmatch(style[name]) for name in offsets)
        or (is_nothing("opacity") and not _MOVES.search(rule))
        or (style["overflow-y"] == "hidden" and is_nothing("height", "max-height", "width"))
    )


def _invisible_texts(
    element: Element, style_of: _StyleOf, sheets: Sheets, unseen: Unseen
) -> list[Text]:
    texts = [node for node in element if isinstance(node, Text) and node.data.strip()]
    if not texts or element.tag in ("script", "style"):
        return []
    shows = _shows(element, style_of, None if sheets.missing else WHITE)
    if shows is None and sheets.missing:  # which has a warning of its own
        return []
    return [text for text in texts if unseen.hides(text.data, shows)]


def _shows(element: Element, style_of: _StyleOf, paper: Colour | None) -> bool | None:
    """Whether its own words can be seen, by what it inherits or sets."""
    style = style_of(element)
    if style["visibility"].lower() in ("hidden", "collapse") or _TINY.fullmatch(style["font-size"]):
        return False
    ground = _behind(element, style_of, paper)
    if _CLEAR.fullmatch(style["color"].lower()):
        return None if ground is None else False  # a gradient may be cut to the letters
    return shows_on(_colour(style["color"]), ground)


def _behind(element: Element, style_of: _StyleOf, paper: Colour | None) -> Colour | None:
    """None where it is not known, as on a picture."""
    for box in (element, *element.ancestors):
        if not isinstance(box, Element):
            break
        style, own = style_of(box), StyleDeclaration.parse(box.attr("style") or "")
        ground = own["background"] if "background" in own else style["background-color"]
        ground = (box.attr("bgcolor") or ground) if ground == "transparent" else ground
        if style["background-image"] != "none" or box.attr("background"):
            return None
        if not _CLEAR.fullmatch(ground):
            return _colour(ground)
        if style["position"] in ("absolute", "fixed"):
            return None
    return paper


@lru_cache(maxsize=1024)
def _colour(value: str) -> Colour | None:
    """None for what is not opaque, or not plain red, green and blue."""
    value = value.strip().lower()
    if colour := BLACK if value == "canvastext" else from_hexadecimal(value.removeprefix("#")):
        return colour
    found = parse_color(value) if len(value) < _LONGEST_COLOUR else None
    if not isinstance(found, Color) or found.alpha < 1 or found.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (round(255 * min(x or 0, 1)) for x in found.to("srgb").coordinates)
    return red, green, blue
