"""PowerPoint as the audience sees it: without hidden slides, shapes and words, or the notes.

A slide inherits from its layout, and that from its master: colours, places and the background.
"""

import math
import posixpath
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lxml import etree

from topicalign.documents.formats.archives import Archive, Element, beside
from topicalign.documents.formats.colours import WHITE, Colour, Unseen
from topicalign.documents.formats.geometry import EMUS_PER_POINT
from topicalign.documents.formats.office.drawingml import FILLS, Palette, first, number
from topicalign.documents.formats.office.scenery import (
    ANY_PAINT,
    Backdrop,
    Box,
    Paint,
    Scene,
    Shape,
    Tint,
    flat,
    picture,
)
from topicalign.documents.formats.office.shown import Shown
from topicalign.documents.formats.symbol_fonts import in_symbols, is_symbol_font
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.writer import raised

_PRESENTATION = "ppt/presentation.xml"
_SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic", "{*}AlternateContent")
_FULL_TURN = 360 * 60_000
_SMALLEST_TYPE = 100  # hundredths of a point
_ON, _OFF = ("1", "true"), ("0", "false")
_TEXT_COLOUR = etree.fromstring("<solidFill><schemeClr val='tx1'/></solidFill>")
# A master's placeholder for each kind, if it is not the body's.
_KINDS = {"title": "title", "ctrTitle": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}


def as_shown(data: bytes) -> Shown:
    deck, unseen = _Deck(Archive(data)), Unseen()
    margins: list[str] = []
    parts = {name: deck.part(name) for name in deck.names("slides", "notesslides")}
    for name, root in parts.items():
        is_shown = name.startswith("ppt/slides") and root.get("show") not in _OFF
        verdicts = _Slide(deck, name).verdicts(margins, unseen) if is_shown else {}
        for run in root.iter("{*}r", "{*}fld"):
            if (text := first([run], "{*}t")) is None or not text.text:
                continue
            if (not is_shown and str(run.tag).endswith("fld")) or unseen.hides(
                text.text, verdicts.get(run, False)
            ):  # the number of a page of notes
                text.text = ""
            elif (look := first([run], "{*}rPr")) is not None:
                text.text = _as_set(text.text, look)
        for frame in filter(_is_chart, list(root.iter("{*}graphicFrame"))):
            if verdicts.get(frame, False) is False:
                frame.clear()
                unseen.has_hidden_text = True
        for mark in root.iterfind(".//{*}ph[@type='ftr']") if is_shown else ():
            margins += _lines(next(mark.iterancestors("{*}sp"), mark))
    listed = deck.part(_PRESENTATION).findall("{*}sldIdLst/*")
    found = [x for name, x in parts.items() if name.startswith("ppt/slides") and len(x)]
    if not (listed or found) and len(deck.part(_PRESENTATION)):
        raise ContentError("has no slides.")
    unread = ["a slide that the file has lost"] * (len(found) < len(listed))
    return Shown(deck.archive.packed_with(parts), unseen, margins, unread)


def _as_set(text: str, look: Element) -> str:
    font = first([look], "{*}latin")
    if font is not None and is_symbol_font(name := font.get("typeface", "")):
        return in_symbols(name, text)
    return raised(text) if number(look, "baseline") > 0 else text


def _lines(shape: Element) -> list[str]:
    """Without its fields, which count the slides or tell the date."""
    return ["".join(x.text or "" for x in p.iterfind("{*}r/{*}t")) for p in shape.iter("{*}p")]


class _Deck:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._parts: dict[str, Element] = {}
        self._pictures: dict[tuple[str, Box], Paint] = {}
        self.names_by_root: dict[Element, str] = {}

    def names(self, *folders: str) -> list[str]:
        within = [f"ppt/{folder}" for folder in folders]
        names = self.archive.names()
        return [x for x in names if posixpath.dirname(x) in within and x.endswith(".xml")]

    def part(self, name: str) -> Element:
        if name not in self._parts:
            self._parts[name] = self.archive.xml(name)
            self.names_by_root[self._parts[name]] = name
        return self._parts[name]

    def related(self, name: str, key: str, value: str) -> str:
        """The name of the part that this one refers to, by the end of its "Type" or its "Id"."""
        folder, file = posixpath.split(name)
        for link in self.part(f"{folder}/_rels/{file}.rels"):
            if link.get(key, "").rpartition("/")[2] == value:
                return beside(name, link.get("Target", "")).lower()
        return ""

    def picture(self, blip: Element, crop: Box) -> Paint:
        link = next((str(v) for key, v in blip.items() if str(key).endswith("}embed")), "")
        name = self.related(self.names_by_root[blip.getroottree().getroot()], "Id", link)
        paint = picture(partial(self.archive.read, name), crop)
        return self._pictures.setdefault((name, crop), paint)


class _Group(NamedTuple):
    """How it places and fills its shapes."""

    scale: tuple[float, float] = (1 / EMUS_PER_POINT, 1 / EMUS_PER_POINT)
    offset: tuple[float, float] = (0, 0)
    is_exact: bool = True
    fill: Element | None = None


