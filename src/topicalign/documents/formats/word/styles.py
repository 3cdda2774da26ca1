"""What a Word style says of its text, with all that it inherits."""

from collections.abc import Iterator
from typing import NamedTuple

from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.word.package import OFF, VALUE, W, value_of, whole_number

# How a run looks, as bits.
BOLD, UNDERLINED, STRUCK, DOUBLE_STRUCK, HIDDEN, RAISED = (1 << bit for bit in range(6))
LOOKS = {
    f"{W}b": BOLD,
    f"{W}u": UNDERLINED,
    f"{W}strike": STRUCK,
    f"{W}dstrike": DOUBLE_STRUCK,
    f"{W}vanish": HIDDEN,
    f"{W}vertAlign": RAISED,
}
_TOGGLES = BOLD | STRUCK | HIDDEN
SWITCHED_OFF = OFF | {"baseline", "subscript"}
_ASCII = f"{W}ascii"
_BODY_TEXT = 9  # the outline level of what is no heading
_LONGEST_ANCESTRY = 50


class Style(NamedTuple):
    """`on` and `off` are the looks that it sets and clears. `level` is 0 but for a heading."""

    id: str = ""
    on: int = 0
    off: int = 0
    level: int = 0
    list_id: str | None = None
    list_level: int | None = None
    is_contents: bool = False
    font: str | None = None

    def over(self, look: int) -> int:
        """A run's look in this style. What both its styles set cancels out (ECMA-376 17.7.3)."""
        toggled = look ^ (self.on & _TOGGLES)
        return toggled & ~(self.off & ~_TOGGLES) | (self.on & ~_TOGGLES)


class Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {
            style.get(f"{W}styleId", ""): style for style in root.iterchildren(f"{W}style")
        }
        self._resolved: dict[str, Style] = {}
        defaults = root.xpath(
            '*[@*[local-name()="default"]="1"][@*[local-name()="type"]="paragraph"]'
        )
        self.default: str = defaults[0].get(f"{W}styleId", "") if defaults else ""

    def ancestry(self, id: str | None) -> Iterator[Element]:
        """A style's element, and then those of the styles that it is based on."""
        for _ in range(_LONGEST_ANCESTRY):
            if not id or (element := self._elements.get(id)) is None:
                return
            yield element
            id = value_of(element, "basedOn")

    def get(self, id: str, depth: int = 0) -> Style:
        if (style := self._resolved.get(id)) is None:
            style = self._resolved[id] = self._resolve(id, depth)
        return style

    def _resolve(self, id: str, depth: int) -> Style:
        element = self._elements.get(id)
        if element is None or depth > _LONGEST_ANCESTRY:
            return Style(id, level=_level_named(id.lower()))
        parent = value_of(element, "basedOn")
        base = self.get(parent, depth + 1) if parent else Style()
        name, on, off = (value_of(element, "name") or id).lower(), base.on, base.off
        for setting in element.iterfind(f"{W}rPr/*"):
            if (look := LOOKS.get(str(setting.tag), 0)) and setting.get(VALUE) in SWITCHED_OFF:
                on, off = on & ~look, off | look
            else:
                on, off = on | look, off & ~look
        if "link" in name:  # a link is underlined, but is no title
            on &= ~UNDERLINED
        outline = value_of(element, "pPr", "outlineLvl")
        list_id, list_level = (value_of(element, "pPr", "numPr", key) for key in ("numId", "ilvl"))
        return Style(
            id,
            on,
            off,
            _level_named(name) or (base.level if outline is None else heading_level(outline)),
            list_id or base.list_id,
            whole_number(list_level, 0) if list_level else None if list_id else base.list_level,
            name.startswith("toc ") and name[4:].isdecimal(),
            next(map(font_named, element.iterfind(f"{W}rPr/{W}rFonts")), None) or base.font,
        )


def font_named(fonts: Element) -> str | None:
    """The font for Latin letters and for signs."""
    name: str | None = fonts.get(_ASCII) or fonts.get(f"{W}hAnsi") or fonts.get(f"{W}asciiTheme")
    return name


def heading_level(outline_level: str | None) -> int:
    level = whole_number(outline_level, _BODY_TEXT)
    return level + 1 if level < _BODY_TEXT else 0


def _level_named(name: str) -> int:
    if name == "title":
        return 1
    return whole_number(name.removeprefix("heading").strip(), 0) if "heading" in name else 0
