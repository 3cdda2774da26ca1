"""What a page's own style sheets and style attributes hide, strike out or raise."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from turbohtml import Document, Element, Text
from turbohtml.cssom import ComputedStyle, StyleDeclaration, StyleSheet, computed_style

from topicalign.documents.formats.colours import BLACK, WHITE, Colour, are_alike, from_hexadecimal
from topicalign.documents.formats.html.styles import look_of

# The cascade passes over at-rules, so those that hold on a wide screen are unwrapped.
_ON_A_SCREEN = re.compile(
    r"@(?:media(?![^{]*(?:max-|print|speech|prefers|forced|portrait|\bnot\b|width ?<))"
    r"|layer|supports)[^{};]*+\{((?:[^{}]++\{[^{}]*+\})*+)\s*\}"
)
_SHORTHAND = re.compile(r"(?<![\w-])background\s*:")  # which the cascade does not expand
_NOTHING = r"(?:0|0?\.0++)(?:p[xt]|r?em|%)?"
_TINY = re.compile(rf"{_NOTHING}|(?:1|0?\.\d+)p[xt]")
_FAR_OFF = re.compile(r"-(?:\d{4,}|999)(?:px|r?em)")
_MAY_HIDE = re.compile(
    rf"display: ?none|visibility: ?(?:hidden|collapse)|-(?:\d{{4,}}|999)(?:px|r?em)"
    rf"|(?:opacity|height|width): ?{_NOTHING}(?![\w.%])|font-size: ?(?:{_TINY.pattern})(?![\w.%])"
)
_NOT_DISPLAYED = re.compile(r"display: ?none(?!.*display)", re.IGNORECASE)
_MARKS = re.compile(r"line-through|vertical-align: ?super")
_MOVES = re.compile(r"transition|animation|transform")
_INK = re.compile(r"(?<![\w-])color: ?([^;!]++)")
_GROUND = re.compile(r"background(?:-color)?: ?([^;!]++)")
_RGB = re.compile(r"rgba?\( ?(\d+)[, ]+(\d+)[, ]+(\d+) ?(?:[,/] ?([\d.]+) ?)?\)")
_NAMES = {
    "white": WHITE, "black": BLACK, "canvastext": BLACK, "red": (255, 0, 0), "blue": (0, 0, 255),
    "yellow": (255, 255, 0), "green": (0, 128, 0), "gray": (128, 128, 128), "grey": (128, 128, 128),
    "navy": (0, 0, 128), "silver": (192, 192, 192), "snow": (255, 250, 250),
    "whitesmoke": (245, 245, 245), "ghostwhite": (248, 248, 255), "ivory": (255, 255, 240),
}  # fmt: skip
# These mean the same in the common frameworks, unless another class shows it on a wide screen.
_HIDING_CLASSES = {"hidden", "hide", "is-hidden", "d-none", "invisible"}
_SHOWN_AGAIN = re.compile(
    r"\b(?:sm|md|lg|\d?x+l)[:-](?:block|flex|inline|grid|table|contents|visible)"
)
_CLASS = re.compile(r"\.([\w-]+)")
_MAY_BE_PAINTED = "header, footer, nav, a, button, th, " + ", ".join(
    f"[class*={name} i]" for name in ("bg", "background", "dark", "hero", "banner", "cover", "btn")
)
_CLEAR = re.compile(r"transparent|none|rgba\(.*[,/] ?0(?:\.0+)? ?\)|#(?:\w{6}00|\w{3}0)")


def apply_styles(page: Document, body: Element) -> tuple[bool, list[str]]:
    """Turn styles into tags and `hidden`. Take out invisible words, and say if there were any.

    Give also the words that are invisible unless a sheet at another address colours the paper.
    """
    for font in body.select("font[color]"):
        font.attrs["style"] = f"color:{font.attr('color')};{font.attr('style') or ''}"
    rules = list(_rules(page))
    styled: dict[str, list[Element]] = defaultdict(list)
    for element in (body, *body.select("[style]")):
        styled[element.attr("style") or ""].append(element)
    styles = {style.lower() for style in styled} | {style for _, style in rules}
    grounds = [ground for style in styles for ground in _GROUND.findall(style)]
    grounds += {element.attr("bgcolor") or "" for element in page.select("[bgcolor]")}
    suspect = _suspect_styles(styles, {WHITE, *filter(None, map(_colour, set(grounds)))})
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
    paper = None if page.select_one("link[rel=stylesheet]") else WHITE
    unseen: list[Text] = []
    white: list[str] = []
    seen: set[Element] = set()
    with suppress(ValueError, RecursionError):  # selectors that are too costly to match
        for element, style in doubted:
            if _is_hidden(computed_style(element), may_fade_in=bool(_MOVES.search(style))):
                hidden.append(element)
            elif element not in seen:
                owners = [x for x in (element, *element.select("*")) if x not in seen]
                seen.update(owners)
                unseen += [text for owner in owners for text in _unseen_texts(owner, paper)]
                if paper is None:
                    plain = (owner for owner in owners if not owner.closest(_MAY_BE_PAINTED))
                    white += [text.data for x in plain for text in _unseen_texts(x, WHITE)]
        if paper is None:
            hidden += _hidden_by_convention(body, [selector for selector, _ in rules])
    for element, look in marked:
        if look.is_struck and element != body:
            element.tag = "s"
        elif element.tag in ("span", "font", "a"):
            element.tag = "sup"
    for element in hidden:
        element.attrs["hidden"] = ""
    has_words = any(character.isalnum() for text in unseen for character in text.data)
    for text in unseen:
        text.replace_with(Text(" "))
    return has_words, white


def _hidden_by_convention(body: Element, selectors: list[str]) -> Iterator[Element]:
    """For sheets that are not at hand. The page's own rules for a class come first."""
    own = set(_CLASS.findall(" ".join(selectors)))
    if names := sorted(_HIDING_CLASSES - own):
        for element in body.select(", ".join(f".{name}" for name in names)):
            if not (_SHOWN_AGAIN.search(element.attr("class") or "") or element.attr("style")):
                yield element


