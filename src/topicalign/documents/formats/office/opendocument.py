"""OpenDocument text and slides, without comments, notes and what their styles hide."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from lxml import etree

from topicalign.documents.formats.archives import Archive, Element
from topicalign.documents.formats.colours import Unseen, from_hexadecimal, shows_on
from topicalign.documents.formats.geometry import may_cover, points
from topicalign.documents.formats.office.impress import Slides
from topicalign.documents.formats.office.scenery import Backdrop
from topicalign.documents.formats.office.shown import Shown, attributes
from topicalign.documents.formats.symbol_fonts import in_symbols, is_symbol_font
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import LOCKED, ContentError
from topicalign.documents.structure.furniture import COUNTER
from topicalign.documents.structure.writer import raised

_NOT_ON_THE_PAGE = ("{*}annotation", "{*}notes", "{*}tracked-changes", "{*}ruby-text")
_MARGINS = [
    f"{{*}}{part}{side}" for part in ("header", "footer") for side in ("", "-left", "-first")
]
_KEPT = {"color", "display", "visibility", "text-position", "use-window-font-color"}
_KEPT |= {"fill", "fill-color", "font-size", "font-name", "wrap", "run-through"}
_TINY = re.compile(r"(?:1|0?\.\d+)pt")
_SHAPES = [f"{{*}}{name}" for name in ("custom-shape", "rect", "ellipse", "circle", "caption")]
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_FRAME = f"{_DRAWING}frame"
_MAY_COVER = {
    _DRAWING + name
    for name in ("frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "g")
}
_FLOATING = ("}frame", "}custom-shape")

Look = dict[str, str]  # a style's properties, by their names without a prefix


def as_shown(data: bytes) -> Shown:
    archive = Archive(data)
    if b"encryption-data" in (archive.read("META-INF/manifest.xml") or b""):
        raise ContentError(LOCKED)
    content, common = archive.xml("content.xml"), archive.xml("styles.xml")
    for part in content, common:
        etree.strip_elements(part, *_NOT_ON_THE_PAGE, with_tail=False)
    for preview in content.iterfind(".//{*}frame/{*}table/../{*}image"):
        preview.clear()
    _write_out_fields(content)
    is_text = content.find("{*}body/{*}text") is not None
    pages = (attributes(page) for page in common.iter("{*}page-layout-properties"))
    paper = next(filter(None, (page.get("background-color") for page in pages)), "#ffffff")
    page = {"ground": paper if is_text else ""}
    unseen = Unseen()
    shapes = [] if is_text else list(Slides(archive, content, common).backdrops())
    unseen.has_cover = any(backdrop.is_overlaid for _, backdrop, _ in shapes)
    backdrops = {shape: backdrop for shape, backdrop, _ in shapes}
    _Styles(unseen, common, content, backdrops=backdrops).apply(content, page)
    _set_shapes_apart(content)
    margins = list(common.iter(*_MARGINS))
    styles = _Styles(unseen, common)
    for margin in margins:
        styles.apply(margin, page)
    lines = [line for x in margins if attributes(x).get("display") != "false" for line in _lines(x)]
    masters = _Styles(Unseen(), common, backdrops=backdrops)
    for shape in dict.fromkeys(shape for shape, _, is_masters in shapes if is_masters):
        masters.apply(shape, page)
        lines += _lines(shape)
    return Shown(archive.packed_with({"content.xml": content}), unseen, lines)


def _write_out_fields(content: Element) -> None:
    """A form's controls become their values, and a field that hides its paragraph does so."""
    controls = {
        attributes(control).get("id"): _value(control)
        for form in content.iter("{*}form")
        for control in form.iterchildren("*")
    }
    for field in content.iter("{*}control", "{*}fieldmark", "{*}hidden-paragraph"):
        own = attributes(field)
        if own.get("type", "").endswith("FORMCHECKBOX"):
            is_ticked = any(attributes(setting).get("value") == "true" for setting in field)
            field.tail = ("☒" if is_ticked else "☐") + (field.tail or "")
        elif value := controls.get(own.get("control", "")):
            field.tail = f" {value} {field.tail or ''}"
        elif own.get("is-hidden") == "true":
            for paragraph in islice(field.iterancestors("{*}p", "{*}h"), 1):
                paragraph.set("display", "none")


def _value(control: Element) -> str:
    own = attributes(control)
    if str(control.tag).endswith(("}checkbox", "}radio")):
        is_ticked = own.get("current-state") == "checked" or own.get("current-selected") == "true"
        return f"{'☒' if is_ticked else '☐'} {own.get('label', '')}"
    options = (x for x in map(attributes, control) if x.get("current-selected") == "true")
    chosen = ", ".join(option.get("label", "") for option in options)
    is_secret = "echo-char" in own
    return "" if is_secret else own.get("current-value") or chosen or own.get("label", "")


