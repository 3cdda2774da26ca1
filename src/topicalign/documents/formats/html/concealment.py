"""Which styles hide an element, or leave its words too faint or small to see."""

import re
from collections.abc import Iterable, Iterator

from turbohtml import Element, Text
from turbohtml.cssom import ComputedStyle

from topicalign.documents.formats.colours import (
    BLACK,
    WHITE,
    Colour,
    Unseen,
    are_alike,
    shows_on,
)
from topicalign.documents.formats.html.paint import (
    CLEAR,
    FAINT,
    Behind,
    StyleOf,
    colour_of,
    ground_colour,
)
from topicalign.documents.formats.html.sheets import (
    Sheets,
    names_in,
)

_NOTHING = r"(?:0|0?\.0++)(?:p[xt]|r?em|%)?"
_TINY = re.compile(rf"{_NOTHING}|(?:1|0?\.\d+)p[xt]|0?\.(?:0\d*|10*)r?em|\d%")
_NARROW = rf"{_NOTHING}|1px"
_FAR_OFF = re.compile(r"-(?:(?:\d{4,}|999)p[xt]|\d{3,}(?:r?em|v[wh]|in|cm))")
# A search is fast only if its pattern opens with a plain character.
_MAY_HIDE = re.compile(
    rf":(?:(?<=display:) ?none|(?<=visibility:) ?(?:hidden|collapse)| ?{_FAR_OFF.pattern}"
    r"|(?<=fill-color:) ?transparent"
    rf"|(?:(?<=opacity:) ?(?:{FAINT})|(?:(?<=height:)|(?<=width:))(?<!line-height:)"
    rf"(?<!border-width:) ?(?:{_NARROW})|(?<=font-size:) ?(?:{_TINY.pattern}))(?![\w.%]))"
)
# The cascade does not know these properties, so a rule that has one is taken at its word.
_CLIPPED = re.compile(
    r":(?:(?<=clip:) ?rect\((?:[01](?:px)?[, ]*){4}\)"
    r"|(?<=clip-path:) ?(?:inset\((?:50|100)%\)|circle\(0\w*\))"
    r"|(?<=content-visibility:) ?hidden|(?<=font:) ?0(?:px)?[/ ]"
    r"|(?:(?<=transform:) ?(?:scale[xy]?\(0(?:, ?0)?\)|translate\w*\((?:0\w*, ?)?-(?:\d{5}|9999))"
    r"|(?<=scale:) ?0(?![\w.])|(?<=filter:) ?opacity\(0%?\))(?!.*(?:transition|animation)))"
)
_UNFILLED = re.compile(r"text-fill-color: ?transparent")
_DRAWN_OTHERWISE = re.compile(r"background|stroke|shadow")
_MOVES = re.compile(r"transition|animation|transform")
_INK = re.compile(r"color(?<![\w-]color): ?([^;!]++)")
_GROUND = re.compile(r"background(?:-color)?: ?([^;!]++)")
# These mean the same in the common frameworks, unless another class shows it on a wide screen.
_HIDING_CLASSES = {"hidden", "hide", "is-hidden", "d-none", "invisible"}
_SHOWN_AGAIN = re.compile(
    r"\b(?:sm|md|lg|\d?x+l)[:-](?:block|flex|inline|grid|table|contents|visible)"
)


def concealed(
    doubted: Iterable[tuple[Element, str]],
    hidden: list[Element],
    style_of: StyleOf,
    behind: Behind,
    sheets: Sheets,
    unseen: Unseen,
) -> Iterator[Text]:
    """The words that cannot be seen. An element that is hidden whole is added to `hidden`."""
    gone, seen = set(hidden), set()
    for element, style in doubted:
        if element in gone or not _may_matter(element):
            continue
        if _CLIPPED.search(style) or _is_hidden(element, style_of(element), style):
            hidden.append(element)
            gone.add(element)
        elif element not in seen:
            for owner in [x for x in (element, *element.select("*")) if x not in seen]:
                seen.add(owner)
                yield from _invisible_texts(owner, style_of, behind, sheets, unseen)


def _may_matter(element: Element) -> bool:
    has_text = element.text.strip() or element.tag == "input" or element.select_one("input")
    return bool(has_text) and not element.closest("nav")


def hidden_by_convention(body: Element, selectors: list[str]) -> Iterator[Element]:
    """For sheets that are not at hand. The page's own rules for a class come first."""
    own = set(names_in(" ".join(selectors)))
    if names := sorted(_HIDING_CLASSES - own):
        for element in body.select(", ".join(f".{name}" for name in names)):
            if not (_SHOWN_AGAIN.search(element.attr("class") or "") or element.attr("style")):
                yield element


def suspect_styles(styles: set[str], paper: Colour) -> set[str]:
    """Those that may hide something. Asking the cascade about all would be slow."""
    declarations = set(";".join(styles).split(";"))  # many styles are made of few
    inks = {BLACK, *filter(None, map(colour_of, _INK.findall(";".join(declarations))))}

    def may_conceal(declaration: str) -> bool:
        """Of an ink and a ground that are alike, the rarer is suspect: never the paper."""
        if ground := _GROUND.search(declaration):
            colour = ground_colour(ground[1])
            is_like_ink = colour and colour != paper and any(are_alike(colour, x) for x in inks)
            return bool(is_like_ink) or ground[1] == "currentcolor"
        if not (ink := _INK.search(declaration)):
            return False
        colour = colour_of(ink[1])
        is_like_paper = colour and (are_alike(colour, paper) or are_alike(colour, WHITE))
        return bool(is_like_paper or CLEAR.fullmatch(ink[1].strip()))

    suspect = {
        x for x in declarations if _MAY_HIDE.search(x) or _CLIPPED.search(x) or may_conceal(x)
    }
    return (
        {style for style in styles if not suspect.isdisjoint(style.split(";"))}
        if suspect
        else set()
    )


def _is_hidden(element: Element, style: ComputedStyle, rule: str) -> bool:
    sizes = ("height", "max-height", "width", "max-width")
    is_shut = style["overflow-y"] in ("hidden", "clip") and element.tag not in ("td", "th", "tr")
    offsets = ["text-indent", "margin-left", *["left", "top"] * (style["position"] != "static")]
    return (
        style["display"].lower() == "none"
        or any(_FAR_OFF.fullmatch(style[name]) for name in offsets)
        or (bool(re.fullmatch(FAINT, style["opacity"])) and not _MOVES.search(rule))
        or (is_shut and any(re.fullmatch(_NARROW, style[size]) for size in sizes))
        or (bool(_UNFILLED.search(rule)) and not _DRAWN_OTHERWISE.search(rule))
    )


def _invisible_texts(
    element: Element, style_of: StyleOf, behind: Behind, sheets: Sheets, unseen: Unseen
) -> list[Text]:
    texts = [node for node in element if isinstance(node, Text) and node.data.strip()]
    if not texts or element.tag in ("script", "style"):
        return []
    shows = _shows(style_of(element), behind(element))
    if shows is None and sheets.missing:  # which has a warning of its own
        return []
    return [text for text in texts if unseen.hides(text.data, shows)]


def _shows(style: ComputedStyle, ground: Colour | None) -> bool | None:
    """Whether an element's own words can be seen, by what it inherits or sets."""
    if style["visibility"].lower() in ("hidden", "collapse") or _TINY.fullmatch(style["font-size"]):
        return False
    if CLEAR.fullmatch(style["color"].lower()):
        return None if ground is None else False  # a gradient may be cut to the letters
    return shows_on(colour_of(style["color"]), ground)
