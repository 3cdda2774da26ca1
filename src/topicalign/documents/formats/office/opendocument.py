"""OpenDocument text and slides, without comments, notes and what their styles hide."""

from collections.abc import Iterator

from lxml import etree

from topicalign.documents.formats.archives import Archive, Element
from topicalign.documents.formats.colours import Unseen, from_hexadecimal, shows_on
from topicalign.documents.formats.office.shown import Shown
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import LOCKED, ContentError
from topicalign.documents.structure.furniture import COUNTER
from topicalign.documents.structure.writer import raised

_NOT_ON_THE_PAGE = ("{*}annotation", "{*}notes", "{*}tracked-changes")
_MARGINS = [
    f"{{*}}{part}{side}" for part in ("header", "footer") for side in ("", "-left", "-first")
]
_KEPT = {"color", "display", "visibility", "text-position", "use-window-font-color"}
_KEPT |= {"fill", "fill-color"}
_FLOATING = ("}frame", "}custom-shape")

Look = dict[str, str]  # a style's properties, by their names without a prefix


def as_shown(data: bytes) -> Shown:
    archive = Archive(data)
    if b"encryption-data" in (archive.read("META-INF/manifest.xml") or b""):
        raise ContentError(LOCKED)
    content, common = archive.xml("content.xml"), archive.xml("styles.xml")
    etree.strip_elements(content, *_NOT_ON_THE_PAGE, with_tail=False)
    is_text = content.find("{*}body/{*}text") is not None
    pages = (_attributes(page) for page in common.iter("{*}page-layout-properties"))
    paper = next(filter(None, (page.get("background-color") for page in pages)), "#ffffff")
    page = {"ground": paper if is_text else ""}
    unseen = Unseen()
    _Styles(unseen, common, content).apply(content, page)
    margins = list(common.iter(*_MARGINS))
    styles = _Styles(unseen, common)
    for margin in margins:
        styles.apply(margin, page)
    lines = [
        line for x in margins if _attributes(x).get("display") != "false" for line in _lines(x)
    ]
    return Shown(archive.packed_with({"content.xml": content}), unseen, lines)


class _Styles:
    def __init__(self, unseen: Unseen, *parts: Element) -> None:
        self._unseen = unseen
        styles = (style for part in parts for style in part.iter("{*}style"))
        self._elements = {_attributes(style).get("name"): style for style in styles}
        self._looks: dict[str | None, Look] = {}

    def apply(self, element: Element, outer: Look) -> None:
        """Empty what cannot be seen, and raise what is raised."""
        own = _attributes(element)
        # What floats may stand on anything, unless it has a fill of its own.
        look = outer | {"ground": ""} if str(element.tag).endswith(_FLOATING) else outer
        look = look | self._look(own.get("style-name"), 0) if own else look
        if own.get("display") == "none" or own.get("is-hidden") == "true":
            look = look | {"display": "none"}
        shows = _shows(look)
        is_raised = (
            look.get("text-position", "0")[0] in "s123456789" and "sub" not in look["text-position"]
        )
        if not shows or is_raised:
            for node, place in (element, "text"), *((child, "tail") for child in element):
                if (text := getattr(node, place)) and self._unseen.hides(text, shows):
                    setattr(node, place, " ")
                elif text and is_raised:
                    setattr(node, place, raised(text))
        for child in element.iterchildren("*"):
            self.apply(child, look)

    def _look(self, name: str | None, depth: int) -> Look:
        if (style := self._elements.get(name)) is None or depth > DEEPEST_NESTING:
            return {}
        if name not in self._looks:
            look = dict(self._look(_attributes(style).get("parent-style-name"), depth + 1))
            for properties in map(_attributes, style):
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


def _shows(look: Look) -> bool | None:
    if look.get("display") == "none" or look.get("visibility") == "hidden":
        return False
    if look.get("opacity") == "0%":
        return False
    ink, ground = (from_hexadecimal(look.get(key, "")[1:]) for key in ("color", "ground"))
    return look.get("use-window-font-color") == "true" or shows_on(ink, ground)


def _attributes(element: Element) -> Look:
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def _lines(margin: Element) -> Iterator[str]:
    for paragraph in margin.iter("{*}p", "{*}h"):
        for gap in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
            gap.text = " "
        for counter in paragraph.iter("{*}page-number", "{*}page-count"):
            counter.text = "\ue000"  # XML cannot hold the usual mark
        yield "".join(paragraph.itertext()).replace("\ue000", COUNTER)
