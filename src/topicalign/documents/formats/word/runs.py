"""What one Word paragraph shows: its words, without those that are struck out or hidden."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.symbol_fonts import PRIVATE_USE, in_symbols, is_symbol_font
from topicalign.documents.formats.word.package import (
    OFF,
    VALUE,
    W,
    relationship_id,
    value_of,
    whole_number,
)
from topicalign.documents.formats.word.styles import (
    BOLD,
    DOUBLE_STRUCK,
    HIDDEN,
    LOOKS,
    RAISED,
    STRUCK,
    SWITCHED_OFF,
    UNDERLINED,
    Style,
    Styles,
    font_named,
    heading_level,
)
from topicalign.documents.structure.furniture import COUNTER, COUNTS_PAGES
from topicalign.documents.structure.wording import has_words
from topicalign.documents.structure.writer import LINE_BREAK, Run, raised

_PARAGRAPH, _TEXT, _LINK, _RUN_STYLE = (W + name for name in ("p", "t", "hyperlink", "rStyle"))
_STYLE, _LIST, _DEPTH, _OUTLINE = (W + name for name in ("pStyle", "numId", "ilvl", "outlineLvl"))
_RUN, _FONTS, _POSITION = f"{W}r", f"{W}rFonts", f"{W}position"
_FIELD_PARTS = _MARK, _INSTRUCTION, _SIMPLE_FIELD = f"{W}fldChar", f"{W}instrText", f"{W}fldSimple"
_LINKS_TO = re.compile(r'\s*HYPERLINK\s+"([^"]+)')
_LEAST_RISE = 5  # half points
_NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}
_SIGNS = {
    f"{W}tab": Run(" "),
    f"{W}ptab": Run(" "),
    f"{W}noBreakHyphen": Run("-"),
    f"{W}br": LINE_BREAK,
    f"{W}cr": LINE_BREAK,
}
_CHOICES = _SYMBOL, _CHECK_BOX, _DROP_DOWN = f"{W}sym", f"{W}checkBox", f"{W}ddList"
_PROPERTIES = (_FONTS, _RUN_STYLE, _STYLE, _LIST, _DEPTH, _OUTLINE, _POSITION)
_TAGS = (
    _PARAGRAPH,
    _RUN,
    _TEXT,
    _LINK,
    *_PROPERTIES,
    *_FIELD_PARTS,
    *LOOKS,
    *_NOTES,
    *_SIGNS,
    *_CHOICES,
)
_UNSEEN = STRUCK | DOUBLE_STRUCK | HIDDEN
_STRESSED = BOLD | UNDERLINED
_PLAIN = Style()


@dataclass(slots=True)
class Shown:
    """`notes` are the part and id of each note. `list_id` and `depth` overrule the style's."""

    runs: list[Run]
    notes: list[tuple[str, str]]
    style: Style = _PLAIN
    level: int = 0
    list_id: str | None = None
    depth: int | None = None
    is_hidden: bool = False  # its mark, so that it takes no number if it has no words
    is_contents: bool = False
    has_hidden_words: bool = False
    links: tuple[tuple[str, str], ...] = ()  # their words and targets


@dataclass
class _Fields:
    """The open fields. An instruction is not shown, nor is the result of a field within one."""

    counts_pages: bool
    instructions: list[str] = field(default_factory=list)
    results: list[int | None] = field(default_factory=list)  # the run at which each starts

    def take(self, element: Element, shown: Shown) -> None:
        kind = element.get(f"{W}fldCharType")
        if element.tag == _SIMPLE_FIELD:
            self._finish(element.get(f"{W}instr", ""), _words(element), shown)
            if self.counts_pages and COUNTS_PAGES.match(element.get(f"{W}instr", "")):
                for text in element.iter(_TEXT):
                    text.text = None
        elif kind == "begin":
            self.instructions.append("")
            self.results.append(None)
        elif not self.results:
            return
        elif kind == "separate":
            self.results[-1] = len(shown.runs)
        elif kind == "end":
            instruction, start = self.instructions.pop(), self.results.pop()
            words = "" if start is None else "".join(run.text for run in shown.runs[start:])
            is_counter = self.counts_pages and COUNTS_PAGES.match(instruction)
            if start is not None and (is_counter or instruction.lstrip().startswith("SET ")):
                del shown.runs[start:]
            self._finish(instruction, words, shown)
        else:
            self.instructions[-1] += element.text or ""

    def _finish(self, instruction: str, words: str, shown: Shown) -> None:
        if self.counts_pages and COUNTS_PAGES.match(instruction):
            shown.runs.append(Run(COUNTER))
        elif link := _LINKS_TO.match(instruction):
            shown.links += ((words, link[1]),)


