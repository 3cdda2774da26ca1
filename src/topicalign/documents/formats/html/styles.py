"""What an element's tag and style attribute say of how its text reads."""

import re
from functools import lru_cache
from typing import NamedTuple

from topicalign.documents.formats.geometry import points

HEADINGS = {f"h{level}": level for level in range(1, 7)}
ANY_HEADING = ", ".join(HEADINGS)
BLOCKS = frozenset((
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd",
    "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header",
    "hgroup", "hr", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary",
    "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
))  # fmt: skip

_BOLD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)|text-decoration: ?underline")
_PLAIN_STYLE = re.compile(r"font-weight: ?(?:normal|[1-4]00)")
_RAISED_STYLE = re.compile(r"(?<![\w-])top: ?-[\d.]")
_INLINE_STYLE = re.compile(r"display: ?inline(?![\w-])")
_BLOCK_STYLE = re.compile(r"display: ?(?:block|list-item)")
_PAGE_BREAK = re.compile(r"break-(before|after): ?(?:always|page)")
_BOX_STYLE = re.compile(r"display: ?(?:inline-block|inline-flex|table-cell)")
_MARGIN = re.compile(r"(?:margin|padding)-(left|right): ?([\w.]+)")
_LIST_STYLE = re.compile(
    r"(?:list-style(?:-type)?:[\w ]*?|counter\([\w -]+, ?)"
    r"(?:(?P<case>lower|upper)-(?P<kind>alpha|latin|roman)|(?P<decimal>decimal))"
)
_NARROWEST_GAP = 3  # points, about a space; less only sets letters apart


class Look(NamedTuple):
    """What a style attribute says. `bold` is None where it says nothing of that."""

    bold: bool | None = None
    is_block: bool = False
    is_inline: bool = False
    is_struck: bool = False
    is_raised: bool = False
    gap_before: str = ""
    gap_after: str = ""
    page_break: str | None = None


UNSTYLED = Look()


def normalised(style: str) -> str:
    """In lower case, with at most a space after each colon and none before it."""
    return " ".join(style.lower().split()).replace(" :", ":")


def list_type(style: str) -> str | None:
    """The numbers that it gives to a list's items, as a `type` attribute names them."""
    found = _LIST_STYLE.search(style) if "list-style" in style or "counter" in style else None
    if found is None or found["decimal"]:
        return "1" if found else None
    letter = "i" if found["kind"] == "roman" else "a"
    return letter.upper() if found["case"] == "upper" else letter


@lru_cache(maxsize=1024)
def look_of(style: str) -> Look:
    style = normalised(style)
    page_break = _PAGE_BREAK.search(style)
    # A box with no width only keeps a word or a letter in one piece.
    is_box = _BOX_STYLE.search(style) and "width" in style
    sides = [side for side, size in _MARGIN.findall(style) if (points(size) or 0) >= _NARROWEST_GAP]
    return Look(
        True if _BOLD_STYLE.search(style) else False if _PLAIN_STYLE.search(style) else None,
        bool(_BLOCK_STYLE.search(style)),
        bool(_INLINE_STYLE.search(style)),
        "line-through" in style,
        "super" in style or ("relative" in style and bool(_RAISED_STYLE.search(style))),
        " " if is_box or "left" in sides else "",
        " " if is_box or "right" in sides else "",
        page_break[1] if page_break else None,
    )
