"""The shapes that float in a Word 97-2003 file. RTF numbers their kinds in the same way."""

import re
import struct

from topicalign.documents.formats.geometry import may_cover
from topicalign.documents.formats.office.doc_text import SHAPE_ENTRY, SHAPES, entries_of, part_of

TWIPS = 20  # to a point
_PICTURE = 75
_LINES = {19, 20, *range(32, 41), *range(85, 89), 185, 186}  # with connectors and brackets
_WORD_ART = range(136, 176)
_MARGIN_SHAPES, _DRAWINGS = 0x1E2, 0x22A  # places in the file's header
# A shape's record, with its kind and its id, and the head of its table of properties.
_SHAPE = re.compile(rb"(..)\x0a\xf0\x08\0\0\0(.{4}).{4}(?:(..)\x0b\xf0.{4})?", re.DOTALL)
_FLOW, _IN_FRONT = 0x41E0, 0x0060  # bits: how text wraps, and whether the shape is under it
_OPACITY = 0x0182
_FILL, _IS_FILLED = 0x01BF, 0x10  # the bit counts only if the one 16 places above it is set
_GROUP, _IS_BEHIND = 0x03BF, 0x20
_IN_LINE = re.compile(rb"\x22\xf1.{4}(?:.{6}){0,32}?\x3f\x05\x01\0\x01\0", re.DOTALL)


def is_painted(kind: int, is_filled: bool) -> bool:
    return kind == _PICTURE or (is_filled and kind not in _LINES and kind not in _WORD_ART)


def has_cover(main: bytearray, table: bytes) -> bool:
    """A picture or a filled shape in front of the text, which does not flow round it."""
    in_front = set()
    for place in SHAPES, _MARGIN_SHAPES:
        for _, _, shape in entries_of(part_of(main, table, place), SHAPE_ENTRY):
            id, left, top, right, bottom, flow = struct.unpack_from("<4s4iH", shape)
            size = (right - left) / TWIPS, (bottom - top) / TWIPS
            if flow & _FLOW == _IN_FRONT and may_cover(*size):
                in_front.add(id)
    drawings = part_of(main, table, _DRAWINGS) if in_front else b""
    return any(_is_cover(x) for x in _SHAPE.finditer(drawings) if x[2] in in_front)


def _is_cover(shape: re.Match[bytes]) -> bool:
    kind, count = (int.from_bytes(shape[at] or b"", "little") >> 4 for at in (1, 3))
    drawings, start = shape.string, shape.end()
    settings = dict(struct.iter_unpack("<HI", drawings[start : start + 6 * count]))
    fill, group = settings.get(_FILL, 0), settings.get(_GROUP, 0)
    is_clear = fill >> 16 & ~fill & _IS_FILLED or settings.get(_OPACITY) == 0
    following = _SHAPE.search(drawings, start)
    is_in_line = _IN_LINE.search(drawings, start, following.start() if following else len(drawings))
    return is_painted(kind, not is_clear) and not (group & _IS_BEHIND or is_in_line)
