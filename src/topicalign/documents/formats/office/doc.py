"""Word 97-2003 files, by [MS-DOC]. What is deleted is struck out, and what is unseen is wiped.

Both are done in place, so that nothing in the file moves.
"""

import io
import re
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import olefile

from topicalign.documents.formats.archives import DAMAGED
from topicalign.documents.formats.colours import Unseen
from topicalign.documents.formats.office.doc_styles import (
    Property,
    Style,
    number_at,
    properties,
    read_styles,
)
from topicalign.documents.formats.office.shown import Shown
from topicalign.documents.refusals import LOCKED, ContentError
from topicalign.documents.structure.furniture import COUNTER, COUNTS_PAGES
from topicalign.documents.structure.writer import raised

# Places in the file's header.
_VERSION, _FLAGS, _LENGTHS = 0x02, 0x0A, 0x4C
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
_WORD_97, _IS_ENCRYPTED, _HAS_SECOND_TABLE, _IS_8_BIT = 0xC0, 0x100, 0x200, 1 << 30
_PAGE, _PARAGRAPH_ENTRY = 512, 13
# The codes of properties.
_DELETED, _STRUCK, _DOUBLE_STRUCK, _HIDDEN = 0x0800, 0x0837, 0x2A53, 0x083C
_POSITION, _COLOUR, _EXACT_COLOUR, _MARKER = 0x2A48, 0x2A42, 0x6870, 0x2A0C
_SHADINGS = {0x4866, 0xCA71}
_STYLE, _SWITCHES = 0x4A30, (_HIDDEN, _DELETED, _DOUBLE_STRUCK)
_AS_INHERITED, _TURNED = b"\x80", b"\x81"
_ON, _RAISED, _BLACK, _WHITE = b"\x01", b"\x01", b"\x01", b"\x08"
_MAY_BE_SHADED = re.compile(rb"\x2d\x44|\x4d\xc6|\x16\x24\x01")  # or in a table
_FIELD = re.compile("\x13([^\x13-\x15]*)(?:\x14([^\x13-\x15]*))?\x15")


def as_shown(data: bytes) -> Shown:
    copy = io.BytesIO(data)
    try:
        with olefile.OleFileIO(copy, write_mode=True) as file:
            main = bytearray(file.openstream("WordDocument").read())
            flags = number_at(main, _FLAGS)
            if flags & _IS_ENCRYPTED:
                raise ContentError(LOCKED)
            if number_at(main, _VERSION) < _WORD_97:
                raise ContentError("is from Word 95 or before. Save it as .docx.")
            table = file.openstream("1Table" if flags & _HAS_SECOND_TABLE else "0Table").read()
            unseen = _take_out_unseen(main, table)
            file.write_stream("WordDocument", bytes(main))
            return Shown(copy.getvalue(), unseen, _margins(main, table))
    except ContentError:
        raise
    except (OSError, ValueError, IndexError, struct.error):
        raise ContentError(DAMAGED) from None


def _part(main: bytearray, table: bytes, at: int) -> bytes:
    return table[number_at(main, at, "I") :][: number_at(main, at + 4, "I")]


def _pages(index: bytes) -> Iterator[tuple[int, int, int]]:
    """Where the text starts and ends that each page of properties is for, and that page."""
    count = (len(index) - 4) // 8
    for at in range(0, 4 * count, 4):
        yield (
            number_at(index, at, "I"),
            number_at(index, at + 4, "I"),
            number_at(index, 4 * count + 4 + at, "I") * _PAGE,
        )


def _runs(main: bytearray, index: bytes, entry_size: int) -> Iterator[tuple[int, int, int]]:
    """Where each run or paragraph starts and ends, and where its properties are, or else 0."""
    for _, _, page in _pages(index):
        count = main[page + _PAGE - 1]
        for run in range(count):
            offset = 2 * main[page + 4 * count + 4 + entry_size * run]
            start, end = struct.unpack_from("<2I", main, page + 4 * run)
            yield start, end, offset and page + offset


def _styled_runs(
    main: bytearray, table: bytes
) -> Iterator[tuple[int, int, list[Style], list[Property]]]:
    """Each run's part in one paragraph: its ends, its styles, its own look."""
    styles = read_styles(_part(main, table, _STYLES))
    paragraphs = sorted(_runs(main, _part(main, table, _PARAGRAPH_PAGES), _PARAGRAPH_ENTRY))
    ends = [end for _, end, _ in paragraphs]
    for start, end, at in _runs(main, _part(main, table, _CHARACTER_PAGES), 1):
        own = list(properties(main, at + 1, at + 1 + main[at])) if at else []
        named = [styles.get(number_at(x.value, 0), []) for x in own if x.code == _STYLE]
        for first, last, place in paragraphs[
            bisect_right(ends, start) : bisect_left(ends, end) + 1
        ]:
            number = place and number_at(main, place + (1 if main[place] else 2))
            chain = [*styles.get(number, ()), *(style for each in named for style in each)]
            yield max(start, first), min(end, last), chain, own