class _Slide:
    def __init__(self, deck: _Deck, name: str) -> None:
        layout = deck.related(name, "Type", "slideLayout")
        master = deck.related(layout, "Type", "slideMaster")
        self._parts = self._own, self._layout, self._master = [
            *map(deck.part, (name, layout, master))
        ]
        self._presentation = deck.part(_PRESENTATION)
        overrides = [first([x], "{*}clrMapOvr") for x in self._parts]
        roles = first([*overrides, self._master], "{*}overrideClrMapping", "{*}clrMap")
        theme = deck.part(deck.related(master, "Type", "theme"))
        self._palette = Palette(
            next(theme.iter("{*}themeElements"), theme),
            {} if roles is None else {str(key): str(value) for key, value in roles.items()},
            deck.picture,
        )
        self._animated = {x.get("spid") for x in self._own.iter("{*}spTgt")}

    def verdicts(self, margins: list[str], unseen: Unseen) -> dict[Element, bool | None]:
        """Whether each run or chart shows. Its layout's and master's words go to `margins`."""
        drawn = [self._own]
        for part, above in (self._own, self._layout), (self._layout, self._master):
            if part.get("showMasterSp") in _OFF:
                break
            drawn.insert(0, above)
        found = [
            x for part in drawn for x in self._shapes(part.find("*/{*}spTree"), part, _Group())
        ]
        scene, verdicts = Scene([self._background(), *(shape for shape, _, _ in found)]), {}
        for index, (shape, sources, part) in enumerate(found, 1):
            if _is_chart(sources[0]):
                verdicts[sources[0]] = scene.backdrop(index).shows(None)
            elif shape.has_words:
                own = dict(self._runs(sources, backdrop := scene.backdrop(index)))
                unseen.has_cover |= backdrop.is_overlaid
                verdicts.update(own)
                if part is not self._own and any(own.values()):
                    margins += _lines(sources[0])
        return verdicts

    def _background(self) -> Shape:
        size = first([self._presentation], "{*}sldSz")
        width, height = (number(size, side, math.inf) / EMUS_PER_POINT for side in ("cx", "cy"))
        stated = first([first([x], "{*}cSld") for x in self._parts], "{*}bg")
        fill = first([stated, first([stated], "{*}bgPr")], "{*}bgRef", *FILLS)
        return Shape((0, 0, width, height), self._palette.paint(fill) or flat((*WHITE, 255)))

    def _shapes(
        self, tree: Element | None, part: Element, group: _Group
    ) -> Iterator[tuple[Shape, list[Element], Element]]:
        """Those that are drawn, each with itself and the placeholders that it inherits from."""
        for item in () if tree is None else tree.iterchildren(*_SHAPES):
            if str(item.tag).endswith("AlternateContent"):  # one of them is drawn
                for choice in item:
                    yield from self._shapes(choice, part, group._replace(is_exact=False))
                continue
            name, mark = item.find("*/{*}cNvPr"), item.find("*/{*}nvPr/{*}ph")
            if name is not None and name.get("hidden") in _ON:
                continue
            if mark is not None and part is not self._own:  # it only prompts the author
                continue
            is_still = part is not self._own or name is None or name.get("id") not in self._animated
            sources = [item] if mark is None else [item, *self._placeholders(mark)]
            looks = [first([x], "{*}spPr", "{*}grpSpPr") for x in sources]
            frame, fill = first([item, *looks], "{*}xfrm"), first([item, *looks], *FILLS)
            if fill is not None and str(fill.tag).endswith("grpFill"):
                fill = group.fill
            box = _box(frame, group)
            is_exact = group.is_exact and is_still and not number(frame, "rot") % (_FULL_TURN / 2)
            if str(item.tag).endswith("grpSp"):
                yield from self._shapes(item, part, _inside(frame, box, is_exact, fill))
                continue
            outline = first(looks, "{*}prstGeom", "{*}custGeom")
            is_exact &= outline is None or outline.get("prst") in ("rect", "roundRect")
            has_words = any(text.text for text in item.iter("{*}t"))
            yield Shape(box, self._paint(sources, fill), is_exact, has_words), sources, part

    def _placeholders(self, mark: Element) -> Iterator[Element]:
        marks = list(self._layout.iter("{*}ph"))
        like = [x for x in marks if x.get("idx", "0") == mark.get("idx", "0")] or marks
        like = [x for x in like if _kind(x) == _kind(mark)][:1]
        like += [x for x in self._master.iter("{*}ph") if _kind(x) == _kind(mark)][:1]
        return (next(x.iterancestors(*_SHAPES), x) for x in like)

    def _paint(self, sources: Sequence[Element], fill: Element | None) -> Paint | None:
        if str(sources[0].tag).endswith("graphicFrame"):  # a table or a chart, which has a style
            return ANY_PAINT if _is_chart(sources[0]) or _is_styled(sources[0]) else None
        if sources[0].get("useBgFill") in _ON:
            return self._background().paint
        if fill is None:
            fill = first([first([x], "{*}style") for x in sources], "{*}fillRef")
        return self._palette.paint(fill)

    def _runs(
        self, sources: Sequence[Element], backdrop: Backdrop
    ) -> Iterator[tuple[Element, bool | None]]:
        inherited: dict[float, Element | None] = {}
        for paragraph in sources[0].iter("{*}p"):
            settings, ground = first([paragraph], "{*}pPr"), backdrop
            if (level := number(settings, "lvl")) not in inherited:
                inherited[level] = self._inherited_ink(sources, level)
            cell = next(paragraph.iterancestors("{*}tc"), None)
            if (fill := first([first([cell], "{*}tcPr")], *FILLS[1:])) is not None:
                ground = backdrop.on(_opaque(self._palette.tint(fill)))
            for run in paragraph.iterchildren("{*}r", "{*}fld"):
                looks = [first([run], "{*}rPr"), first([settings], "{*}defRPr")]
                ink = first(looks, *FILLS)
                yield run, self._shows(looks, inherited[level] if ink is None else ink, ground)

    def _inherited_ink(self, sources: Sequence[Element], level: float) -> Element | None:
        """The fill of the words of a level, or whatever else holds their colour."""
        if _is_styled(sources[0]):
            return None
        path, mark = f"{{*}}lvl{int(level) + 1}pPr/{{*}}defRPr", sources[0].find("*/*/{*}ph")
        holders = []
        for shape in sources:
            holders += [
                shape.find(f"*/{{*}}lstStyle/{path}"),
                shape.find("{*}style/{*}fontRef/*/.."),
            ]
        if mark is not None:
            style = _kind(mark) if _kind(mark) in ("title", "body") else "other"
            holders.append(self._master.find(f"{{*}}txStyles/{{*}}{style}Style/{path}"))
        for holder in [*holders, self._presentation.find(f"{{*}}defaultTextStyle/{path}")]:
            if holder is not None and str(holder.tag).endswith("fontRef"):
                return holder
            if (fill := first([holder], *FILLS)) is not None:
                return fill
        return _TEXT_COLOUR

    def _shows(
        self, looks: Sequence[Element | None], ink: Element | None, backdrop: Backdrop
    ) -> bool | None:
        if number(looks[0], "sz", math.inf) <= _SMALLEST_TYPE:
            return False
        if (highlight := first(looks, "{*}highlight")) is not None:
            backdrop = backdrop.on(_opaque(self._palette.tint(highlight)))
        is_link = first(looks, "{*}hlinkClick") is not None
        tint = self._palette.of_role("hlink") if is_link else self._palette.tint(ink)
        is_clear = tint[3] == 0 or (ink is not None and str(ink.tag).endswith("noFill"))
        if shows := not is_clear and backdrop.shows(_opaque((*tint[:3], 255))):
            return True
        if (outline := first([first(looks, "{*}ln")], *FILLS[1:])) is not None:
            return backdrop.shows(_opaque(self._palette.tint(outline))) or shows
        has_shadow = first([first(looks, "{*}effectLst")], "*") is not None
        return None if has_shadow and len(backdrop.grounds) else shows


