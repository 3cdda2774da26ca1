"""Lengths, and where words must be, in formats that do not lay their pages out. All in points."""

import math
import re

from topicalign.documents.structure.wording import ends_with_stop

LETTER_HEIGHT, WORD_WIDTH = 7, 24  # a smaller box is a bullet, an icon or a rule

_LENGTH = re.compile(r"(-?\d*\.?\d+)(p[tx]|r?em|in|[cm]m|ch)|0%?")
_UNITS = {"pt": 1, "px": 0.75, "em": 12, "rem": 12, "ch": 6, "in": 72, "cm": 28.35, "mm": 2.835}
_LETTER_WIDTH, _LINE_WIDTH, _LINE_HEIGHT = 5, 450, 14


def points(length: str) -> float | None:
    """None for one that depends on the layout."""
    found = _LENGTH.fullmatch(length)
    return None if found is None else float(found[1]) * _UNITS[found[2]] if found[1] else 0


def lies_on(paragraph: str, left: float, top: float, width: float, height: float) -> bool:
    """Whether a box, placed from the corner of a paragraph in type of a usual size, is on it.

    A short line that is no sentence does not count: logos and signatures stand by those.
    """
    length = _LETTER_WIDTH * len(paragraph.replace("_", "").strip())
    across = min(left + width, length, _LINE_WIDTH) - max(left, 0)
    down = min(top + height, math.ceil(length / _LINE_WIDTH) * _LINE_HEIGHT) - max(top, 0)
    is_prose = length > _LINE_WIDTH or ends_with_stop(paragraph.strip())
    return is_prose and across >= WORD_WIDTH and down >= LETTER_HEIGHT
