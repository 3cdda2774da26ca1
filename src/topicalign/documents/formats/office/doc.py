"""Word 97-2003 files, by [MS-DOC]. What is deleted is struck out, and what is unseen is wiped.

Both are done in place, so that nothing in the file moves.
"""

import io
import re
import struct
from bisect import bisect_right
from itertools import accumulate

import olefile

from topicalign.documents.formats.archives import DAMAGED
from topicalign.documents.formats.colours import Unseen, are_alike
from topicalign.documents.formats.office.doc_shapes import has_cover
from topicalign.documents.formats.office.doc_signs import StandIns, font_names, form_value
from topicalign.documents.formats.office.doc_styles import (
    Property,
    number_at,
)
from topicalign.documents.formats.office.doc_text import (
    PAGE,
    PARAGRAPH_PAGES,
    PARAGRAPH_SHADING,
    pages_of,
    part_of,
    pieces_of,
    styled_runs,
    text_boxes,
    text_of,
)
from topicalign.documents.formats.office.shown import BOX_FOLLOWS, UNREAD_FIELDS, Shown
from topicalign.documents.formats.symbol_fonts import inserted_sign, is_symbol_font
from topicalign.documents.limits import DEEPEST_EMBEDDING
from topicalign.documents.refusals import LOCKED, ContentError
from topicalign.documents.structure.furniture import COUNTER, COUNTS_PAGES
from topicalign.documents.structure.writer import raised

# Places in the file's header.
_VERSION, _FLAGS, _LENGTHS = 0x02, 0x0A, 0x4C
_FONTS = 0x112
_HEADERS, _BOXES, _HEADER_BOXES = 2, 6, 7  # among the stories
_WORD_97, _IS_ENCRYPTED, _HAS_SECOND_TABLE = 0xC0, 0x100, 0x200
# The codes of properties.
_DELETED, _STRUCK, _DOUBLE_STRUCK, _HIDDEN = 0x0800, 0x0837, 0x2A53, 0x083C
_POSITION, _COLOUR, _EXACT_COLOUR, _MARKER = 0x2A48, 0x2A42, 0x6870, 0x2A0C
_SHADING = 0xCA71
_SHADINGS = {0x4866, _SHADING}
_SIZE, _FONT, _SYMBOL, _DATA = 0x4A43, 0x4A4F, 0x6A09, 0x6A03
_ENCODINGS = {1: "latin-1", 2: "utf-16-le"}  # by the bytes that a letter takes
_TINY = (b"\1\0", b"\2\0")  # half points
_REACH_OF_A_FIELD = 100  # letters
_SWITCHES = (_HIDDEN, _DELETED, _DOUBLE_STRUCK)
_AS_INHERITED, _TURNED = b"\x80", b"\x81"
_ON, _RAISED, _BLACK, _WHITE = b"\x01", b"\x01", b"\x01", b"\x08"
_MAY_BE_SHADED = re.compile(rb"\x2d\x44|\x4d\xc6|\x16\x24\x01")  # or in a table
_UNREAD_FIELD = re.compile(f"\x13 *({'|'.join(UNREAD_FIELDS)}) ")
_SET_FIELD = re.compile(rb"\x13\0 \0S\0E\0T\0 \0[^\x13-\x15]*+\x14\0([^\x13-\x15]*+)(?=\x15\0)")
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
            forms = file.openstream("Data").read() if file.exists("Data") else b""
            text = text_of(main, table)
            stand_ins = StandIns(text)
            unseen = _make_as_shown(main, table, forms, stand_ins)
            unseen.has_cover = has_cover(main, table)
            margins, boxes = _margins_and_boxes(main, table, stand_ins)
            file.write_stream("WordDocument", bytes(main))
            unread = [UNREAD_FIELDS[kind] for kind in _UNREAD_FIELD.findall(text)]
            unread += ["some of its signs and choices"] * stand_ins.have_run_out
            return Shown(copy.getvalue(), unseen, margins, unread, boxes, stand_ins.meanings)
    except ContentError:
        raise
    except (OSError, ValueError, IndexError, struct.error):
        raise ContentError(DAMAGED) from None


