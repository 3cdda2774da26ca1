"""What a page hides or strikes out is removed. A panel that a click would open is kept."""

import math
from collections.abc import Callable
from functools import cache

from turbohtml import Document, Element, Text

from topicalign.documents.formats.colours import Unseen
from topicalign.documents.formats.html.body import is_about_cookies
from topicalign.documents.formats.html.cascade import apply_styles
from topicalign.documents.formats.html.parsing import indexed
from topicalign.documents.formats.html.sheets import Sheets
from topicalign.documents.formats.html.statements import has_statement, has_wording
from topicalign.documents.formats.html.styles import ANY_HEADING
from topicalign.documents.structure.writer import raised

_NO_TEXT = (
    "script, style, noscript, template, svg, canvas, video, audio, select, rt, rp, "
    "del, datalist, title, noembed, noframes"
)
_HIDDEN = "[hidden]:not([hidden=until-found]), [popover], dialog:not([open])"
_MAY_BE_HIDDEN = f"{_HIDDEN}, [aria-hidden=true]"
_NOTE_LINKS = 'a:is([role=doc-noteref],[href^="#fn"],[href^="#"][href*=footnote])'
_LONGEST_MARK = 10  # characters
_CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "popovertarget", "href")
_CONTROLS = '[aria-controls], [data-target], [data-bs-target], [popovertarget], a[href^="#"]'
_PANEL = (
    "[role=tabpanel], [role=region], [aria-labelledby], [class*=accordion i], [class*=collaps i], "
    "[class*=panel i], [class*=tab-pane i], [class*=faq i], [class*=accordion i] > *"
)
_OPENER = "button, summary, dt, [aria-expanded], [onclick], :has(> button, > [aria-expanded])"
_MOST = 0.9
_LONGEST_TITLE = 150
_SHORTEST_TERMS = 200  # characters, of a text box that is there to be read
_TYPED = ("text", "number", "date", "datetime-local", "email", "tel", "url", "time", "month")
_OVERLAY = "dialog, [role=dialog], [class*=modal i]"
_COOKIES = "[class*=cookie i], [id*=cookie i]"


def remove_unseen(page: Document, body: Element, sheets: Sheets, unseen: Unseen) -> list[str]:
    """Name what stays unread. A site's menus and pop-ups go too, but are not hidden text."""
    # Searches are quickest in a row, and before the tree changes.
    has_scripts, no_text = page.select_one("script[src]") is not None, indexed(page, _NO_TEXT)
    signs = indexed(page, f"sup, {_NOTE_LINKS}, textarea, input, select, math, svg")
    buttons, hidden = page.select("button"), body.select(_MAY_BE_HIDDEN)
    styled = apply_styles(page, body, sheets, unseen)
    for element in styled.hidden:
        element.attrs["hidden"] = ""
    for element in styled.raised:
        element.tag = "sup"
    for element in dict.fromkeys([*styled.raised, *signs]):
        _show_as_text(element)
    for element in (*no_text, *styled.struck):
        element.extract()
    if hidden := [x for x in dict.fromkeys([*hidden, *styled.hidden]) if body in x.ancestors]:
        _remove_hidden(hidden, body, has_scripts, unseen)
    for button in buttons:
        if not button.closest(ANY_HEADING) and _opens_text(button):
            button.tag = "summary"
    return styled.unread


def _remove_hidden(hidden: list[Element], body: Element, has_scripts: bool, unseen: Unseen) -> None:
    # Some pages are hidden whole until their scripts have run.
    most = cache(lambda: len(body.text) * _MOST if has_scripts else math.inf)
    controls = body.select(_CONTROLS) if any(x.attr("id") for x in hidden) else ()
    controlled = {name for control in controls for name in _targets(control)}
    panels = {element for element in hidden if _is_panel(element, controlled)}
    for element in hidden:
        if element in panels:
            element.attrs.pop("hidden", None)
            element.attrs.pop("aria-hidden", None)
        elif element.matches(_HIDDEN) and len(element.text) <= most():
            is_data = element.select_one("ix\\:header") is not None  # a filing's, for machines
            if not (unseen.has_hidden_text or is_data):
                unseen.has_hidden_text = _says_something(element)
            element.extract()


def _show_as_text(element: Element) -> None:
    if element.tag in ("sup", "a"):
        if len(element.text) <= _LONGEST_MARK and (text := raised(element.text)) != element.text:
            element.set_text(text)
    elif element.tag == "svg":
        if parts := element.select("text, foreignObject"):
            lines = Element("div", None, [Element("div", None, [x.extract()]) for x in parts])
            if has_wording(lines):
                element.replace_with(lines)
    elif element.tag == "math":
        for part in element.remove("annotation, annotation-xml").select("mfrac, msup"):
            if terms := [x for x in part if isinstance(x, Element)][1:]:
                terms[0].insert_before(Text("/" if part.tag == "mfrac" else "^"))
    elif element.tag == "textarea":
        element.tag = "pre" if len(element.text) > _SHORTEST_TERMS else "span"
    elif not element.matches(_HIDDEN) and (value := _value(element)):
        element.replace_with(Text(f" {value} "))


def _value(field: Element) -> str | None:
    """A box or a list counts if it stands by words: one that stands alone works the site."""
    kind = (field.attr("type") or "text").lower()
    if field.tag == "input" and kind in _TYPED:
        return field.attr("value")
    if kind in ("submit", "button"):
        label = field.attr("value") or ""
        return label if has_statement(Element("button", None, [Text(label)])) else None
    if field.parent is None or len(field.parent.text.strip()) <= len(field.text.strip()):
        row, form = field.closest("tr"), field.attr("id") and field.closest("form, fieldset")
        if not ((row and row.text.strip()) or (form and form.select_one("label[for]"))):
            return None
    if field.tag == "select":
        chosen = field.select("option[selected]") or field.select("option")[:1]
        return ", ".join(option.text for option in chosen)
    if kind in ("checkbox", "radio"):
        return "☒" if field.matches("[checked]") else "☐"
    return None


def _targets(control: Element) -> list[str]:
    values = (control.attr(name) or "" for name in _CONTROL_ATTRIBUTES)
    return [target.removeprefix("#") for value in values for target in value.split()]


def _is_panel(element: Element, controlled: set[str]) -> bool:
    is_opened = element.attr("id") in controlled
    if not (is_opened or element.matches(_OVERLAY)):
        opener = _neighbour(element, after=False)
        is_opened = element.matches(_PANEL) or (opener is not None and opener.matches(_OPENER))
    return is_opened and _says_something(element, has_wording)


def _says_something(element: Element, test: Callable[[Element], bool] = has_statement) -> bool:
    """Unlike a menu, or a site's notice of its cookies."""
    if element.closest("nav"):
        test = has_statement
    is_notice = element.matches(_COOKIES) and is_about_cookies(element)
    return not is_notice and test(element)


def _opens_text(button: Element) -> bool:
    """Whether a button is the title of the panel after it."""
    if not button.matches("[aria-expanded], [class*=accordion i], [class*=collaps i]"):
        return False
    panel, parent = _neighbour(button, after=True), button.parent
    if panel is None and isinstance(parent, Element):
        panel = _neighbour(parent, after=True)
    is_title = len(button.text.strip()) <= _LONGEST_TITLE
    return is_title and panel is not None and has_wording(panel)


def _neighbour(element: Element, *, after: bool) -> Element | None:
    siblings = element.next_siblings if after else element.previous_siblings
    return next((sibling for sibling in siblings if isinstance(sibling, Element)), None)
