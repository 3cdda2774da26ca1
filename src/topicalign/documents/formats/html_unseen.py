"""What a page hides or strikes out is removed. A panel that a click would open is kept."""

import re

from turbohtml import Document, Element, Text

from topicalign.documents.formats.html_styles import look_of
from topicalign.documents.structure.writer import raised

_NO_TEXT = (
    "script, style, noscript, template, svg, canvas, video, audio, select, textarea, rt, rp, "
    "del, s, strike, dialog:not([open])"
)
_HIDDEN = "[hidden]:not([hidden=until-found])"
_NOTE_LINKS = 'a:is([role=doc-noteref], [href^="#fn"], [href^="#"][href*=footnote])'
_LONGEST_MARK = 10  # characters
_CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "href")
_CONTROLS = '[aria-controls], [data-target], [data-bs-target], a[href^="#"]'
_PANEL = (
    "[role=tabpanel], [role=region], [aria-labelledby], [class*=accordion i], [class*=collaps i], "
    "[class*=panel i], [class*=tab-pane i], [class*=faq i], [class*=accordion i] > *"
)
_OPENER = "button, summary, dt, [aria-expanded], [onclick], :has(> button, > [aria-expanded])"
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_SENTENCE = re.compile(r"(?:\S++\s++){3}\S*[.!?;](?!\S)|。")
_LONGEST_TITLE = 150
_SHORTEST_TERMS = 200  # characters, of a text box that is there to be read
_RULE = re.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")
_CLASS = re.compile(r"[a-z]*\.[A-Za-z_][\w-]*")
_CLASS_STYLES = re.compile(r"line-through|vertical-align: ?super")


def remove_unseen(page: Document, body: Element) -> None:
    _apply_classes(page, body)
    _apply_styles(body)
    for element in body.select(f"textarea, input, sup, {_NOTE_LINKS}"):
        _show_as_text(element)
    body.remove(_NO_TEXT)
    if hidden := body.select(f"{_HIDDEN}, [aria-hidden=true]"):
        controlled = {name for control in body.select(_CONTROLS) for name in _targets(control)}
        for element in hidden:
            if _is_panel(element, controlled):
                element.attrs.pop("hidden", None)
                element.attrs.pop("aria-hidden", None)
            elif element.matches(_HIDDEN):
                element.extract()
    for button in body.select("button"):
        if not button.closest(_HEADINGS) and _opens_text(button):
            button.tag = "summary"


def _show_as_text(element: Element) -> None:
    if element.tag in ("sup", "a"):
        if len(element.text) <= _LONGEST_MARK and (text := raised(element.text)) != element.text:
            element.set_text(text)
    elif element.tag == "textarea":
        if len(element.text) > _SHORTEST_TERMS:
            element.tag = "pre"
    elif (value := element.attr("value")) and element.attr("type") in (None, "text", "number"):
        element.replace_with(Text(f" {value} "))


def _apply_styles(body: Element) -> None:
    """Turn styles into the tags and attributes that say the same."""
    for element in body.select("[style]"):
        look = look_of(element.attr("style") or "")
        if look.is_struck:
            element.tag = "s"
        elif look.is_hidden:
            element.attrs["hidden"] = ""
        elif look.is_raised and element.tag in ("span", "font", "a"):
            element.tag = "sup"


def _apply_classes(page: Document, body: Element) -> None:
    """Editors export struck and raised words with a class, whose rule is in a style sheet."""
    for sheet in page.select("style"):
        if not _CLASS_STYLES.search(css := sheet.text):
            continue
        for selectors, declarations in _RULE.findall(css):
            if style := _CLASS_STYLES.search(declarations):
                names = filter(_CLASS.fullmatch, map(str.strip, selectors.split(",")))
                for element in (found for name in names for found in body.select(name)):
                    element.attrs["style"] = f"{element.attr('style') or ''};{style[0]}"


def _targets(control: Element) -> list[str]:
    values = (control.attr(name) or "" for name in _CONTROL_ATTRIBUTES)
    return [target.removeprefix("#") for value in values for target in value.split()]


def _is_panel(element: Element, controlled: set[str]) -> bool:
    if element.matches("[role=dialog], [class*=modal i], [class*=cookie i], [id*=cookie i]"):
        return False
    opener = _neighbour(element, after=False)
    is_opened = opener is not None and opener.matches(_OPENER)
    if not (is_opened or element.attr("id") in controlled or element.matches(_PANEL)):
        return False
    return bool(_SENTENCE.search(element.text))


def _opens_text(button: Element) -> bool:
    """Whether a button is the title of the panel after it."""
    if not button.matches("[aria-expanded], [class*=accordion i], [class*=collaps i]"):
        return False
    panel, parent = _neighbour(button, after=True), button.parent
    if panel is None and isinstance(parent, Element):
        panel = _neighbour(parent, after=True)
    is_title = len(button.text.strip()) <= _LONGEST_TITLE
    return is_title and panel is not None and bool(_SENTENCE.search(panel.text))


def _neighbour(element: Element, *, after: bool) -> Element | None:
    siblings = element.next_siblings if after else element.previous_siblings
    return next((sibling for sibling in siblings if isinstance(sibling, Element)), None)
