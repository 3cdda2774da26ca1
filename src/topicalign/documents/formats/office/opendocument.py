"""OpenDocument text and slides, without comments, notes and what their styles hide."""

from collections.abc import Iterator

from lxml import etree

from topicalign.documents.formats.archives import Archive, Element
from topicalign.documents.formats.colours import are_alike, from_hexadecimal
from topicalign.documents.formats.office.shown import Shown, has_words
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import LOCKED, ContentError
from topicalign.documents.structure.furniture import COUNTER
from topicalign.documents.structure.writer import raised

_NOT_ON_THE_PAGE = ("{*}annotation", "{*}notes", "{*}tracked-changes")
_MARGINS = [
    f"{{*}}{part}{side}" for part in ("header", "footer") for side in ("", "-left", "-first")
]
_KEPT = {"color", "display", "visibility", "text-position", "use-window-font-color"}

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
    conceals = _Styles(common, content).apply(content, page)
    margins = list(common.iter(*_MARGINS))
    styles = _Styles(common)
    for margin in margins:
        conceals |= styles.apply(margin, page)
    lines = [
        line for x in margins if _attributes(x).get("display") != "false" for line in _lines(x)
    ]
    return Shown(archive.packed_with({"content.xml": content}), conceals, lines)


class _Styles:
    def __init__(self, *parts: Element) -> None:
        styles = (style for part in parts for style in part.iter("{*}style"))
        self._elements = {_attributes(style).get("name"): style for style in styles}
        self._looks: dict[str | None, Look] = {}

    def apply(self, element: Element, outer: Look) -> bool:
        """Empty what cannot be seen, and raise what is raised. Say whether words were emptied."""
        own = _attributes(element)
        look = outer | self._look(own.get("style-name"), 0) if own else outer
        if own.get("display") == "none" or own.get("is-hidden") == "true":
            look = look | {"display": "none"}
        elif etree.QName(element).localname in ("text-box", "custom-shape"):
            look = look | {"ground": ""}
        is_unseen = _is_unseen(look)
        is_raised = (
            look.get("text-position", "0")[0] in "s123456789" and "sub" not in look["text-position"]
        )
        conceals = False
        if is_unseen or is_raised:
            for node, place in (element, "text"), *((child, "tail") for child in element):
                if text := getattr(node, place):
                    conceals |= is_unseen and has_words(text)
                    setattr(node, place, " " if is_unseen else raised(text))
        return any([conceals, *(self.apply(child, look) for child in element.iterchildren("*"))])

    def _look(self, name: str | None, depth: int) -> Look:
        if (style := self._elements.get(name)) is None or depth > DEEPEST_NESTING:
            return {}
        if name not in self._looks:
            look = dict(self._look(_attributes(style).get("parent-style-name"), depth + 1))
            for properties in map(_attributes, style):
                look |= {key: properties[key] for key in properties.keys() & _KEPT}
                ground = properties.get("background-color", "transparent")
                if properties.get("fill", "none") != "none":
                    look["ground"] = properties.get("fill-color", "") * (
                        properties["fill"] == "solid"
                    )
                elif ground != "transparent":
                    look["ground"] = ground
            self._looks[name] = look
        return self._looks[name]


def _is_unseen(look: Look) -> bool:
    if look.get("display") == "none" or look.get("visibility") == "hidden":
        return True
    ink, ground = (from_hexadecimal(look.get(key, "")[1:]) for key in ("color", "ground"))
    is_automatic = look.get("use-window-font-color") == "true"
    return bool(ink and ground and not is_automatic and are_alike(ink, ground))


def _attributes(element: Element) -> Look:
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def _lines(margin: Element) -> Iterator[str]:
    for paragraph in margin.iter("{*}p", "{*}h"):
        for gap in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
            gap.text = " "
        for counter in paragraph.iter("{*}page-number", "{*}page-count"):
            counter.text = "\ue000"  # XML cannot hold the usual mark
        yield "".join(paragraph.itertext()).replace("\ue000", COUNTER)
