"""What one Word paragraph shows: its words, without those that are struck out or hidden."""

from dataclasses import dataclass

from topicalign.documents.formats.word_package import OFF, VALUE, Element, W, value_of, whole_number
from topicalign.documents.formats.word_styles import (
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
    heading_level,
)
from topicalign.documents.structure.writer import LINE_BREAK, Run, raised

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_PARAGRAPH, _TEXT, _LINK, _RUN_STYLE = (W + name for name in ("p", "t", "hyperlink", "rStyle"))
_STYLE, _LIST, _DEPTH, _OUTLINE = (W + name for name in ("pStyle", "numId", "ilvl", "outlineLvl"))
_RUNS, _TEXTS = {f"{W}r", f"{_MATH}r"}, {_TEXT, f"{_MATH}t"}
_POSITION = f"{W}position"
_LEAST_RISE = 5  # half points
_NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}
_SIGNS = {
    f"{W}tab": Run(" "),
    f"{W}ptab": Run(" "),
    f"{W}noBreakHyphen": Run("-"),
    f"{W}br": LINE_BREAK,
    f"{W}cr": LINE_BREAK,
    f"{_MATH}den": Run("/"),
    f"{_MATH}sup": Run("^"),
    f"{_MATH}sub": Run("_"),
}
_CHOICES = _SYMBOL, _CHECK_BOX, _DROP_DOWN = f"{W}sym", f"{W}checkBox", f"{W}ddList"
_TAGS = (
    *(_PARAGRAPH, *_RUNS, *_TEXTS, _LINK, _RUN_STYLE, _STYLE, _LIST, _DEPTH, _OUTLINE),
    *(_POSITION, *LOOKS, *_NOTES, *_SIGNS, *_CHOICES),
)
_UNSEEN = STRUCK | DOUBLE_STRUCK | HIDDEN
_STRESSED = BOLD | UNDERLINED
# The signs of two fonts that have their own codes. The rest of Wingdings is ornament.
_SYMBOL_CODES = b"\xa3\xb3\xb1\xb4\xb8\xb9\xb0\xb7\xbb\xbe\xd2\xd3\xd4\xa0m"
_SYMBOL_FONT = dict(zip(_SYMBOL_CODES, "≤≥±×÷≠°•≈—®©™€μ", strict=True))
_WINGDINGS = dict(zip(b"\xa8oq\xfe\xfdx\xfc\xfb", "☐☐☐☒☒☒✓✗", strict=True))
_PRIVATE_USE = range(0xF000, 0xF100)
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


def read_paragraphs(root: Element, styles: Styles) -> dict[Element, Shown]:
    """Properties precede their text, so one flat pass, filtered in C, sees all in order."""
    paragraphs: dict[Element, Shown] = {}
    runs: list[Run] = []
    paragraph, shown = root, Shown(runs, [])
    look = usual = 0
    in_runs = False
    for element in root.iter(_TAGS):
        tag = element.tag
        if tag in _RUNS:
            look, in_runs = usual, True
        elif tag in _TEXTS:
            if not look & _UNSEEN and (text := element.text):
                runs.append(Run(raised(text) if look & RAISED else text, look & _STRESSED > 0))
        elif tag == _PARAGRAPH:
            paragraph, runs, look, usual, in_runs = element, [], 0, 0, False
            shown = paragraphs[paragraph] = Shown(runs, [])
        elif bit := LOOKS.get(tag):
            look = look & ~bit if element.get(VALUE) in SWITCHED_OFF else look | bit
            if bit == HIDDEN and not in_runs:
                shown.is_hidden = bool(look & HIDDEN)
        elif tag == _STYLE:
            style = shown.style = styles.get(element.get(VALUE, ""))
            shown.level, shown.is_contents = style.level, style.is_contents
            look = usual = style.on
            shown.is_hidden = bool(look & HIDDEN)
        elif tag == _RUN_STYLE:
            style = styles.get(element.get(VALUE, ""))
            look = look & ~style.off | style.on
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
        elif look & _UNSEEN:
            continue
        elif sign := _SIGNS.get(tag):
            runs.append(sign)
        elif tag in _NOTES:
            shown.notes.append((_NOTES[tag], element.get(f"{W}id", "")))
        else:
            runs.append(Run(_choice(element)))
    return paragraphs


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
        code = int(hexadecimal[:4], 16)
    except ValueError:
        return " "
    code = code & 0xFF if code in _PRIVATE_USE else abs(code)
    if "dings" in font:
        return _WINGDINGS.get(code, " ")
    if font == "Symbol" and chr(code) not in "0123456789%&()+,-./:;<=>[]":
        return _SYMBOL_FONT.get(code, " ")
    return chr(code) if chr(code).isprintable() else " "