def _rules(page: Document) -> Iterator[tuple[str, str]]:
    for sheet in page.select("style"):
        if sheet.attr("media") == "print" or sheet.closest("noscript, template"):
            sheet.extract()
            continue
        css = _SHORTHAND.sub("background-color:", _ON_A_SCREEN.sub(r"\1", sheet.text))
        sheet.set_text(css)
        yield from ((rule.selector_text, rule.style.text.lower()) for rule in StyleSheet(css).rules)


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

    return {style for style in styles if _MAY_HIDE.search(style) or may_conceal(style)}


def _is_hidden(style: ComputedStyle, *, may_fade_in: bool) -> bool:
    def is_nothing(*names: str) -> bool:
        return any(re.fullmatch(_NOTHING, style[name]) for name in names)

    offsets = ["text-indent", "margin-left", *["left", "top"] * (style["position"] != "static")]
    return (
        style["display"].lower() == "none"
        or any(_FAR_OFF.fullmatch(style[name]) for name in offsets)
        or (is_nothing("opacity") and not may_fade_in)
        or (style["overflow-y"] == "hidden" and is_nothing("height", "max-height", "width"))
    )


def _unseen_texts(element: Element, paper: Colour | None) -> list[Text]:
    """The element's own words, if what it inherits or sets makes them invisible."""
    texts = [node for node in element if isinstance(node, Text) and node.data.strip()]
    if not texts or element.tag in ("script", "style"):
        return []
    style = computed_style(element)
    if style["visibility"].lower() in ("hidden", "collapse") or _TINY.fullmatch(style["font-size"]):
        return texts
    ink, ground = style["color"].lower(), _behind(element, paper)
    if ground is None:
        return []
    return (
        texts if _CLEAR.fullmatch(ink) or ((own := _colour(ink)) and are_alike(own, ground)) else []
    )


def _behind(element: Element, paper: Colour | None) -> Colour | None:
    """None where it is not known, as on a picture."""
    for box in (element, *element.ancestors):
        if not isinstance(box, Element):
            break
        style, own = computed_style(box), StyleDeclaration.parse(box.attr("style") or "")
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
    value = value.strip().lower()
    if rgb := _RGB.fullmatch(value):
        return (int(rgb[1]), int(rgb[2]), int(rgb[3])) if rgb[4] in (None, "1") else None
    digits = value.removeprefix("#")
    doubled = "".join(digit * 2 for digit in digits) if len(digits) == len("fff") else digits
    return _NAMES.get(value) or from_hexadecimal(doubled)