def read_paragraphs(
    root: Element, styles: Styles, addresses: Mapping[str, str], *, is_margin: bool = False
) -> dict[Element, Shown]:
    """Properties precede their text, so one flat pass, filtered in C, sees all in order."""
    paragraphs: dict[Element, Shown] = {}
    runs: list[Run] = []
    paragraph, shown, default = root, Shown(runs, []), styles.get(styles.default)
    fields, are_closed = _Fields(is_margin), cache(partial(_are_fields_closed, root))
    look = usual = 0
    font = usual_font = None
    in_runs = in_instruction = False
    for element in root.iter(_TAGS):
        tag = element.tag
        if tag == _RUN:
            look, font, in_runs = usual, usual_font, True
        elif tag == _TEXT:
            if in_instruction or not (text := element.text):
                continue
            if look & _UNSEEN:
                shown.has_hidden_words |= bool(look & HIDDEN) and has_words(text)
                continue
            if font and is_symbol_font(font):
                text = in_symbols(font, text)
            runs.append(Run(raised(text) if look & RAISED else text, look & _STRESSED > 0))
        elif tag == _PARAGRAPH:
            paragraph, runs, in_runs = element, [], False
            look = usual = default.on & _UNSEEN
            usual_font = None
            shown = paragraphs[paragraph] = Shown(runs, [])
            if in_instruction and not are_closed():
                fields, in_instruction = _Fields(is_margin), False
        elif bit := LOOKS.get(tag):
            look = look & ~bit if element.get(VALUE) in SWITCHED_OFF else look | bit
            if bit == HIDDEN and not in_runs:
                shown.is_hidden = bool(look & HIDDEN)
        elif tag == _STYLE:
            style = shown.style = styles.get(element.get(VALUE, ""))
            shown.level, shown.is_contents = style.level, style.is_contents
            look = usual = style.on
            usual_font = style.font
            shown.is_hidden = bool(look & HIDDEN)
        elif tag == _RUN_STYLE:
            style = styles.get(element.get(VALUE, ""))
            look, font = style.over(look), style.font or font
        elif tag == _FONTS:
            font = font_named(element) or font
        elif tag in _FIELD_PARTS:
            fields.take(element, shown)
            in_instruction = None in fields.results
        elif tag == _POSITION:  # LibreOffice raises a mark by moving it
            look |= RAISED if runs and whole_number(element.get(VALUE), 0) >= _LEAST_RISE else 0
        elif tag == _LIST:
            shown.list_id = element.get(VALUE)
        elif tag == _DEPTH:
            shown.depth = whole_number(element.get(VALUE), 0)
        elif tag == _OUTLINE:
            shown.level = heading_level(element.get(VALUE))
        elif tag == _LINK:
            shown.is_contents |= not runs and _is_contents_entry(paragraph, element)
            if address := addresses.get(relationship_id(element)):
                anchor = element.get(f"{W}anchor")
                shown.links += ((_words(element), f"{address}#{anchor}" if anchor else address),)
        elif look & _UNSEEN or (in_instruction and tag not in (_CHECK_BOX, _DROP_DOWN)):
            continue
        elif sign := _SIGNS.get(tag):
            runs.append(sign)
        elif tag in _NOTES:
            shown.notes.append((_NOTES[tag], element.get(f"{W}id", "")))
        else:
            runs.append(Run(_choice(element)))
    return paragraphs


def _are_fields_closed(root: Element) -> bool:
    """If not, an instruction that runs past its paragraph would swallow the rest of the file."""
    marks = [mark.get(f"{W}fldCharType") for mark in root.iter(_MARK)]
    return marks.count("begin") == marks.count("end")


def _words(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter(_TEXT))


def _is_contents_entry(paragraph: Element, link: Element) -> bool:
    """An entry is a link to a bookmark named _Toc-something, and at most a page number more."""
    if not link.get(f"{W}anchor", "").startswith("_Toc"):
        return False
    linked = {text for other in paragraph.iter(_LINK) for text in other.iter(_TEXT)}
    rest = "".join(text.text or "" for text in paragraph.iter(_TEXT) if text not in linked)
    return not any(map(str.isalpha, rest))


def _choice(element: Element) -> str:
    """A sign from a symbol font, or what a form's check box or list shows."""
    if element.tag == _SYMBOL:
        return _symbol(element.get(f"{W}font", ""), element.get(f"{W}char", ""))
    chosen = value_of(element, "checked" if element.tag == _CHECK_BOX else "result")
    if chosen is None:
        chosen = value_of(element, "default") or "0"
    if element.tag == _CHECK_BOX:
        return "☐" if chosen in OFF else "☒"
    entries = [entry.get(VALUE, "") for entry in element.iter(f"{W}listEntry")]
    return "".join(entries[whole_number(chosen, 0) :][:1])


def _symbol(font: str, hexadecimal: str) -> str:
    try:
        sign = chr(abs(int(hexadecimal[:4], 16)))
    except ValueError:
        return " "
    if is_symbol_font(font):
        return in_symbols(font, sign)
    sign = chr(ord(sign) & 0xFF) if ord(sign) in PRIVATE_USE else sign
    return sign if sign.isprintable() else " "
