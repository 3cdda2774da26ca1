"""Word's text that is there but cannot be seen: tiny, transparent, or like its background."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.colours import (
    BLACK,
    WHITE,
    Colour,
    Unseen,
    are_alike,
    from_hexadecimal,
    shows_on,
)
from topicalign.documents.formats.geometry import EMUS_PER_POINT, may_cover, points
from topicalign.documents.formats.word.package import VALUE, W, value_of
from topicalign.documents.formats.word.styles import Styles

_RUN, _COLOUR, _SHADING, _MARKER = (W + name for name in ("r", "color", "shd", "highlight"))
_SIZE, _FILL = f"{W}sz", "{http://schemas.microsoft.com/office/word/2010/wordml}textFill"
_SETTINGS = (_COLOUR, _SHADING, _MARKER, _SIZE, _FILL)
_STYLE_OF = {_RUN: "rStyle", f"{W}p": "pStyle", f"{W}tbl": "tblStyle"}
_STYLE_TAGS = [W + name for name in _STYLE_OF.values()]
_MARKERS = {
    "black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF",
    "yellow": "FFFF00", "cyan": "00FFFF", "magenta": "FF00FF", "darkRed": "800000",
    "darkGreen": "008000", "darkBlue": "000080", "darkYellow": "808000", "darkCyan": "008080",
    "darkMagenta": "800080", "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_TINY = ("0", "1", "2")  # half points
_VML = "{urn:schemas-microsoft-com:vml}"  # the older kind of drawing
_OLD_SHAPES = [_VML + name for name in ("rect", "roundrect", "oval", "shape", "image")]
_OLD_SIZE = re.compile(r"(?<![\w-])(width|height): ?([\w.]+)")
_LINE = re.compile("line|arc$|Connector|Brace|Bracket")  # among the names of outlines
_REACH_OF_A_SHAPE = 20  # paragraphs from the one that it is anchored in


def remove_concealed(root: Element, styles: Styles, unseen: Unseen) -> None:
    background = root.getroottree().find(f"{W}background")
    paper = from_hexadecimal(None if background is None else background.get(f"{W}color")) or WHITE
    if not _may_conceal(root, styles, paper):
        return
    for run in list(root.iter(_RUN)):
        text = "".join(part.text or "" for part in run.iterchildren(f"{W}t"))
        if text.strip() and unseen.hides(text, _shows(run, styles, paper)):
            for part in run.iterchildren(f"{W}t"):
                part.text = " "


def has_cover(root: Element) -> bool:
    """A picture or a filled shape in front of the text, which does not flow round it.

    Ask before text boxes are moved out of their shapes.
    """
    shapes = root.iter("{*}anchor", *_OLD_SHAPES)
    is_found = any(_is_old_cover(x) if x.tag in _OLD_SHAPES else _is_cover(x) for x in shapes)
    return is_found and any(text.text for text in root.iter(f"{W}t"))


def _is_cover(anchor: Element) -> bool:
    if anchor.get("behindDoc") in ("1", "true") or anchor.find("{*}wrapNone") is None:
        return False
    size = anchor.find("{*}extent")
    sides = ("" if size is None else size.get(name, "") for name in ("cx", "cy"))
    width, height = (float(x) / EMUS_PER_POINT if x.isdecimal() else None for x in sides)
    shapes = anchor.findall(".//{*}wsp/{*}spPr")
    is_picture = not shapes or anchor.find(".//{*}wgp//{*}pic") is not None
    return may_cover(width, height) and (is_picture or any(map(_is_filled, shapes)))


def _is_filled(shape: Element) -> bool:
    is_line = any(_LINE.search(x.get("prst", "")) for x in shape.iterfind("{*}prstGeom"))
    is_clear = shape.find("{*}solidFill/*/{*}alpha[@val='0']") is not None
    return not (is_line or is_clear) and shape.find("{*}noFill") is None


def _is_old_cover(shape: Element) -> bool:
    whole = [shape, *shape.iterancestors(f"{_VML}group")][-1]
    style, wrap = whole.get("style", ""), whole.find("{*}wrap")
    size = dict(_OLD_SIZE.findall(style))
    is_line = any(str(name).endswith("connectortype") for name in shape.attrib)
    is_filled = shape.get("filled") not in ("f", "false") and not is_line
    return (
        "position:absolute" in style
        and "z-index:-" not in style
        and (wrap is None or wrap.get("type") in (None, "none"))
        and next(shape.iterancestors("{*}Fallback"), None) is None
        and (is_filled or shape.find("{*}imagedata") is not None)
        and may_cover(points(size.get("width", "")), points(size.get("height", "")))
    )


def _may_conceal(root: Element, styles: Styles, paper: Colour) -> bool:
    """Whether any ink is like any ground. In most files none is, and no run need be looked at."""
    found: dict[object, set[tuple[tuple[str, str], ...]]] = defaultdict(set)
    for setting in root.iter(*_SETTINGS, *_STYLE_TAGS):
        found[setting.tag].add(tuple(setting.items()))
    used = {dict(style).get(VALUE) for tag in _STYLE_TAGS for style in found[tag]}
    for style in (style for id in (*used, styles.default) for style in styles.ancestry(id)):
        for setting in style.iter(_SETTINGS):
            found[setting.tag].add(tuple(setting.items()))
    inks = (from_hexadecimal(dict(colour).get(VALUE)) for colour in found[_COLOUR])
    grounds = {paper, *(_ground(tag, dict(x)) for tag in (_SHADING, _MARKER) for x in found[tag])}
    return bool(found[_SIZE] or found[_FILL]) or any(
        ink and ground and are_alike(ink, ground) for ink in (BLACK, *inks) for ground in grounds
    )


def _shows(run: Element, styles: Styles, paper: Colour) -> bool | None:
    def setting(tag: str) -> Element | None:
        found = (owner.find(f"{W}rPr/{tag}") for owner in _with_styles(run, styles))
        return next((element for element in found if element is not None), None)

    size, fill, colour, marker = map(setting, (_SIZE, _FILL, _COLOUR, _MARKER))
    if size is not None and size.get(VALUE) in _TINY and size.getparent() in run:
        return False
    if fill is not None and _is_transparent(fill):
        return False
    ink = None if colour is None else from_hexadecimal(colour.get(VALUE))
    if marker is not None and (ground := _ground(_MARKER, marker.attrib)):
        return shows_on(ink or BLACK, ground)
    # With no colour of its own, Word picks one that shows on the shading.
    return ink is None or shows_on(ink, _behind(run, styles, paper))


def _with_styles(run: Element, styles: Styles) -> Iterator[Element]:
    """What may set a run's properties, the strongest first."""
    yield run
    yield from styles.ancestry(value_of(run, "rPr", "rStyle"))
    for paragraph in islice(run.iterancestors(f"{W}p"), 1):
        yield from styles.ancestry(value_of(paragraph, "pPr", "pStyle") or styles.default)


