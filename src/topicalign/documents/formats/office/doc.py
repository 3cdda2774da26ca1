"""Word 97-2003 files, by [MS-DOC]. What is hidden, deleted or white is marked as struck out.

Those properties are all as long as that of striking, so that nothing in the file moves.
"""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from topicalign.documents.formats.archives import DAMAGED
from topicalign.documents.formats.office.shown import Shown
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.furniture import COUNTER
from topicalign.documents.structure.writer import raised

# Places in the file's header.
_VERSION, _FLAGS, _LENGTHS = 0x02, 0x0A, 0x4C
_CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xFA, 0x102, 0x1A2
_WORD_97, _IS_ENCRYPTED, _HAS_SECOND_TABLE, _IS_8_BIT = 0xC0, 0x100, 0x200, 1 << 30
_PAGE = 512
# The codes of properties.
_DELETED, _STRUCK, _DOUBLE_STRUCK, _HIDDEN = 0x0800, 0x0837, 0x2A53, 0x083C
_POSITION, _COLOUR, _EXACT_COLOUR, _MARKER = 0x2A48, 0x2A42, 0x6870, 0x2A0C
_SHADINGS = {0x4866, 0xCA71}
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_ON, _RAISED, _BLACK, _WHITE = (b"\x01", b"\x81"), b"\x01", b"\x01", b"\x08"
_MAY_BE_SHADED = re.compile(rb"\x2d\x44|\x4d\xc6|\x16\x24\x01")  # or in a table
_FIELD = re.compile("\x13([^\x13-\x15]*)(?:\x14([^\x13-\x15]*))?\x15")
_COUNTS_PAGES = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b")


def as_shown(data: bytes) -> Shown:
    copy = io.BytesIO(data)
    try:
        with olefile.OleFileIO(copy, write_mode=True) as file:
            main = bytearray(file.openstream("WordDocument").read())
            flags = _number(main, _FLAGS, "H")
            if flags & _IS_ENCRYPTED:
                raise ContentError("is locked with a password. Save a copy without one.")
            if _number(main, _VERSION, "H") < _WORD_97:
                raise ContentError("is from Word 95 or before. Save it as .docx.")
            table = file.openstream("1Table" if flags & _HAS_SECOND_TABLE else "0Table").read()
            conceals = _strike_unseen(main, table)
            file.write_stream("WordDocument", bytes(main))
            return Shown(copy.getvalue(), conceals, _margins(main, table))
    except ContentError:
        raise
    except (OSError, ValueError, IndexError, struct.error):
        raise ContentError(DAMAGED) from None


def _number(data: bytes | bytearray, at: int, kind: str = "I") -> int:
    return int(struct.unpack_from(f"<{kind}", data, at)[0])


def _part(main: bytearray, table: bytes, at: int) -> bytes:
    return table[_number(main, at) :][: _number(main, at + 4)]


def _pages(index: bytes) -> Iterator[tuple[int, int, int]]:
    """Where the text starts and ends that each page of properties is for, and that page."""
    count = (len(index) - 4) // 8
    for at in range(0, 4 * count, 4):
        yield _number(index, at), _number(index, at + 4), _number(index, 4 * count + 4 + at) * _PAGE


def _strike_unseen(main: bytearray, table: bytes) -> bool:
    """Say whether any words were concealed."""
    paragraphs = _pages(_part(main, table, _PARAGRAPH_PAGES))
    shaded = [(a, b) for a, b, at in paragraphs if _MAY_BE_SHADED.search(main, at, at + _PAGE)]
    conceals = False
    swaps: set[int] = set()
    for _, _, page in _pages(_part(main, table, _CHARACTER_PAGES)):
        count = main[page + _PAGE - 1]
        for run in range(count):
            start, end = _number(main, page + 4 * run), _number(main, page + 4 * run + 4)
            if not (offset := 2 * main[page + 4 * count + 4 + run]):
                continue
            places, values = _properties(main, page + offset)
            is_white = (
                values.get(_COLOUR) == _WHITE
                and values.get(_EXACT_COLOUR, b"\xff" * 3)[:3] == b"\xff" * 3
            )
            is_bare = not values.keys() & {_MARKER, *_SHADINGS}
            unseen = [
                code for code in (_HIDDEN, _DELETED, _DOUBLE_STRUCK) if values.get(code) in _ON
            ]
            if is_white and is_bare and not any(a < end and start < b for a, b in shaded):
                unseen.append(_COLOUR)
            if values.get(_MARKER) == _BLACK and values.get(_COLOUR, b"\0") in (b"\0", _BLACK):
                unseen.append(_MARKER)
            if unseen:
                swaps.update(places[code] for code in (unseen[0], _STRUCK) if code in places)
                is_told = bool({_HIDDEN, _COLOUR, _MARKER} & set(unseen))
                conceals |= is_told and re.search(rb"\w", main[start:end]) is not None
            elif values.get(_POSITION) == _RAISED:
                main[start:end] = _raised(bytes(main[start:end]))
    for at in swaps:  # only now, since runs share their properties
        struct.pack_into("<HB", main, at, _STRUCK, 1)
    return conceals


def _properties(main: bytearray, start: int) -> tuple[dict[int, int], dict[int, bytes]]:
    """The place and the value of each, by its code."""
    places, values, at = {}, {}, start + 1
    while at + 2 < start + 1 + main[start]:
        code = _number(main, at, "H")
        size = _OPERAND_SIZES[code >> 13] or main[at + 2] + 1
        places[code], values[code] = at, bytes(main[at + 2 : at + 2 + size])
        at += 2 + size
    return places, values


def _raised(text: bytes) -> bytes:
    """Eight bits have only three raised digits, so another becomes an asterisk."""
    if re.fullmatch(rb"(?:[\d,]\0)+", text):
        return raised(text.decode("utf-16-le")).encode("utf-16-le")
    if re.fullmatch(rb"[\d,]+", text):
        return raised(text.decode()).encode("cp1252", "replace").replace(b"?", b"*")
    return text


def _margins(main: bytearray, table: bytes) -> list[str]:
    """The text is the body, the footnotes and then the headers and footers, in pieces."""
    body, notes, length = struct.unpack_from("<3I", main, _LENGTHS)
    pieces, text = _part(main, table, _PIECES), ""
    while pieces[0] == 1:
        pieces = pieces[3 + _number(pieces, 1, "H") :]
    count = (_number(pieces, 1) - 4) // 12
    for piece in range(count):
        first, last = struct.unpack_from("<2I", pieces, 5 + 4 * piece)
        place = _number(pieces, 5 + 4 * count + 4 + 8 * piece + 2)
        start, end = max(first, body + notes) - first, min(last, body + notes + length) - first
        if start < end and place & _IS_8_BIT:
            place = (place ^ _IS_8_BIT) // 2
            text += main[place + start : place + end].decode("cp1252", "replace")
        elif start < end:
            text += main[place + 2 * start : place + 2 * end].decode("utf-16-le", "replace")
    text = _FIELD.sub(lambda x: COUNTER if _COUNTS_PAGES.match(x[1]) else x[2] or "", text)
    return re.sub("[\x01-\x0c\x0e-\x1f]", " ", text).split("\r")