def _make_as_shown(main: bytearray, table: bytes, forms: bytes, stand_ins: StandIns) -> Unseen:
    paragraphs = pages_of(part_of(main, table, PARAGRAPH_PAGES))
    shaded = [(a, b) for a, b, at in paragraphs if _MAY_BE_SHADED.search(main, at, at + PAGE)]
    narrow = [
        (at, at + last - first) for first, last, at, width in pieces_of(main, table) if width == 1
    ]
    unseen = Unseen()
    swaps: set[int] = set()
    fonts = font_names(part_of(main, table, _FONTS))
    choices: list[tuple[int, str, str]] = []

    def encoding_at(place: int) -> str:
        return _ENCODINGS[1 if any(a <= place < b for a, b in narrow) else 2]

    for start, end, styles, own in styled_runs(main, table):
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
        is_hidden = (
            values.get(_HIDDEN) == _ON or _is_illegible(values) or (is_white and not is_shaded)
        )
        font = number_at(values.get(_SYMBOL) or values.get(_FONT) or b"\xff\xff", 0)
        if values.get(_DELETED) == _ON:
            places = {x.code: x.place for x in own}
            swaps.update(places[code] for code in (_DELETED, _STRUCK) if code in places)
        elif is_hidden or is_shaded or values.get(_DOUBLE_STRUCK) == _ON:
            encoding = encoding_at(start)
            words = main[start:end].decode(encoding, "replace")
            if values.get(_DOUBLE_STRUCK) == _ON or unseen.hides(
                words, False if is_hidden else None
            ):
                main[start:end] = _wiped(bytes(main[start:end]), encoding)
        elif _DATA in values and (value := form_value(forms, number_at(values[_DATA], 0, "I"))):
            choices.append((start, encoding_at(start), value))
        elif font < len(fonts) and (_SYMBOL in values or is_symbol_font(fonts[font])):
            encoding = encoding_at(start)
            letters = main[start:end].decode(encoding, "replace")
            if _SYMBOL in values:  # the text has only a bracket in its place
                letters = letters.replace("(", chr(number_at(values[_SYMBOL], 2)))
            signs = b"".join(_sign(x, fonts[font], stand_ins, encoding) for x in letters)
            main[start:end] = signs[: end - start].ljust(end - start, b"\0")
        elif values.get(_POSITION) == _RAISED:
            main[start:end] = _raised(bytes(main[start:end]))
    # LibreOffice saves the result of such a field, though none shows.
    for field in list(_SET_FIELD.finditer(main)):
        main[field.start(1) : field.end(1)] = _wiped(field[1], "utf-16-le")
    for place, encoding, value in choices:
        _replace_field(main, place, stand_ins.of(value, encoding), encoding)
    for at in swaps:  # only now, since runs share their properties
        struct.pack_into("<HB", main, at, _STRUCK, 1)
    return unseen


def _is_illegible(values: dict[int, bytes]) -> bool:
    """Tiny, blacked out by a marker, or in the colour of its shading."""
    if values.get(_SIZE) in _TINY:
        return True
    if values.get(_MARKER, b"\0") != b"\0":
        return values[_MARKER] == _BLACK and values.get(_COLOUR, b"\0") in (b"\0", _BLACK)
    ink = values.get(_EXACT_COLOUR) or (bytes(4) if values.get(_COLOUR) == _BLACK else b"")
    for shading in filter(None, map(values.get, (_SHADING, PARAGRAPH_SHADING))):
        ground = shading[1:5] if shading[9:] == b"\1\0" else shading[5:9]  # solid, or clear
        if ground[3:] == b"\0":  # or else it is automatic
            return ink[3:] == b"\0" and are_alike(
                (ink[0], ink[1], ink[2]), (ground[0], ground[1], ground[2])
            )
    return False


def _sign(letter: str, font: str, stand_ins: StandIns, encoding: str) -> bytes:
    if letter <= " ":  # the mark of a paragraph, a cell or a field
        return letter.encode(encoding)
    sign = inserted_sign(font, letter)
    return sign.encode(encoding) if sign.isascii() else stand_ins.of(sign, encoding)


def _replace_field(main: bytearray, within: int, letter: bytes, encoding: str) -> None:
    begin, end, unseen = (mark.encode(encoding) for mark in "\x13\x15\x1f")
    reach = _REACH_OF_A_FIELD * len(letter)
    start, last = (
        main.rfind(begin, max(within - reach, 0), within),
        main.find(end, within, within + reach),
    )
    if 0 <= start < last and (last - start) % len(letter) == 0:
        main[start : last + len(letter)] = letter + unseen * ((last - start) // len(letter))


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


def _margins_and_boxes(
    main: bytearray, table: bytes, stand_ins: StandIns
) -> tuple[list[str], list[list[str]]]:
    """Of the file's stories, anydoc reads the body and the notes. Each box's anchor is marked."""
    starts = list(accumulate(struct.unpack_from("<8I", main, _LENGTHS), initial=0))
    pieces = list(pieces_of(main, table))
    firsts = [piece[0] for piece in pieces]

    def story(number: int) -> str:
        return text_of(main, table, *starts[number : number + 2])

    def lines(text: str, counter: str) -> list[str]:
        for _ in range(DEEPEST_EMBEDDING):  # inner fields first
            text = _FIELD.sub(lambda x: counter if COUNTS_PAGES.match(x[1]) else x[2] or "", text)
        text = text.replace("\x1f", "").replace("\x1e", "-").replace("\x07", "\r")
        return re.sub("[\x01-\x0c\x0e-\x1f]", " ", text.translate(stand_ins.meanings)).split("\r")

    boxes, units = [], story(_BOXES).encode("utf-16-le")  # in which the file counts
    for anchor, start, end in text_boxes(main, table):
        boxes.append(lines(units[2 * start : 2 * end].decode("utf-16-le", "replace"), ""))
        first, last, place, width = pieces[bisect_right(firsts, anchor) - 1]
        if anchor < last:
            at = place + width * (anchor - first)
            main[at : at + width] = stand_ins.of(BOX_FOLLOWS, _ENCODINGS[width])
    return lines(f"{story(_HEADERS)}\r{story(_HEADER_BOXES)}", COUNTER), boxes
