"""Lengths in formats that do not lay their pages out. All in points."""

import re

LETTER_HEIGHT, WORD_WIDTH = 7, 24  # a smaller box is a bullet, an icon or a rule
EMUS_PER_POINT = 12_700  # the unit of drawings in Word and PowerPoint files

_LENGTH = re.compile(r"(-?\d{0,9}\.?\d+)(p[tx]|r?em|in|[cm]m|ch)|0%?")
_UNITS = {"pt": 1, "px": 0.75, "em": 12, "rem": 12, "ch": 6, "in": 72, "cm": 28.35, "mm": 2.835}


def points(length: str) -> float | None:
    """None for one that depends on the layout."""
    found = _LENGTH.fullmatch(length)
    return None if found is None else float(found[1]) * _UNITS[found[2]] if found[1] else 0


def may_cover(width: float | None, height: float | None) -> bool:
    """Whether a box is as large as a word. A side that is not known may be."""
    return not (
        (width is not None and width < WORD_WIDTH)
        or (height is not None and height < LETTER_HEIGHT)
    )