def _behind(run: Element, styles: Styles, paper: Colour) -> Colour | None:
    """None where that is not known: in a text box, on a drawing, or in a table that has a style."""
    for owner in (run, *run.iterancestors()):
        if owner.tag == f"{W}txbxContent":
            return None
        name = str(owner.tag).removeprefix(W) + "Pr"
        id = value_of(owner, name, _STYLE_OF[str(owner.tag)]) if owner.tag in _STYLE_OF else None
        for source in (owner, *styles.ancestry(id)):
            shading = source.find(f"{W}{name}/{_SHADING}")
            if shading is not None and (ground := _ground(_SHADING, shading.attrib)):
                return ground
            if (
                name == "tblPr"
                and source is not owner
                and source.find(f".//{_SHADING}") is not None
            ):
                return None
        if owner.tag in (f"{W}p", f"{W}tbl") and _may_be_on_a_shape(owner):
            return None
    return paper


def _may_be_on_a_shape(block: Element) -> bool:
    before = islice(block.itersiblings(preceding=True), _REACH_OF_A_SHAPE)
    near = chain([block], before, islice(block.itersiblings(), _REACH_OF_A_SHAPE))
    shapes = (shape for other in near for shape in other.iter("{*}anchor", "{*}shape", "{*}rect"))
    return any(
        x.get("behindDoc") in ("1", "true") or "z-index:-" in x.get("style", "") for x in shapes
    )


def _ground(tag: str, setting: Mapping[str, str]) -> Colour | None:
    if tag == _MARKER:
        return from_hexadecimal(_MARKERS.get(setting.get(VALUE, "")))
    if setting.get(VALUE) == "solid":
        return from_hexadecimal(setting.get(f"{W}color")) or BLACK
    return from_hexadecimal(setting.get(f"{W}fill"))


def _is_transparent(fill: Element) -> bool:
    outline = (
        part for other in fill.itersiblings("{*}textOutline", preceding=True) for part in other
    )
    if any(str(part.tag).endswith("solidFill") for part in outline):
        return False
    is_clear = any("100000" in alpha.values() for alpha in fill.iter("{*}alpha"))
    return is_clear or fill.find("{*}noFill") is not None
