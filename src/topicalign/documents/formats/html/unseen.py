"""What a page hides or strikes out is removed. A panel that a click would open is kept."""

import math
import re
from functools import cache

from turbohtml import Document, Element, Text

from topicalign.documents.formats.colours import Unseen
from topicalign.documents.formats.html.cascade import apply_styles
from topicalign.documents.formats.html.parsing import indexed
from topicalign.documents.formats.html.sheets import Sheets
from topicalign.documents.structure.writer import raised

_NO_TEXT = (
    "script, style, noscript, template, svg, canvas, video, audio, select, rt, rp, "
    "del, s, strike, dialog:not([open]), datalist, title, noembed, noframes, "
    "annotation, annotation-xml"
)
_HIDDEN = "[hidden]:not([hidden=until-found]), [popover]"
_NOTE_LINKS = 'a:is([role=doc-noteref],[href^="#fn"],[href^="#"][href*=footnote])'
_LONGEST_MARK = 10  # characters
_CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "popovertarget", "href")
_CONTROLS = '[aria-controls], [data-target], [data-bs-target], [popovertarget], a[href^="#"]'
_PANEL = (
    "[role=tabpanel], [role=region], [aria-labelledby], [class*=accordion i], [class*=collaps i], "
    "[class*=panel i], [class*=tab-pane i], [class*=faq i], [class*=accordion i] > *"
)
_OPENER = "button, summary, dt, [aria-expanded], [onclick], :has(> button, > [aria-expanded])"
_HEADINGS = "h1, h2, h3, h4, h5, h6"
SENTENCE = re.compile(r"(?<!\S)(?:\S++\s++){3}\S*[.!?;](?!\S)|。")
_MOST = 0.9
_LONGEST_TITLE = 150
_SHORTEST_TERMS = 200  # characters, of a text box that is there to be read
_TYPED = (None, "text", "number", "date", "email", "tel", "url", "time", "month")
_OVERLAY = "[role=dialog], [class*=modal i], [class*=cookie i], [id*=cookie i]"


def remove_unseen(page: Document, body: Element, sheets: Sheets, unseen: Unseen) -> list[str]:
    """Name what stays unread. A site's menus and pop-ups go too, but are not hidden text."""
    unread = apply_styles(page, body, sheets, unseen)
    has_scripts, no_text = page.select_one("script[src]") is not None, indexed(page, _NO_TEXT)
    for element in indexed(page, f"sup, {_NOTE_LINKS}, textarea, input, select, mfrac, msup, svg"):
        _show_as_text(element)
    for element in no_text:
        element.extract()
    found = body.select(f"{_HIDDEN}, [aria-hidden=true], button")  # each search of a tree is slow
    if hidden := [x for x in found if x.tag != "button" or x.matches(_HIDDEN)]:
        # Some pages are hidden whole until their scripts have run.
        most = cache(lambda: len(body.text) * _MOST if has_scripts else math.inf)
        controls = body.select(_CONTROLS) if any(x.attr("id") for x in hidden) else ()
        controlled = {name for control in controls for name in _targets(control)}
        for element in hidden:
            if _is_panel(element, controlled):
                element.attrs.pop("hidden", None)
                element.attrs.pop("aria-hidden", None)
            elif element.matches(_HIDDEN) and len(element.text) <= most():
                if not (unseen.has_hidden_text or element.closest(f"nav, {_OVERLAY}")):
                    unseen.has_hidden_text = bool(SENTENCE.search(element.text))
                element.extract()
    for button in found:
        if button.tag == "button" and not button.closest(_HEADINGS) and _opens_text(button):
            button.tag = "summary"
    return unread


def _show_as_text(element: Element) -> None:
    if element.tag in ("sup", "a"):
        if len(element.text) <= _LONGEST_MARK and (text := raised(element.text)) != element.text:
            element.set_text(text)
    elif element.tag == "svg":
        if SENTENCE.search(" ".join(x.text for x in element.select("text, foreignObject"))):
            parts = (x.extract() for x in element.select("text, foreignObject"))
            element.replace_with(Element("div", None, [Element("div", None, [x]) for x in parts]))
    elif element.tag in ("mfrac", "msup"):
        if terms := [x for x in element if isinstance(x, Element)][1:]:
            terms[0].insert_before(Text("/" if element.tag == "mfrac" else "^"))
    elif element.tag == "textarea":
        element.tag = "pre" if len(element.text) > _SHORTEST_TERMS else "span"
    elif not element.matches(_HIDDEN) and (value := _value(element)):
        element.replace_with(Text(f" {value} "))


def _value(field: Element) -> str | None:
    """A box or a list counts if it stands by words: one that stands alone works the site."""
    if field.tag == "input" and field.attr("type") in _TYPED:
        return field.attr("value")
    if field.parent is None or len(field.parent.text.strip()) <= len(field.text.strip()):
        beside = field.closest("tr")
        if beside is None or not beside.text.strip():
            return None
    if field.tag == "select":
        chosen = field.select("option[selected]") or field.select("option")[:1]
        return ", ".join(option.text for option in chosen)
    if field.attr("type") in ("checkbox", "radio"):
        return "☒" if field.matches("[checked]") else "☐"
    return None


def _targets(control: Element) -> list[str]:
    values = (control.attr(name) or "" for name in _CONTROL_ATTRIBUTES)
    return [target.removeprefix("#") for value in values for target in value.split()]


def _is_panel(element: Element, controlled: set[str]) -> bool:
    if element.matches(_OVERLAY):
        return False
    opener = _neighbour(element, after=False)
    is_opened = opener is not None and opener.matches(_OPENER)
    if not (is_opened or element.attr("id") in controlled or element.matches(_PANEL)):
        return False
    return bool(SENTENCE.search(element.text))


def _opens_text(button: Element) -> bool:
    """Whether a button is the title of the panel after it."""
    if not button.matches("[aria-expanded], [class*=accordion i], [class*=collaps i]"):
        return False
    panel, parent = _neighbour(button, after=True), button.parent
    if panel is None and isinstance(parent, Element):
        panel = _neighbour(parent, after=True)
    is_title = len(button.text.strip()) <= _LONGEST_TITLE
    return is_title and panel is not None and bool(SENTENCE.search(panel.text))


def _neighbour(element: Element, *, after: bool) -> Element | None:
    siblings = element.next_siblings if after else element.previous_siblings
    return next((sibling for sibling in siblings if isinstance(sibling, Element)), None)
