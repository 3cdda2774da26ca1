"""PowerPoint as the audience sees it: without hidden slides and shapes, or the speaker's notes."""

import re
from itertools import islice

from topicalign.documents.formats.archives import Archive, Element
from topicalign.documents.formats.colours import WHITE, Colour, Unseen, from_hexadecimal, shows_on
from topicalign.documents.formats.office.shown import Shown
from topicalign.documents.structure.writer import raised

_SLIDE = re.compile(r"ppt/(slides|notesslides)/[^/]+\.xml")
_TEMPLATE = re.compile(r"ppt/slide(?:layouts|masters)/[^/]+\.xml")
_SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic", "{*}cxnSp")
_GROUNDS = ("{*}pic", "{*}bgPr", "{*}blipFill", "{*}gradFill", "{*}style", "{*}tbl")


def as_shown(data: bytes) -> Shown:
    archive, unseen = Archive(data), Unseen()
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
        hidden = _hidden_runs(slide)
        for run in slide.iter("{*}r"):
            if (text := run.find("{*}t")) is None or not text.text:
                continue
            look = run.find("{*}rPr")
            shows = False if is_off or run in hidden else look is None or _shows(look, paper)
            if unseen.hides(text.text, shows):
                text.text = ""
            elif look is not None and look.get("baseline", "0")[0] not in "-0":
                text.text = raised(text.text)
    listed = list(archive.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/*"))
    found = [x for name, x in parts.items() if name.startswith("ppt/slides") and len(x)]
    unread = ["a slide that the file has lost"] * (len(found) < len(listed))
    return Shown(archive.packed_with(parts), unseen, margins, unread)


def _is_bare(slide: Element) -> bool:
    """Whether nothing is painted on it that white letters might stand on."""
    is_dark = any(
        x.get("bg1", "lt1") != "lt1" for x in slide.iter("{*}clrMap", "{*}overrideClrMapping")
    )
    is_dark |= any(x.get("val") != "bg1" for x in slide.iterfind(".//{*}bgRef/*"))
    is_painted = slide.find(".//{*}spPr/{*}solidFill") is not None
    return not (is_dark or is_painted) and next(slide.iter(*_GROUNDS), None) is None


def _hidden_runs(slide: Element) -> set[Element]:
    names = (name for name in slide.iter("{*}cNvPr") if name.get("hidden") in ("1", "true"))
    shapes = (x for name in names for x in islice(name.iterancestors(*_SHAPES), 1))
    return {run for shape in shapes for run in shape.iter("{*}r")}


def _shows(look: Element, paper: Colour | None) -> bool | None:
    colour = look.find("{*}solidFill/*")
    if colour is None or len(colour):
        if (
            look.find("{*}noFill" if colour is None else "{*}solidFill/*/{*}alpha[@val='0']")
            is not None
        ):
            return look.find("{*}ln/{*}solidFill") is not None
        return True
    own = next(look.iterancestors("{*}sp"), look).find("{*}spPr/{*}solidFill/*")
    if own is not None and not len(own) and own.attrib == colour.attrib:  # one colour of the theme
        return False
    is_light = colour.get("val") in ("bg1", "lt1", "white") or colour.get("lastClr") == "FFFFFF"
    ink = WHITE if is_light else from_hexadecimal(colour.get("val"))
    return shows_on(ink, paper if own is None or len(own) else from_hexadecimal(own.get("val")))
