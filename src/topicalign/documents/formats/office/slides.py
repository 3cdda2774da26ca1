"""PowerPoint as the audience sees it: without hidden slides and shapes, or the speaker's notes."""

import re
from collections.abc import Iterator

from topicalign.documents.formats.archives import Archive, Element
from topicalign.documents.formats.colours import WHITE, Colour, are_alike, from_hexadecimal
from topicalign.documents.formats.office.shown import Shown, has_words
from topicalign.documents.structure.writer import raised

_SLIDE = re.compile(r"ppt/(slides|notesslides)/[^/]+\.xml")
_TEMPLATE = re.compile(r"ppt/slide(?:layouts|masters)/[^/]+\.xml")
_GROUNDS = ("{*}pic", "{*}bgPr", "{*}blipFill", "{*}gradFill", "{*}style", "{*}tbl")


def as_shown(data: bytes) -> Shown:
    archive, conceals = Archive(data), False
    parts = {name: archive.xml(name) for name in archive.names() if _SLIDE.fullmatch(name)}
    templates = [archive.xml(name) for name in archive.names() if _TEMPLATE.fullmatch(name)]
    themes = [archive.xml(name) for name in archive.names() if name.startswith("ppt/theme/theme")]
    is_white = all(map(_is_bare, templates)) and all(
        from_hexadecimal(x.get("lastClr") or x.get("val")) == WHITE
        for theme in themes
        for x in theme.iterfind(".//{*}lt1/*")
    )
    margins = []
    for name, slide in parts.items():
        paper = WHITE if is_white and _is_bare(slide) else None
        for shape in slide.iter("{*}sp"):
            if shape.find(".//{*}ph[@type='ftr']") is not None and name.startswith("ppt/slides"):
                margins.append("".join(text.text or "" for text in shape.iter("{*}t")))
        is_off = name.startswith("ppt/notes") or slide.get("show") in ("0", "false")
        for run in slide.iter("{*}r"):
            if (text := run.find("{*}t")) is None or not text.text:
                continue
            look = run.find("{*}rPr")
            if is_off or _is_hidden(run) or (look is not None and _is_concealed(look, paper)):
                conceals |= has_words(text.text)
                text.text = ""
            elif look is not None and look.get("baseline", "0")[0] not in "-0":
                text.text = raised(text.text)
    listed = list(archive.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/*"))
    found = [x for name, x in parts.items() if name.startswith("ppt/slides") and len(x)]
    unread = ["a slide that the file has lost"] * (len(found) < len(listed))
    return Shown(archive.packed_with(parts), conceals, margins, unread)


def _is_bare(slide: Element) -> bool:
    """Whether nothing is painted on it that white letters might stand on."""
    is_dark = any(
        x.get("bg1", "lt1") != "lt1" for x in slide.iter("{*}clrMap", "{*}overrideClrMapping")
    )
    is_dark |= any(x.get("val") != "bg1" for x in slide.iterfind(".//{*}bgRef/*"))
    is_painted = slide.find(".//{*}spPr/{*}solidFill") is not None
    return not (is_dark or is_painted) and next(slide.iter(*_GROUNDS), None) is None


def _is_hidden(run: Element) -> bool:
    return any(name.get("hidden") in ("1", "true") for name in _shape_names(run))


def _shape_names(run: Element) -> Iterator[Element]:
    for shape in run.iterancestors("{*}sp", "{*}grpSp", "{*}graphicFrame"):
        yield from shape.iterfind("*/{*}cNvPr")


def _is_concealed(look: Element, paper: Colour | None) -> bool:
    is_clear = (
        look.find("{*}noFill") is not None
        or look.find("{*}solidFill/*/{*}alpha[@val='0']") is not None
    )
    if is_clear:
        return look.find("{*}ln/{*}solidFill") is None
    colour = look.find("{*}solidFill/*")
    if colour is None or len(colour):
        return False
    ink = WHITE if colour.get("val") == "bg1" else from_hexadecimal(colour.get("val"))
    own = next(look.iterancestors("{*}sp"), look).find("{*}spPr/{*}solidFill/*")
    ground = paper if own is None or len(own) else from_hexadecimal(own.get("val"))
    return ink is not None and ground is not None and are_alike(ink, ground)