def _set_shapes_apart(content: Element) -> None:
    """Their paragraphs follow the one that they are anchored in, or they would run into it."""
    for shape in reversed(list(content.iter(*_SHAPES))):
        if (anchor := next(shape.iterancestors("{*}p", "{*}h"), None)) is not None:
            for block in reversed(list(shape.iterchildren("{*}p", "{*}list"))):
                block.tail = None
                anchor.addnext(block)


class _Styles:
    def __init__(
        self, unseen: Unseen, *parts: Element, backdrops: Mapping[Element, Backdrop] = {}
    ) -> None:
        self._unseen, self._backdrops = unseen, backdrops
        styles = (style for part in parts for style in part.iter("{*}style"))
        self._elements = {attributes(style).get("name"): style for style in styles}
        self._looks: dict[str | None, Look] = {}

    def apply(self, element: Element, outer: Look, backdrop: Backdrop | None = None) -> None:
        """Empty what cannot be seen, and raise what is raised."""
        own = attributes(element)
        # What floats may stand on anything, unless it has a fill of its own.
        look = outer | {"ground": ""} if str(element.tag).endswith(_FLOATING) else outer
        look = look | self._look(own.get("style-name"), 0) if own else look
        if backdrop is not None and "default-cell-style-name" in own:  # a row of a slide's table
            look = look | self._look(own["default-cell-style-name"], 0)
        if own.get("display") == "none" or own.get("is-hidden") == "true":
            look = look | {"display": "none"}
        if "anchor-type" in own and element.tag in _MAY_COVER:
            self._unseen.has_cover |= _is_cover(element, self._look(own.get("style-name"), 0))
        if element in self._backdrops:  # which has its fill already
            look, backdrop = look | {"ground": ""}, self._backdrops[element]
        shows = _shows(look, backdrop)
        position = look.get("text-position") or "0"
        is_raised = position[0] in "s123456789" and "sub" not in position
        font = look.get("font-name", "")
        if not shows or is_raised or is_symbol_font(font):
            for node, place in (element, "text"), *((child, "tail") for child in element):
                if (text := getattr(node, place)) and self._unseen.hides(text, shows):
                    setattr(node, place, " ")
                elif text and is_symbol_font(font):
                    setattr(node, place, in_symbols(font, text))
                elif text and is_raised:
                    setattr(node, place, raised(text))
        for child in element.iterchildren("*"):
            self.apply(child, look, backdrop)

    def _look(self, name: str | None, depth: int) -> Look:
        if (style := self._elements.get(name)) is None or depth > DEEPEST_NESTING:
            return {}
        if name not in self._looks:
            look = dict(self._look(attributes(style).get("parent-style-name"), depth + 1))
            for properties in map(attributes, style):
                if "color" in properties:  # a fill has an opacity too
                    look |= {"use-window-font-color": "", "opacity": properties.get("opacity", "")}
                look |= {key: properties[key] for key in properties.keys() & _KEPT}
                if (ground := properties.get("background-color", "transparent")) != "transparent":
                    look["ground"] = ground
                elif (fill := look.get("fill", "none")) != "none":
                    look["ground"] = look.get("fill-color", "") if fill == "solid" else ""
                elif "fill" in properties:
                    look.pop("ground", None)
            self._looks[name] = look
        return self._looks[name]


def _shows(look: Look, backdrop: Backdrop | None) -> bool | None:
    if look.get("display") == "none" or look.get("visibility") == "hidden":
        return False
    if look.get("opacity") == "0%" or _TINY.fullmatch(look.get("font-size", "")):
        return False
    ink, ground = (from_hexadecimal(look.get(key, "")[1:]) for key in ("color", "ground"))
    ink = None if look.get("use-window-font-color") == "true" else ink
    if backdrop is None:
        return shows_on(ink, ground)
    return (backdrop.on(ground) if ground else backdrop).shows(ink)


def _is_cover(shape: Element, look: Look) -> bool:
    """A picture or a filled shape in front of the text, which does not flow round it."""
    own, is_picture = attributes(shape), shape.find("{*}image") is not None
    is_over = own["anchor-type"] != "as-char" and look.get("wrap", "run-through") == "run-through"
    is_filled = (
        "ground" in look or look.get("fill", "none" if shape.tag == _FRAME else "") != "none"
    )
    if not (is_over and (is_picture or is_filled)) or look.get("run-through") == "background":
        return False
    left, width, height = (points(own.get(key, "")) for key in ("x", "width", "height"))
    is_in_margin = left is not None and width is not None and left + width <= 0
    return may_cover(width, height) and not is_in_margin


def _lines(margin: Element) -> Iterator[str]:
    for paragraph in margin.iter("{*}p", "{*}h"):
        for gap in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
            gap.text = " "
        for counter in paragraph.iter("{*}page-number", "{*}page-count"):
            counter.text = "\ue000"  # XML cannot hold the usual mark
        yield "".join(paragraph.itertext()).replace("\ue000", COUNTER)