def _kind(mark: Element) -> str:
    return _KINDS.get(mark.get("type", ""), "body")


def _is_chart(shape: Element) -> bool:
    """Or a diagram: its words are in a part of their own."""
    return str(shape.tag).endswith("graphicFrame") and shape.find(".//{*}tbl") is None


def _is_styled(shape: Element) -> bool:
    return next(shape.iter("{*}tableStyleId", "{*}tableStyle"), None) is not None


def _opaque(tint: Tint) -> Colour | None:
    red, green, blue, opacity = tint
    return None if math.isnan(red) or opacity < 255 else (round(red), round(green), round(blue))


def _box(frame: Element | None, group: _Group) -> Box | None:
    """Around it, if it is turned."""
    corner, size = first([frame], "{*}off"), first([frame], "{*}ext")
    if corner is None or size is None or math.isnan(group.scale[0]):
        return None
    (across, down), (left, top) = group.scale, group.offset
    width, height = number(size, "cx") / 2, number(size, "cy") / 2
    x, y = (
        left + across * (number(corner, "x") + width),
        top + down * (number(corner, "y") + height),
    )
    angle = math.tau * number(frame, "rot") / _FULL_TURN
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    width, height = abs(across * width), abs(down * height)
    width, height = width * cos + height * sin, width * sin + height * cos
    return x - width, y - height, x + width, y + height


def _inside(frame: Element | None, box: Box | None, is_exact: bool, fill: Element | None) -> _Group:
    corner, size = first([frame], "{*}chOff"), first([frame], "{*}chExt")
    if frame is None or box is None or number(frame, "rot"):
        return _Group((math.nan, math.nan), (0, 0), False, fill)
    left, right = box[2::-2] if frame.get("flipH") in _ON else box[::2]
    top, bottom = box[3::-2] if frame.get("flipV") in _ON else box[1::2]
    across, down = (
        (right - left) / (number(size, "cx") or math.nan),
        (bottom - top) / (number(size, "cy") or 1),
    )
    offset = left - across * number(corner, "x"), top - down * number(corner, "y")
    return _Group((across, down), offset, is_exact, fill)
