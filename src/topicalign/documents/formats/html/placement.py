"""Where transforms and grids put a page's boxes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from turbohtml import Element

from topicalign.documents.formats.geometry import points
from topicalign.documents.formats.html.paint import StyleOf
from topicalign.documents.formats.html.sheets import Rule, selected

_SHIFT = re.compile(
    r"(?<![\w-])transform: ?translate(x|y|3d)?\(([^(),]++)(?:, ?([^(),]++))?[^()]*+\)(?= ?(?:;|$))"
)
_CELL = re.compile(r"grid-(area|row|column)(?:-start)?: ?(?!auto|span)([\w-]++)(?: ?/ ?([\w-]++))?")


def shift_of(css: str) -> dict[str, float]:
    """By how much a transform moves a box to the right and down, if that is all that it does."""
    if (found := _SHIFT.search(css)) is None:
        return {}
    lengths = ("0", found[2]) if found[1] == "y" else (found[2], found[3] or "0")
    left, top = (0 if x == "-50%" else points(x) for x in lengths)  # that only centres it
    return {} if left is None or top is None else {"left": left, "top": top}


def stacked_items(
    body: Element, rules: Sequence[Rule], own: Mapping[str, list[Element]], style_of: StyleOf
) -> dict[Element, set[Element]]:
    """The items of grids that start in one cell with others, and all the items of that cell."""
    styled = [
        (css, selected(body, name)) for name, css in rules if "grid-" in css and _CELL.search(css)
    ]
    styled += [(css, elements) for css, elements in own.items() if "grid-" in css]
    starts: dict[Element, dict[str, str]] = defaultdict(dict)
    for css, elements in styled:
        for side, first, second in _CELL.findall(css):
            start = {"row": first, "column": second or first} if side == "area" else {side: first}
            for element in elements:
                starts[element] |= start
    cells = defaultdict(set)
    for element, start in starts.items():
        if (
            len(start) == 2
            and (grid := element.parent)
            and isinstance(grid, Element)
            and "grid" in style_of(grid)["display"]
        ):
            cells[grid, start["row"], start["column"]].add(element)
    return {item: items for items in cells.values() if len(items) > 1 for item in items}


def without_shift(css: str) -> str:
    return _SHIFT.sub("", css) if shift_of(css) else css
