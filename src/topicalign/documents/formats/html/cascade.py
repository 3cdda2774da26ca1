"""Applies a page's own style sheets and style attributes to its words."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from turbohtml import Document, Element, Text
from turbohtml.cssom import StyleSheet, computed_style

from topicalign.documents.formats.colours import (
    WHITE,
    Unseen,
    shows_on,
)
from topicalign.documents.formats.html.additions import (
    LISTS_RESET,
    apply_additions,
    generated_words,
)
from topicalign.documents.formats.html.concealment import (
    concealed,
    hidden_by_convention,
    suspect_styles,
)
from topicalign.documents.formats.html.covers import covered_words
from topicalign.documents.formats.html.paint import (
    colour_of,
    grounds_of,
)
from topicalign.documents.formats.html.parsing import indexed
from topicalign.documents.formats.html.sheets import (
    Rule,
    Sheets,
    may_select,
    names_of,
    selected,
)
from topicalign.documents.formats.html.styles import look_of, normalised

_NOT_DISPLAYED = re.compile(r"display: ?none(?!.*display)")
_NO_STROKE = re.compile(r"text-decoration(?:-line)?: ?none")
_OLD_ATTRIBUTES = (
    ("color", "color"),
    ("text", "color"),
    ("face", "font-family"),
    ("bgcolor", "background-color"),
)


class Styled(NamedTuple):
    hidden: list[Element]
    struck: list[Element]
    raised: list[Element]
    unread: list[str]


def apply_styles(page: Document, body: Element, sheets: Sheets, unseen: Unseen) -> Styled:
    """Take out invisible words, and say which whole elements the styles treat otherwise."""
    strokes = indexed(page, "s, strike")
    own = _own_styles(page, sheets)
    if rules := _rules_in_use(page, sheets.css):  # put where the cascade looks
        css = "".join(f"{selector}{{{style}}}" for selector, style in rules)
        body.insert_before(Element("style", None, [Text(LISTS_RESET + css)]))

    def having(test: Callable[[str], object]) -> list[tuple[Element, str]]:
        found = [(x, style) for style, elements in own.items() if test(style) for x in elements]
        return found + [(x, css) for name, css in rules if test(css) for x in selected(body, name)]

    marked = [(element, look_of(style)) for element, style in having(_is_marking)]
    struck = [x for x, look in marked if look.is_struck and x.tag not in ("html", "body")]
    struck += [x for x in strokes if not _is_restored(x, rules)]
    raised = [x for x, look in marked if look.is_raised and x.tag in ("span", "font", "a")]
    # No style sheet overrules such an attribute, as a rule.
    hidden = [
        x
        for style in own
        if "display" in style and _NOT_DISPLAYED.search(style)
        for x in own[style]
    ]
    invisible: list[Text] = []
    style_of = cache(computed_style)
    try:
        behind = grounds_of(style_of, None if sheets.missing else WHITE)
        paper = behind(body) if rules or body.closest("[style]") else None
        suspect = suspect_styles({*own, *(style for _, style in rules)}, paper or WHITE)
        doubted = having(suspect.__contains__)
        if paper and not shows_on(colour_of(style_of(body)["color"]), paper):
            doubted.append((body, ""))
        invisible += concealed(doubted, hidden, style_of, behind, sheets, unseen)
        invisible += covered_words(body, rules, own, style_of, unseen)
        apply_additions(page, body, rules, own, not sheets.missing)
    except (ValueError, RecursionError):  # selectors that are too costly to match
        sheets.missing = sheets.missing or "within the page"
    if sheets.missing:
        hidden += hidden_by_convention(body, [selector for selector, _ in rules])
    for text in invisible:
        if text.parent is not None:
            text.replace_with(Text(" "))
    return Styled(hidden, struck, raised, generated_words(body, rules))


def _is_marking(style: str) -> bool:
    return "line-through" in style or (
        ("super" in style or "relative" in style) and look_of(style).is_raised
    )


def _own_styles(page: Document, sheets: Sheets) -> dict[str, list[Element]]:
    """The elements by their style, into which old attributes are written."""
    for element in page.select("mark"):
        element.attrs["bgcolor"] = "yellow"
    for element in {*indexed(page, "font, body[text]"), *page.select("[bgcolor]")}:
        if old := [f"{css}:{x};" for key, css in _OLD_ATTRIBUTES if (x := element.attr(key))]:
            element.attrs["style"] = "".join(old) + (element.attr("style") or "")
    written: dict[str, list[Element]] = defaultdict(list)
    for element in page.select("[style]"):
        written[element.attr("style") or ""].append(element)
    styled: dict[str, list[Element]] = defaultdict(list)
    for style, elements in written.items():
        if "var(" in style:
            style = sheets.with_variables(style)
            for element in elements:
                element.attrs["style"] = style
        styled[normalised(style)] += elements
    return styled


def _is_restored(struck: Element, rules: list[Rule]) -> bool:
    """Whether a style takes its stroke away."""
    with suppress(ValueError, RecursionError):
        own = (struck.matches(selector) for selector, style in rules if _NO_STROKE.search(style))
        return bool(_NO_STROKE.search(normalised(struck.attr("style") or ""))) or any(own)
    return False


def _rules_in_use(page: Document, css: str) -> list[Rule]:
    """Most of a site's rules are for classes that a page lacks, and would slow the cascade."""
    if not (rules := StyleSheet(css).rules):
        return []
    names = names_of(page.select("[class], [id]"))
    used = (x for x in rules if may_select(x.selector_text, names))
    return [(x.selector_text, x.style.text.lower()) for x in used]