def _take_out_unseen(main: bytearray, table: bytes) -> Unseen:
    paragraphs = _pages(_part(main, table, _PARAGRAPH_PAGES))
    shaded = [(a, b) for a, b, at in paragraphs if _MAY_BE_SHADED.search(main, at, at + _PAGE)]
    narrow = [
        (at, at + last - first) for first, last, at, width in _pieces(main, table) if width == 1
    ]
    unseen = Unseen()
    swaps: set[int] = set()
    for start, end, styles, own in _styled_runs(main, table):
        values = _resolved([*(x for style in styles for x in style.of_letters), *own])
        is_white = (
            values.get(_COLOUR) == _WHITE
            and values.get(_EXACT_COLOUR, b"\xff" * 3)[:3] == b"\xff" * 3
        )
        is_shaded = is_white and (
            bool(values.keys() & {_MARKER, *_SHADINGS})
            or any(a < end and start < b for a, b in shaded)
            or any(_MAY_BE_SHADED.search(style.of_paragraphs) for style in styles)
        )
        is_blacked = values.get(_MARKER) == _BLACK and values.get(_COLOUR, b"\0") in (b"\0", _BLACK)
        is_hidden = values.get(_HIDDEN) == _ON or is_blacked or (is_white and not is_shaded)
        if values.get(_DELETED) == _ON:
            places = {x.code: x.place for x in own}
            swaps.update(places[code] for code in (_DELETED, _STRUCK) if code in places)
        elif is_hidden or is_shaded or values.get(_DOUBLE_STRUCK) == _ON:
            encoding = "latin-1" if any(a <= start < b for a, b in narrow) else "utf-16-le"
            words = main[start:end].decode(encoding, "replace")
            if values.get(_DOUBLE_STRUCK) == _ON or unseen.hides(
                words, False if is_hidden else None
            ):
                main[start:end] = _wiped(bytes(main[start:end]), encoding)
        elif values.get(_POSITION) == _RAISED:
            main[start:end] = _raised(bytes(main[start:end]))
    for at in swaps:  # only now, since runs share their properties
        struct.pack_into("<HB", main, at, _STRUCK, 1)
    return unseen


def _resolved(looks: list[Property]) -> dict[int, bytes]:
    """The last of each code holds, but a switch may keep what it inherits, or turn it round."""
    values: dict[int, bytes] = {}
    for code, value, _ in looks:
        if code not in _SWITCHES or value not in (_AS_INHERITED, _TURNED):
            values[code] = value
        elif value == _TURNED:
            values[code] = b"\0" if values.get(code) == _ON else _ON
    return values


def _wiped(text: bytes, encoding: str) -> bytes:
    """The marks of paragraphs, cells and fields stay. Each letter becomes an unseen hyphen."""
    width = len(" ".encode(encoding))
    letters = (text[at : at + width] for at in range(0, len(text), width))
    unseen = "\x1f".encode(encoding)
    return b"".join(x if int.from_bytes(x, "little") < ord(" ") else unseen for x in letters)


def _raised(text: bytes) -> bytes:
    """Eight bits have only three raised digits, so another becomes an asterisk."""
    if re.fullmatch(rb"(?:[\d,]\0)+", text):
        return raised(text.decode("utf-16-le")).encode("utf-16-le")
    if re.fullmatch(rb"[\d,]+", text):
        return raised(text.decode()).encode("cp1252", "replace").replace(b"?", b"*")
    return text


def _pieces(main: bytearray, table: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Each one's first and last character, its place, and the bytes that a character takes."""
    pieces = _part(main, table, _PIECES)
    while pieces[0] == 1:
        pieces = pieces[3 + number_at(pieces, 1) :]
    count = (number_at(pieces, 1, "I") - 4) // 12
    for piece in range(count):
        first, last = struct.unpack_from("<2I", pieces, 5 + 4 * piece)
        place = number_at(pieces, 5 + 4 * count + 4 + 8 * piece + 2, "I")
        yield (
            (first, last, (place ^ _IS_8_BIT) // 2, 1)
            if place & _IS_8_BIT
            else (first, last, place, 2)
        )


def _margins(main: bytearray, table: bytes) -> list[str]:
    """The text is the body, the footnotes and then the headers and footers, in pieces."""
    body, notes, length = struct.unpack_from("<3I", main, _LENGTHS)
    text = ""
    for first, last, place, width in _pieces(main, table):
        start, end = max(first, body + notes) - first, min(last, body + notes + length) - first
        if start < end:
            letters = main[place + width * start : place + width * end]
            text += letters.decode("cp1252" if width == 1 else "utf-16-le", "replace")
    text = text.replace("\x1f", "")
    text = _FIELD.sub(lambda x: COUNTER if COUNTS_PAGES.match(x[1]) else x[2] or "", text)
    return re.sub("[\x01-\x0c\x0e-\x1f]", " ", text).split("\r")
