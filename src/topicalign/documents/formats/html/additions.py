"""What styles add to a page's words: gaps, the numbers of a list, and a symbol font's signs."""

import re
from collections.abc import Mapping, Sequence

from turbohtml import Document, Element, Node, Text
from turbohtml.cssom import computed_style

from topicalign.documents.formats.html.sheets import Rule, selected
from topicalign.documents.formats.html.styles import list_type, normalised
from topicalign.documents.formats.symbol_fonts import in_symbols, is_symbol_font

# A browser's own rule, without which an inner list would inherit the numbers of the outer.
LISTS_RESET = ":where(ol){list-style-type:initial}"
UNNUMBERED = "none"

_NO_NUMBERS = re.compile(r"list-style[\w-]*: ?(?:none|circle|square)")
_INLINE = ":is(span, a, b, strong, i, em, small, label, time, cite, font)"
_BLOCK = re.compile(r"display: ?(?:block|flex|grid|table|list-item)")
_ROW = re.compile(r"display: ?(?:inline-)?(?:flex|grid)")
_FONT = re.compile(r"""(?<![\w-])font-family: ?["']?([^;,"']+)""")
_GENERATED = re.compile(r"""(?<![\w-])content: ?["']((?:[^\s"']++ ){3}[^"']++)""")
_PSEUDO_ELEMENT = re.compile(r"::?(?:before|after|marker)\b")


def apply_additions(
    page: Document,
    body: Element,
    rules: Sequence[Rule],
    own: Mapping[str, list[Element]],
    is_whole: bool,
) -> None:
    """`own` has the elements by their style attribute. `is_whole` if no sheet is missing."""
    boxes = [x for selector in _boxes(rules) for x in selected(body, selector)]
    signs: list[tuple[Element, str]] = []
    for style, elements in own.items():
        if "display" in style and _ROW.search(style):
            boxes += [x for row in elements for x in row if isinstance(x, Element)]
        if font := _symbol_font(style):
            signs += [(element, font) for element in elements]
    for selector, style in rules:
        if font := _symbol_font(style):
            signs += [(element, font) for element in selected(body, selector)]
    for element, kind in _list_types(page, body, rules, is_whole):
        element.attrs["type"] = kind
    for box in [x for x in boxes if _touches_words(x) and _stands_apart(x)]:
        box.insert_before(Text(" "))
        box.insert_after(Text(" "))
    for element, font in dict(signs).items():
        for text in [x for x in element if isinstance(x, Text)]:
            text.replace_with(Text(in_symbols(font, text.data)))


def generated_words(body: Element, rules: Sequence[Rule]) -> list[str]:
    """Wording that is in a style sheet, and not in the page."""
    found = ((x, _GENERATED.search(style)) for x, style in rules if "content" in style)
    return [
        f"the words that a style sheet adds, {words[1][:40]!r}"
        for selector, words in found
        if words and selected(body, _PSEUDO_ELEMENT.sub("", selector))
    ]


def _list_types(
    page: Document, body: Element, rules: Sequence[Rule], is_whole: bool
) -> list[tuple[Element, str]]:
    """How each list, or an item that has a counter, is numbered, as `type` would say it."""
    counted = [(selector, style) for selector, style in rules if "counter" in style]
    types = []
    for item in page.select("ol > li:first-of-type"):
        if not isinstance(numbered := item.parent, Element):
            continue
        own = normalised(numbered.attr("style") or "")
        if not (rules or own):
            continue
        name = computed_style(item)["list-style-type"] if rules else ""
        style = own if "list-style" in own else f"list-style:{name}"
        if kind := list_type(style):
            types.append((numbered, kind))
        elif is_whole and not counted and _NO_NUMBERS.search(style):
            types.append((numbered, UNNUMBERED))
    for selector, style in counted:
        if kind := list_type(style):
            items = selected(body, f"li:is({_PSEUDO_ELEMENT.sub('', selector)})")
            types += [(item, kind) for item in items]
    return types


def _boxes(rules: Sequence[Rule]) -> list[str]:
    """One search for all the rules, since each is slow."""
    blocks, rows = (
        ", ".join(selector for selector, style in rules if kind.search(style))
        for kind in (_BLOCK, _ROW)
    )
    return [f"{_INLINE}:is({blocks})"] * bool(blocks) + [f":is({rows}) > {_INLINE}"] * bool(rows)


def _touches_words(box: Element) -> bool:
    """A lone letter may be a word's large initial."""

    def text_of(node: Node | None) -> str:
        return node.text if isinstance(node, Element | Text) else ""

    before, own, after = map(text_of, (box.previous_sibling, box, box.next_sibling))
    joints = (before[-1:] + own[:1], own[-1:] + after[:1])
    is_initial = len(own) == 1 and own.isalpha()
    return not is_initial and any(len(x.strip()) == 2 and x[1].isalnum() for x in joints)


def _stands_apart(box: Element) -> bool:
    if _BLOCK.match(f"display:{computed_style(box)['display']}"):
        return True
    row = box.parent
    return isinstance(row, Element) and bool(
        _ROW.match(f"display:{computed_style(row)['display']}")
    )


def _symbol_font(style: str) -> str | None:
    font = _FONT.search(style) if "symbol" in style or "dings" in style else None
    return font[1] if font and is_symbol_font(font[1]) else None
